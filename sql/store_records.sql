-- A store's rows are its table's records, as pg_dump reads and writes them.
\pset format unaligned
\pset tuples_only on

CREATE FOREIGN TABLE t (p int, gone int, c numeric, v text, "Odd ""name" int[], s text OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c DESC');
ALTER FOREIGN TABLE t DROP COLUMN gone;

-- Times are microseconds since 2000; 3155760000000000 is in 2100.
COPY t_store FROM STDIN;
1 statics @10 p='1' s='shared'
1 row @10 p='1' c='1' *marker v='it''s' "Odd ""name"='{1,NULL}'
1 row @30 p='1' @20! *marker c='2.50' @30/3155760000000000 v='two\nlines' @5 *deleted
1 row @10/3155760000000000 p='1' c='3' v='no marker'
1 row @10 p='1' c='4' *marker v @10/3155760000000000 *deadline
1 row @10 p='1' c='5' *marker @10/20 v='expired cell'
1 row @10/20 p='1' c='6' *marker v='expired row'
1 statics @10 p='2' s='alone'
\.
SELECT * FROM t;
COPY t_store TO STDOUT;

-- The same from runs, and from a table whose columns have other numbers.
CREATE TABLE dumped AS TABLE t_store;
SELECT wide.compact('t');
(TABLE t_store EXCEPT TABLE dumped) UNION ALL (TABLE dumped EXCEPT TABLE t_store);
CREATE FOREIGN TABLE u (s text OPTIONS (static 'true'), "Odd ""name" int[], v text, c numeric, p int)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c DESC');
INSERT INTO u_store TABLE t_store;
SELECT p, c, v, "Odd ""name", s FROM u EXCEPT TABLE t;
SELECT count(*) FROM u_store;

-- Expiries hold, but the offset hides nothing from a dump.
SET wide.clock_offset = '200 years';
SELECT c, v FROM u;
SELECT count(*) FROM u_store;
INSERT INTO u_store VALUES ('1 row @0 p=''9'' c=''9'' *marker');
RESET wide.clock_offset;

-- A scan has its snapshot, can be repeated, and gives each record once in parallel.
BEGIN;
DECLARE before CURSOR FOR SELECT count(*) FROM u_store;
DELETE FROM u WHERE p = 1 AND c = 1;
FETCH before;
SELECT n, (SELECT count(*) FROM u_store WHERE record LIKE '1 ' || n || '%') FROM unnest('{row,statics}'::text[]) n;
ROLLBACK;
BEGIN;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL cpu_tuple_cost = 100;
SET LOCAL min_parallel_table_scan_size = 0;
EXPLAIN (COSTS OFF) TABLE u_store;
SELECT count(*), count(DISTINCT record) FROM u_store;
COMMIT;

-- No setting shows in a record, or changes how it is read.
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE FOREIGN TABLE kinds (k timestamptz, d date, i interval, f float8, b bytea, r regclass, m money, e mood, a text[])
    SERVER wide OPTIONS (partition_key 'k');
SET DateStyle = 'SQL, DMY';
SET IntervalStyle = sql_standard;
SET TimeZone = 'Asia/Kolkata';
SET extra_float_digits = -5;
SET bytea_output = escape;
SET quote_all_identifiers = on;
INSERT INTO kinds VALUES ('2020-02-01 12:00+00', '2020-02-01', '-1 day +2 hours', 0.1::float8 + 0.2, '\x00ff', 'dumped', 1.5, 'high', '{NULL}');
SET array_nulls = off;
SELECT regexp_replace(record, '@\d+', '@T') FROM kinds_store;
CREATE TABLE kinds_dumped AS TABLE kinds_store;
TRUNCATE kinds;
INSERT INTO kinds_store TABLE kinds_dumped;
TABLE kinds_store EXCEPT TABLE kinds_dumped;
SHOW DateStyle;
SHOW array_nulls;
RESET ALL;

-- A row that lives only by a dropped column is still a row.
CREATE FOREIGN TABLE bare (k int, v int) SERVER wide OPTIONS (partition_key 'k');
INSERT INTO bare_store VALUES ($$1 row @7 k='1' v='1'$$);
ALTER FOREIGN TABLE bare DROP COLUMN v;
TABLE bare;
TABLE bare_store;

-- What is not a sound record is refused, and leaves nothing behind.
CREATE FUNCTION try(store regclass, record text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    detail text;
BEGIN
    EXECUTE format('INSERT INTO %s VALUES ($1)', store) USING record;
    RETURN 'ok';
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    RETURN SQLSTATE || ' ' || coalesce(nullif(detail, ''), SQLERRM);
END $$;
SELECT try('t_store', record) FROM (VALUES
    (NULL), (''), ('row'), ('2 row @0'), ('1'), ('1 rows @0'), ('1 row'), ('1 row @'),
    ('1 row @99999999999999999999'), ('1 row @9223372036854775806'), ('1 row @0/'),
    ($$1 row @0 p='7' *marker$$),
    ($$1 row @0 p c='1' *marker$$),
    ($$1 row @0 p='7' c='1'$$),
    ($$1 row @0 p='x' c='1' *marker$$),
    ($$1 row @0 p=7$$),
    ($$1 row @0 p='7$$),
    ($$1 row @0 "p$$),
    ($$1 row @0 ='7'$$),
    ($$1 row @0 p='7' p='8'$$),
    ($$1 row @0 p='7' c='1' *marker *marker$$),
    ($$1 row @0 p='7' c='1' *moved$$),
    ($$1 row @0 p='7' c='1' gone='1'$$),
    ($$1 row @0 p='7' c='1' "........pg.dropped.2........"='1'$$),
    ($$1 row @0 p='7' c='1' s='x'$$),
    ($$1 statics @0 p='7' c='1' s='x'$$),
    ($$1 statics @0 p='7' *marker$$),
    ($$1 row @0 p='1' c='2.5' *marker$$),
    (format($$1 row @0 p='7' c='%s' *marker$$, repeat('9', 20000))),
    (format($$1 row @0 p='7' c='1' v='%s'$$, repeat('x', 17000000)))) AS given (record);
SELECT try('bare_store', $$1 statics @0 k='2' *deleted$$);
(TABLE t_store EXCEPT TABLE dumped) UNION ALL (TABLE dumped EXCEPT TABLE t_store);

-- Case, spacing and order are free, and an expired row may be replaced.
SELECT try('t_store', E'  1 ROW\t@0  V=''x'' C=''6'' *Marker p=''1''\r\n');
SELECT v FROM t WHERE p = 1 AND c = 6;

-- Any damage to a record is either refused or a row that reads and dumps again.
SELECT setseed(0.5);
SELECT count(*) FILTER (WHERE result = 'ok') > 0, count(*) FILTER (WHERE result LIKE 'XX%')
FROM dumped, generate_series(1, 200) n,
     try('u_store', overlay(replace(record, $$p='1'$$, format('p=%L', n))
                            PLACING substr($$ '"@/!*=-9$$, 1 + (random() * 10)::int, 1)
                            FROM 1 + (random() * length(record))::int FOR (random() * 3)::int)) result;
SELECT count(u) = (SELECT count(*) FROM u_store WHERE record LIKE '1 row%') FROM (SELECT u::text FROM u) u;
SELECT wide.verify('u');

-- Types, constraints, generated columns and partition bounds hold.
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE TABLE parent (p int, c int, n positive NOT NULL, short varchar(2), twice int GENERATED ALWAYS AS (n * 2) STORED,
                     s int, CONSTRAINT small CHECK (twice < 100), CONSTRAINT odd CHECK (s % 2 = 1))
    PARTITION BY RANGE (p);
CREATE FOREIGN TABLE part PARTITION OF parent FOR VALUES FROM (0) TO (10)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
ALTER FOREIGN TABLE part ALTER s OPTIONS (static 'true');
SELECT try('part_store', record) FROM (VALUES
    ($$1 row @0 p='1' c='1' n='0'$$),
    ($$1 row @0 p='1' c='1' n='1' short='abc'$$),
    ($$1 row @0 p='1' c='1' *marker$$),
    ($$1 row @0 p='1' c='1' n='50' twice='1'$$),
    ($$1 row @0 p='10' c='1' n='1'$$),
    ($$1 statics @0 p='1' s='2'$$),
    ($$1 statics @0 p='1' s='3'$$),
    ($$1 row @0 p='1' c='1' n='4' twice='1'$$),
    ($$1 row @0 p='1' c='2' *marker @0/1 n='5'$$)) AS given (record);
TABLE parent;

-- A COPY that fails leaves nothing, and the next starts afresh.
BEGIN;
SAVEPOINT s;
COPY bare_store FROM STDIN;
1 row @0 k='2' *marker
1 row @0 k='1' *marker
\.
ROLLBACK TO s;
COPY bare_store FROM STDIN;
1 row @0 k='3' *marker
\.
COMMIT;
SELECT k FROM bare ORDER BY k;
