-- ANALYZE, and how near the planner's row counts are.
\set ECHO none
\i sql/include/explain.sql
\set ECHO all
CREATE FUNCTION judge(query text) RETURNS text LANGUAGE sql AS $$
    SELECT CASE WHEN estimate BETWEEN actual / 2.0 AND actual * 2 THEN 'within 2x'
                ELSE format('%s for %s', estimate, actual) END
    FROM scan_of(query, 'ANALYZE') scan,
         LATERAL (SELECT scan['Plan Rows']::int, greatest(scan['Actual Rows']::int, 1)) counts (estimate, actual)
$$;
CREATE FOREIGN TABLE t (p int, c int, v int, w text) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
CREATE FOREIGN TABLE two (a int, b int, c int) SERVER wide OPTIONS (partition_key 'a, b', clustering_key 'c');
CREATE FOREIGN TABLE items (id int, v int) SERVER wide OPTIONS (partition_key 'id');
SELECT judge('TABLE t') AS empty;
ANALYZE t;
SELECT reltuples FROM pg_class WHERE oid = 't'::regclass;

INSERT INTO t SELECT i % 50, i / 50, i % 10, CASE WHEN i % 4 = 0 THEN 'w' END FROM generate_series(0, 9999) i;
INSERT INTO two SELECT i % 50, i % 50, i / 50 FROM generate_series(0, 9999) i;
INSERT INTO items SELECT i, i FROM generate_series(1, 1000) i;
CREATE VIEW by_key AS SELECT query, judge(query) FROM unnest(ARRAY[
    'TABLE t', 'SELECT * FROM t WHERE p = 1', 'SELECT * FROM t WHERE p IN (1, 2, 3)',
    'SELECT * FROM t WHERE p = 1 AND c = 1', 'SELECT * FROM t WHERE p IN (1, 2) AND c IN (1, 2, 3)',
    'SELECT * FROM generate_series(1, 5) i JOIN t ON p = i',
    'SELECT * FROM two WHERE wide.token(a, b) = wide.token(1, 1)',
    'SELECT * FROM items WHERE wide.token(id) > 8e18::int8',
    'SELECT * FROM items WHERE wide.token(id) BETWEEN -8e18::int8 AND 0',
    'SELECT * FROM items WHERE wide.token(id) NOT BETWEEN -8e18::int8 AND 8e18::int8',
    'SELECT * FROM two WHERE a = 1 AND b = 1', 'SELECT * FROM items WHERE id IN (1, 2, 3)']) query;

-- The store knows its rows and partitions without ANALYZE.
TABLE by_key;
SELECT wide.compact('t'), wide.compact('two'), wide.compact('items');
TABLE by_key;

-- With it, estimates follow skew, ranges and filters too.
INSERT INTO t SELECT 100, i % 10000, i % 10 FROM generate_series(0, 9999) i;
DELETE FROM t WHERE p = 49;
ANALYZE t, two, items;
SELECT reltuples FROM pg_class WHERE oid = 't'::regclass;
SELECT attname, round(null_frac::numeric, 2) AS null_frac, n_distinct FROM pg_stats
WHERE tablename = 't' AND attname <> 'c' ORDER BY attname;
TABLE by_key;
SELECT query, judge(query) FROM unnest(ARRAY[
    'SELECT * FROM t WHERE p = 100', 'SELECT * FROM t WHERE p = 100 AND v = 1',
    'SELECT * FROM two WHERE a = 1 AND b = 1 AND c < 20']) query;

-- They keep up as the table grows.
INSERT INTO items SELECT i, i FROM generate_series(1001, 20000) i;
SELECT judge('TABLE items');

-- A sample is taken from the whole of a table, and from a parent's partitions.
SET default_statistics_target = 1;
CREATE TABLE parent (p int, c int) PARTITION BY RANGE (p);
CREATE FOREIGN TABLE part PARTITION OF parent FOR VALUES FROM (0) TO (10)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO parent SELECT 1, generate_series(1, 10000);
ANALYZE parent;
SELECT tablename, reltuples, bounds[1] < 1000 AND bounds[2] > 9000 AS spans_the_table
FROM pg_stats JOIN pg_class ON relname = tablename, CAST(histogram_bounds::text AS int[]) bounds
WHERE tablename IN ('parent', 'part') AND attname = 'c' ORDER BY 1;
