-- ALTER checks the stored rows and fills them, as it does those of an ordinary table.
CREATE FOREIGN TABLE t (p int, c int, v int) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t VALUES (1, 1, 10), (1, 2, NULL);
SELECT wide.flush('t');
INSERT INTO t VALUES (2, 1, -5);

-- Constraints.
ALTER TABLE t ALTER v SET NOT NULL;
\echo :SQLSTATE
ALTER FOREIGN TABLE t ADD CHECK (v > 0);
\echo :SQLSTATE
ALTER TABLE t ADD CONSTRAINT whole CHECK (t IS NOT NULL);
ALTER TABLE t ADD CONSTRAINT positive CHECK (v > 0) NOT VALID;
ALTER TABLE t ADD CONSTRAINT small CHECK (v < 100);
ALTER TABLE t VALIDATE CONSTRAINT positive;
BEGIN;
UPDATE t SET v = 5 WHERE p = 2;
ALTER TABLE t VALIDATE CONSTRAINT positive;
UPDATE t SET v = 20 WHERE p = 1 AND c = 2;
ALTER TABLE t ALTER v SET NOT NULL;
COMMIT;

-- New columns.
CREATE DOMAIN required AS int NOT NULL;
CREATE DOMAIN answer AS int DEFAULT 42;
CREATE TABLE times AS SELECT p, c, wide.writetime(t, 'v') AS written FROM t;
ALTER TABLE t ADD a int NOT NULL;
ALTER TABLE t ADD a required;
ALTER TABLE t ADD a int DEFAULT 0 CHECK (a > 0);
ALTER TABLE t ADD a varchar(2) DEFAULT 'too long';
ALTER TABLE t ADD g int GENERATED ALWAYS AS (100 / (v - 5)) STORED;
ALTER TABLE t ADD a text NOT NULL DEFAULT 'filled', ADD b answer, ADD n serial,
              ADD i int GENERATED ALWAYS AS IDENTITY,
              ADD g text GENERATED ALWAYS AS (a || v) STORED;
ALTER TABLE t ADD old bool DEFAULT true, ALTER old SET DEFAULT false,
              ADD later int, ALTER later SET DEFAULT 1;
ALTER TABLE t ADD IF NOT EXISTS a text DEFAULT 'again';
INSERT INTO t (p, c, v) VALUES (3, 1, 30);
SELECT * FROM t ORDER BY p, c;
SELECT array_agg(wide.writetime(t, 'v') ORDER BY p, c) FILTER (WHERE p < 3) =
       (SELECT array_agg(written ORDER BY p, c) FROM times) AS same_write_times
FROM t;

-- A static column's default is computed once for each partition.
CREATE SEQUENCE partitions;
ALTER TABLE t ADD s text OPTIONS (static 'true') NOT NULL DEFAULT 's' || nextval('partitions');
ALTER TABLE t ADD s2 int OPTIONS (static 'true') DEFAULT 2;
SELECT p, c, s, s2 FROM t ORDER BY p, c;
SELECT * FROM wide.verify('t');

-- A filled cell expires with its row, and a newly constrained one no sooner.
CREATE FOREIGN TABLE e (p int, v int) SERVER wide OPTIONS (partition_key 'p');
INSERT INTO e VALUES (1, 1);
BEGIN;
SELECT wide.using_ttl('1 day');
UPDATE e SET v = 2 WHERE p = 1;
INSERT INTO e VALUES (2, 2);
COMMIT;
SELECT wide.create_view('e_by_key', 'e', 'p');
ALTER TABLE e ADD x int DEFAULT 9;
SET wide.clock_offset = '2 days';
TABLE e;
ALTER TABLE e ALTER v SET NOT NULL;
RESET wide.clock_offset;
ALTER TABLE e ALTER v SET NOT NULL;
SET wide.clock_offset = '2 days';
TABLE e;
TABLE e_by_key;
RESET wide.clock_offset;

-- Enough rows to be written in bulk.
SET wide.log_size = '1MB';
CREATE FOREIGN TABLE big (p int, c int) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO big SELECT i % 100, i FROM generate_series(1, 20000) i;
ALTER TABLE big ADD h text GENERATED ALWAYS AS (md5(c::text)) STORED;
SELECT count(*), bool_and(h = md5(c::text)) FROM big;
SELECT * FROM wide.verify('big');

-- Stored values are guarded from changes to their type.
CREATE TYPE pair AS (a text, b int);
CREATE TABLE nested (pairs pair[]);
CREATE DOMAIN amount AS int;
CREATE DOMAIN price AS amount;
CREATE DOMAIN tag AS text;
CREATE FOREIGN TABLE typed (p int, n nested, cost price, tags tag[]) SERVER wide
    OPTIONS (partition_key 'p');
INSERT INTO typed VALUES (1, ROW(ARRAY[('x', 1)::pair]), -1, '{a}'), (2, NULL, NULL, NULL);
\set VERBOSITY sqlstate
ALTER TABLE nested ALTER pairs TYPE text;
\set VERBOSITY default
ALTER DOMAIN amount ADD CHECK (VALUE > 0);
ALTER DOMAIN amount SET NOT NULL;
ALTER DOMAIN amount ADD CHECK (VALUE < 0);
ALTER DOMAIN tag ADD CHECK (VALUE <> '');
ALTER TYPE pair ADD ATTRIBUTE c int;
SELECT * FROM typed ORDER BY p;

-- Should the triggers be off, the store still knows what it holds.
ALTER EVENT TRIGGER wide_ddl_end DISABLE;
ALTER TABLE typed ALTER tags TYPE numeric;
SELECT * FROM typed;
ALTER TABLE typed ALTER tags TYPE tag[];
ALTER EVENT TRIGGER wide_ddl_end ENABLE ALWAYS;
SELECT tags FROM typed WHERE p = 1;
