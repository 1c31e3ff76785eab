-- A new column's default is in the catalog, and in no stored row.
CREATE FOREIGN TABLE t (k int, c int, v int, s int OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
CREATE FOREIGN TABLE plain (k int, c int, v int) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
CREATE TYPE mood AS ENUM ('calm', 'cross');
\pset format unaligned
\pset tuples_only
INSERT INTO plain SELECT k, c, c FROM generate_series(1, 2) k, generate_series(1, 2000) c;
INSERT INTO t SELECT k, c, c, k FROM generate_series(1, 2) k, generate_series(1, 9) c;
SELECT wide.put('t', '{"k": 3, "c": 1, "v": 1}', ttl => '1 hour', writetime => '2020-01-01 UTC');
SELECT wide.create_view('t_by_v', 't', 'v'), wide.compact('plain');
INSERT INTO t (k, c) VALUES (2, 9);
CREATE VIEW stored AS
SELECT sum(records) FROM unnest('{t,t_by_v,plain}'::regclass[]) tbl, wide.runs(tbl);

TABLE stored \gset before_
ALTER FOREIGN TABLE t ADD z int NOT NULL DEFAULT 5, ADD w text DEFAULT 'old';
ALTER FOREIGN TABLE plain ADD z int DEFAULT 5, ADD f float4 DEFAULT 0.1, ADD m mood DEFAULT 'calm',
    ADD u uuid DEFAULT '00000000-0000-0000-0000-000000000001', ADD e text DEFAULT '', ADD at timestamptz DEFAULT now();
SELECT sum = :before_sum FROM stored;
ALTER TYPE mood RENAME VALUE 'calm' TO 'serene';
SELECT k, c, z, f, m, u, e = '', at <= now() FROM plain WHERE k = 1 AND c = 7;
SELECT * FROM t_by_v WHERE v = 1 ORDER BY k;
SELECT * FROM wide.verify('t_by_v');

-- Old rows, new ones and nulls, in the log and then in one run.
ALTER FOREIGN TABLE plain ALTER z DROP DEFAULT;
UPDATE plain SET z = NULL WHERE k = 1 AND c % 10 = 0;
UPDATE plain SET z = z + 1 WHERE k = 1 AND c % 10 = 1;
INSERT INTO plain (k, c) SELECT 1, generate_series(1901, 2100);
SET wide.log_size = '16kB';
INSERT INTO plain (k, c) SELECT 3, generate_series(1, 1000);
RESET wide.log_size;
PREPARE counts AS SELECT z, count(*) FROM plain GROUP BY z ORDER BY z;
PREPARE sums AS SELECT count(z), sum(z), min(z), max(z), count(e) FROM plain;
EXECUTE counts;
EXECUTE sums;
SELECT wide.compact('plain');
EXECUTE counts;
EXECUTE sums;
SELECT count(*) FROM plain WHERE k = 1 AND z = 5;

-- The value is kept by other writes, and does not come back once it is gone.
ALTER FOREIGN TABLE t ALTER w DROP DEFAULT;
UPDATE t SET w = NULL WHERE k = 1 AND c = 1;
UPDATE t SET v = 1 WHERE k = 1 AND c = 2;
UPDATE t SET c = 30, v = 1 WHERE k = 1 AND c = 3;
DELETE FROM t WHERE k = 1 AND c = 4;
INSERT INTO t (k, c, v) VALUES (1, 4, 1), (1, 5, 1), (1, 10, 1);
INSERT INTO t (k, c, v) VALUES (1, 6, 1), (1, 11, 1) RETURNING c, w;
SELECT wide.put('t', '{"k": 1, "c": 7, "v": 1}'), wide.put('t', '{"k": 1, "c": 7, "w": "brief"}', ttl => '1 hour');
SELECT wide.put('t', '{"k": 1, "c": 11, "w": "backdated"}', writetime => '2001-01-01');
UPDATE t SET s = 7 WHERE k = 1 AND c = 8;
SELECT wide.compact('t'), wide.compact('t_by_v');
SELECT c, s, z, w FROM t_by_v WHERE v = 1 AND k = 1;
SELECT * FROM wide.verify('t_by_v');
SELECT c, w FROM t WHERE k = 1 AND c = 9 FOR UPDATE;

-- It was written with its row, and ends with it.
SELECT wide.writetime(t, 'w') = '2020-01-01 UTC', wide.ttl(t, 'w') = wide.ttl(t) FROM t WHERE k = 3;
SET wide.clock_offset = '2 hours';
SELECT k, c, w FROM t WHERE (k, c) IN ((1, 7), (3, 1));
RESET wide.clock_offset;

-- A dump has it in each row, and what is restored does not take the table's.
CREATE TABLE contents AS SELECT t.*, wide.writetime(t, 'w') FROM t;
CREATE TABLE dump AS TABLE t_store;
BEGIN;
TRUNCATE t;
INSERT INTO t_store TABLE dump;
SELECT count(*) FROM (SELECT t.*, wide.writetime(t, 'w') FROM t INTERSECT TABLE contents) same;
SELECT count(*) FROM contents;
ROLLBACK;

-- Later DDL sees it.
SELECT wide.create_view('t_by_w', 't', 'w', columns => '{}');
SELECT count(*) FROM t_by_w WHERE w = 'old';
SELECT count(*) FROM t WHERE k IN (1, 2, 3) AND w = 'old';
ALTER FOREIGN TABLE t ADD twice int GENERATED ALWAYS AS (2 * z) STORED;
SELECT DISTINCT twice FROM t_by_v;
\set VERBOSITY terse
ALTER FOREIGN TABLE t ADD y int DEFAULT 0 CHECK (y > 0);
ALTER FOREIGN TABLE t ADD y int NOT NULL DEFAULT nullif(1, 1);
BEGIN;
ALTER FOREIGN TABLE t ADD y text DEFAULT 'undone';
ROLLBACK;
ALTER FOREIGN TABLE t ADD y int, ADD long text DEFAULT repeat('x', 5000);
SELECT DISTINCT y, length(long) FROM t;
SELECT * FROM wide.verify('t_by_v');

-- Nobody else can give stored rows a value this way.
ALTER FOREIGN TABLE t ALTER z OPTIONS (SET missing 'i6');
ALTER FOREIGN TABLE t ALTER z OPTIONS (DROP missing);
ALTER FOREIGN TABLE t_by_v ALTER y OPTIONS (ADD missing 'i6');
ALTER FOREIGN TABLE t ADD j jsonb OPTIONS (missing 'xff');
CREATE FOREIGN TABLE declared (k int, j jsonb OPTIONS (missing 'xff')) SERVER wide OPTIONS (partition_key 'k');
INSERT INTO declared (k) VALUES (1);
SELECT k, j IS NULL FROM declared;
