-- ALTER COLUMN ... TYPE, outside the key.
\set SHOW_CONTEXT never
CREATE FOREIGN TABLE t (k int, c varchar(5) COLLATE "C", n int DEFAULT 1 CHECK (n < 100), label text, price text, s int OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO t VALUES (1, 'a', -5, 'x', '1.50', 10), (1, 'b', NULL, NULL, '2', 10);
INSERT INTO t (k, c, price) VALUES (2, 'a', 'free');
SELECT wide.put('t', '{"k": 3, "c": "a", "n": 7}', writetime => '2020-01-01 00:00Z');
SELECT wide.put('t', '{"k": 1, "c": "a", "n": -6, "price": "1.50"}', ttl => '1 hour');
ALTER FOREIGN TABLE t ADD level int DEFAULT 3;
ALTER TABLE t_store SET (autovacuum_enabled = false);
SELECT wide.create_view('by_n', 't', 'n', columns => '{}', is_unique => true), wide.create_view('by_label', 't', 'label', columns => '{}');
COMMENT ON FOREIGN TABLE by_n IS 'kept';

-- A rollback, or a value that does not convert, leaves the rows and their label as they were.
BEGIN;
ALTER TABLE t ALTER n TYPE float8;
INSERT INTO t (k, c, n) VALUES (9, 'z', 0.5);
SELECT n FROM t WHERE n = 0.5;
ROLLBACK;
ALTER TABLE t ALTER price TYPE numeric;
ALTER TABLE t ALTER price TYPE numeric USING price || '';
ALTER TABLE t ALTER price TYPE numeric USING price::numeric;
ALTER TABLE t ALTER n TYPE int USING n * 50;
ALTER TABLE t ALTER n TYPE int USING 1;
ALTER TABLE t ALTER n TYPE int USING (SELECT 1);
ALTER TABLE t ALTER s TYPE int USING n;
SELECT * FROM t ORDER BY k, c;

-- Every USING reads the row as it was.
ALTER TABLE t ALTER n TYPE bigint, ALTER price TYPE numeric USING nullif(price, 'free')::numeric,
    ALTER label TYPE text USING concat(label, price, s), ALTER level TYPE text, ALTER s TYPE text USING coalesce(s, k),
    ADD extra int DEFAULT 4;
INSERT INTO t (k, c, n) VALUES (4, 'a', -5000000000);
SELECT *, wide.writetime(t, 'n') = '2020-01-01 00:00Z' AS dated FROM t ORDER BY k, c;
SET wide.clock_offset = '2 hours';
SELECT c, n, price FROM t WHERE k = 1;
RESET wide.clock_offset;
SELECT name, is_unique, obj_description(name) FROM wide.views ORDER BY name::text;
SELECT k, pg_typeof(n) FROM by_n WHERE n = -5000000000;
SELECT wide.verify(name) FROM wide.views UNION ALL SELECT wide.verify('t');
SELECT store, reloptions FROM wide.tables JOIN pg_class ON oid = store WHERE name = 't'::regclass;

-- A view that does not read the column is left alone, and nothing is written for a type that holds the same bytes.
ALTER TABLE t ALTER extra TYPE bigint;
SELECT 't_store'::regclass::oid AS store \gset
ALTER TABLE t ALTER level TYPE varchar USING level::varchar, ALTER c TYPE varchar(9) COLLATE "C" USING c::varchar(9);
SELECT 't_store'::regclass::oid = :store AS same_store;
SELECT 'by_label'::regclass::oid AS untouched \gset
ALTER TABLE t ALTER extra TYPE smallint;
SELECT 'by_label'::regclass::oid = :untouched AS same_view, (SELECT count(*) FROM wide.verify('by_label')) AS faults;

ALTER TABLE t ALTER k TYPE bigint;
ALTER TABLE t ALTER k TYPE int USING k + 1;
CREATE VIEW plain AS SELECT n FROM t;
ALTER TABLE t ALTER n TYPE int;

-- A statement that a function runs twice keeps its USING. A row outlives its last value.
CREATE FOREIGN TABLE u (k int, v int) SERVER wide OPTIONS (partition_key 'k');
SELECT wide.cql('UPDATE u SET v = 1 WHERE k = 1');
DO $$ BEGIN FOR i IN 1..3 LOOP ALTER TABLE u ALTER v TYPE int USING v * 2; END LOOP; END $$;
TABLE u;
ALTER TABLE u ALTER v TYPE date USING NULL;
TABLE u;

-- Through a parent; and the column that rows expire by.
CREATE TABLE parent (k int, v int, ends int) PARTITION BY LIST (k);
CREATE TABLE part_1 PARTITION OF parent FOR VALUES IN (1);
CREATE FOREIGN TABLE part_2 PARTITION OF parent FOR VALUES IN (2) SERVER wide OPTIONS (partition_key 'k', ttl_column 'ends');
INSERT INTO parent VALUES (1, 1), (2, 2);
ALTER TABLE parent ALTER v TYPE text;
ALTER TABLE parent ALTER v TYPE int USING v::int;
SELECT k, v || '!' FROM parent;
ALTER TABLE parent DETACH PARTITION part_2;
SELECT wide.create_view('part_by_v', 'part_2', 'v', columns => '{}');
ALTER TABLE part_2 ALTER ends TYPE timestamptz USING now() + interval '1 hour';
SET wide.clock_offset = '2 hours';
SELECT (SELECT count(*) FROM part_2) AS rows, (SELECT count(*) FROM part_by_v) AS in_view;
