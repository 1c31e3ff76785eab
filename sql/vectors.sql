-- Groups, DISTINCT and filters that the scan takes on: their plans, their work, and their edges.
\set ECHO none
\i sql/include/explain.sql
\set ECHO all
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET max_parallel_workers_per_gather = 0;
CREATE FOREIGN TABLE r (sensor int, at timestamptz, celsius float8, serial bigint)
    SERVER wide OPTIONS (partition_key 'sensor', clustering_key 'at DESC', allow_filtering 'true');
INSERT INTO r SELECT s, timestamptz '2025-01-01' + m * interval '1 min', s + m % 10 / 10.0, s * 10000 + m
FROM generate_series(1, 4) s, generate_series(0, 5119) m;
SELECT wide.compact('r');
ANALYZE r;

-- Groups that lie in one stretch each are finished in the scan, and others above it.
EXPLAIN (COSTS OFF) SELECT sensor, avg(celsius), max(at) FROM r GROUP BY sensor;
EXPLAIN (COSTS OFF) SELECT date_trunc('hour', at), min(celsius) FROM r WHERE sensor = 1 GROUP BY 1;
EXPLAIN (COSTS OFF) SELECT at::date, avg(serial) FROM r GROUP BY 1 HAVING count(*) > 4000;
SELECT at::date, avg(serial), sum(serial) FROM r GROUP BY 1 HAVING count(*) > 4000 ORDER BY 1;
SELECT sensor, count(*) FROM r WHERE celsius > 100 GROUP BY sensor;
SELECT w, (SELECT max(n) FROM (SELECT count(*) AS n FROM r WHERE sensor = 1 AND celsius < limit_
                               GROUP BY date_bin(w, at, '2025-01-01')) g)
FROM (VALUES (interval '1 hour', 2::float8), ('1 day', 1.5), (NULL, 1.1), ('1 day', NULL)) v (w, limit_);

-- Workers give partial results.
BEGIN;
SET LOCAL max_parallel_workers_per_gather = 2;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SELECT scan['Parallel Aware'], scan['Aggregates'] FROM scan_of('SELECT sensor, avg(serial) FROM r GROUP BY 1', 'COSTS OFF') scan;
SELECT sensor, avg(serial), sum(-serial), avg(sensor), round(avg(celsius)::numeric, 6) FROM r GROUP BY 1 ORDER BY 1;
COMMIT;

-- Of the 20 blocks, those whose bounds rule them out give no row.
SELECT condition, scan['Blocks Skipped'] AS skipped, scan['Actual Rows']::int AS rows
FROM unnest(ARRAY['celsius > 4', 'serial BETWEEN 20000 AND 20009', 'at < ''2025-01-01 00:10''', 'celsius < 100']) condition,
     scan_of('SELECT * FROM r WHERE ' || condition, 'ANALYZE') scan;

-- DISTINCT leaps from partition to partition, from either end.
EXPLAIN (COSTS OFF) SELECT DISTINCT ON (sensor) * FROM r ORDER BY sensor, at DESC;
EXPLAIN (COSTS OFF) SELECT DISTINCT ON (sensor) * FROM r WHERE celsius > 2.5 ORDER BY sensor, at;
SELECT DISTINCT ON (sensor) * FROM r WHERE celsius > 2.5 ORDER BY sensor, at;
SELECT query, rows, blocks <= 8 AS few_blocks
FROM unnest(ARRAY['SELECT DISTINCT sensor FROM r', 'SELECT DISTINCT sensor FROM r WHERE sensor = 2',
                  'SELECT DISTINCT ON (sensor) * FROM r ORDER BY sensor, at DESC',
                  'SELECT DISTINCT ON (sensor) * FROM r ORDER BY sensor, at',
                  'SELECT DISTINCT ON (sensor) * FROM r ORDER BY sensor, celsius',
                  'SELECT DISTINCT ON (sensor) random() FROM r']) query, work_of(query);

-- A cursor that rests in a slab goes on rightly, though its rows are changed and its run is replaced.
BEGIN;
DECLARE days CURSOR FOR SELECT date_bin('1 day', at, '2025-01-01'), count(*), max(serial) FROM r WHERE sensor = 1 GROUP BY 1;
DECLARE sifted CURSOR FOR SELECT serial FROM r WHERE sensor = 2 AND celsius > 2.85;
FETCH days;
MOVE 30 sifted;
DELETE FROM r WHERE sensor IN (1, 2) AND at < '2025-01-03';
SELECT wide.compact('r');
FETCH ALL days;
MOVE 480 sifted;
FETCH ALL sifted;
ROLLBACK;

-- On this night the clocks went back from 00:01 to 23:01, so that Sunday began twice.
SET timezone = 'America/St_Johns';
INSERT INTO r SELECT 5, timestamptz '2005-10-30 01:00Z' + m * interval '10 s' FROM generate_series(0, 999) m;
SELECT wide.compact('r');
SELECT date_trunc('day', at), count(*) FROM r WHERE sensor = 5 GROUP BY 1 ORDER BY 1;
SELECT date_trunc('day', at), count(*) FROM (SELECT at FROM r WHERE sensor = 5 OFFSET 0) r GROUP BY 1 ORDER BY 1;

-- Overflow, in the midst of a slab.
CREATE FOREIGN TABLE edge (p int, c int, f8 float8, f4 float4) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO edge SELECT p, c, coalesce(f8, 0), coalesce(f4, 0)
FROM generate_series(1, 4) p CROSS JOIN generate_series(1, 200) c
     LEFT JOIN (VALUES (1, 100, 1e308::float8, 3e38::float4), (1, 101, 1e308, 3e38), (1, 102, -1e308, -3e38),
                       (2, 100, 1e200, 1), (3, 100, 'Infinity', 'NaN'), (3, 101, 1e308, 1), (3, 102, 1e308, 1),
                       (4, 150, '-0', '-0')) v (p, c, f8, f4) USING (p, c);
SELECT wide.compact('edge');
SELECT sum(f8) FROM edge WHERE p = 1;
SELECT sum(f4) FROM edge WHERE p = 1;
SELECT sum(f8) FROM edge WHERE p = 2;
SELECT avg(f8) FROM edge WHERE p = 2;
SELECT avg(f8) FROM (SELECT f8 FROM edge WHERE p = 2 OFFSET 0) edge;
SELECT sum(f8), avg(f8), min(f4), max(f4), avg(f4) FROM edge WHERE p = 3;
SELECT min(f8), max(f4), sum(f8) FROM edge WHERE p = 4 AND c <= 150;
