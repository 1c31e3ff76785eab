-- One store serves one table, of the same owner, and a restore links them again.
CREATE ROLE regress_ann;
CREATE ROLE regress_bob;
GRANT CREATE ON SCHEMA public TO regress_ann, regress_bob;
CREATE VIEW links AS SELECT name, store FROM wide.tables ORDER BY name::text;

SET ROLE regress_ann;
CREATE FOREIGN TABLE t (p int, v text) SERVER wide OPTIONS (partition_key 'p');
INSERT INTO t VALUES (1, 'secret');

-- The link is for life.
ALTER TABLE t OPTIONS (SET store 'other');
ALTER TABLE t OPTIONS (DROP store);
CREATE FOREIGN TABLE twin (p int, v numeric) SERVER wide OPTIONS (partition_key 'p', store 't_store');

-- A store is not reshaped, nor parted from its table.
CREATE TABLE records (record text) PARTITION BY LIST (record);
ALTER TABLE t_store ADD COLUMN x int;
\set VERBOSITY terse
ALTER TABLE t_store DROP COLUMN record;
ALTER TABLE t_store ALTER record TYPE bytea USING NULL;
ALTER TABLE t_store RENAME record TO x;
ALTER TABLE t_store RENAME TO x;
ALTER INDEX t_store RENAME TO x;
ALTER TABLE t_store SET SCHEMA pg_catalog;
ALTER TABLE t_store SET UNLOGGED;
ALTER TABLE t_store SET ACCESS METHOD heap;
ALTER TABLE t_store OWNER TO regress_bob;
ALTER TABLE records ATTACH PARTITION t_store DEFAULT;
\set VERBOSITY default
ALTER TABLE t_store SET (autovacuum_enabled = true), SET TABLESPACE pg_default, OWNER TO regress_ann;
ALTER TABLE t_store DISABLE TRIGGER ALL;
TABLE t;

-- Another role gets nothing by naming it, now or before it has the name.
SET ROLE regress_bob;
CREATE FOREIGN TABLE thief (p int, v text) SERVER wide OPTIONS (partition_key 'p', store 't_store');
CREATE FOREIGN TABLE thief (p int, v text) SERVER wide OPTIONS (partition_key 'p', store 'records');
CREATE FOREIGN TABLE thief (p int, v text) SERVER wide OPTIONS (partition_key 'p', store 'u_store');
SET ROLE regress_ann;
ALTER TABLE t RENAME TO u;
SET ROLE regress_bob;
TABLE thief;
INSERT INTO thief VALUES (1, 'forged');
ALTER TABLE thief ADD w int;

-- Without the option, such a table gets a store of its own.
ALTER TABLE thief OPTIONS (DROP store);
INSERT INTO thief VALUES (1, 'own');
TABLE thief;

-- Only a store of the usual shape is adopted.
CREATE TABLE odd (record bytea) USING wide_store;
CREATE FOREIGN TABLE on_odd (p int) SERVER wide OPTIONS (partition_key 'p', store 'odd');
RESET ROLE;
DROP OWNED BY regress_bob;
DROP FOREIGN TABLE u;

-- A restore makes either one first, and gives each its owner afterwards.
CREATE FOREIGN TABLE a (p int) SERVER wide OPTIONS (partition_key 'p', store 'a_store');
ALTER FOREIGN TABLE a OWNER TO regress_ann;
CREATE TABLE a_store (record text) USING wide_store;
CREATE TABLE b_store (record text) USING wide_store;
ALTER TABLE b_store OWNER TO regress_ann;
CREATE FOREIGN TABLE b (p int) SERVER wide OPTIONS (partition_key 'p', store 'b_store');
TABLE links;
ALTER TABLE a_store OWNER TO regress_ann;
ALTER FOREIGN TABLE b OWNER TO regress_ann;
CREATE FOREIGN TABLE c (p int) SERVER wide OPTIONS (partition_key 'p', store 'c_store');
CREATE TABLE c_store (record text) USING wide_store;
TABLE links;
INSERT INTO a VALUES (1);
INSERT INTO b VALUES (2);
INSERT INTO c VALUES (3);
TABLE a UNION ALL TABLE b UNION ALL TABLE c;
DROP FOREIGN TABLE a, b, c;
SELECT count(*) AS left_behind FROM pg_class WHERE relname ~ '^[abc]_store$';

DROP OWNED BY regress_ann;
DROP ROLE regress_ann, regress_bob;
