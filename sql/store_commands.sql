-- What is run on every table of a database works on stores, and the rest is refused cleanly.
\pset format unaligned
\pset tuples_only on

CREATE FOREIGN TABLE t (p int, c int, v text) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t SELECT n % 10, n, md5(n::text) FROM generate_series(1, 20000) n;
SELECT wide.create_view('by_c', 't', 'c', columns => '{c}');
SELECT wide.flush('t');
DELETE FROM t WHERE p IN (1, 2, 3, 4, 5, 6, 7, 8);
CREATE TABLE saved AS TABLE t_store;
CREATE VIEW intact AS
SELECT NOT EXISTS ((TABLE t_store EXCEPT TABLE saved) UNION ALL (TABLE saved EXCEPT TABLE t_store))
       AND NOT EXISTS (SELECT wide.verify('t') UNION ALL SELECT wide.verify('by_c'));

-- VACUUM FULL compacts, and writes go on in the new file.
SELECT wide.size('t') AS size, pg_relation_filenode('t_store') AS file \gset
VACUUM FULL t_store, by_c_store;
SELECT wide.size('t') < :size / 2, pg_relation_filenode('t_store') <> :file;
TABLE intact;
BEGIN;
INSERT INTO t VALUES (1, 1, 'new');
SELECT v FROM t WHERE c = 1;
ROLLBACK;

VACUUM (FREEZE, ANALYZE) t_store;
SELECT age(relfrozenxid) < 10, relminmxid FROM pg_class WHERE oid = 't_store'::regclass;
REINDEX TABLE t_store;
CLUSTER t_store;
TABLE intact;

-- A move to another tablespace takes unflushed rows along, and can be undone.
SET allow_in_place_tablespaces = on;
CREATE TABLESPACE regress_elsewhere LOCATION '';
BEGIN;
INSERT INTO t VALUES (1, 1, 'before');
ALTER TABLE t_store SET TABLESPACE regress_elsewhere;
INSERT INTO t VALUES (1, 2, 'after');
SELECT v FROM t WHERE p = 1;
ROLLBACK;
TABLE intact;
ALTER TABLE t_store SET TABLESPACE regress_elsewhere;
TABLE intact;
ALTER TABLE ALL IN TABLESPACE regress_elsewhere SET TABLESPACE pg_default;
TABLE intact;
DROP TABLESPACE regress_elsewhere;

CREATE FUNCTION try(statement text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE statement;
    RETURN statement || ': ok';
EXCEPTION WHEN wrong_object_type OR feature_not_supported OR object_not_in_prerequisite_state THEN
    RETURN statement || ': refused';
END $$;
SELECT try(statement) FROM unnest(ARRAY[
    'UPDATE t_store SET record = record',
    'DELETE FROM t_store',
    'MERGE INTO t_store USING (SELECT) s ON true WHEN MATCHED THEN DELETE',
    'SELECT * FROM t_store FOR UPDATE',
    'SELECT * FROM t_store TABLESAMPLE SYSTEM (50)',
    'SELECT * FROM t_store WHERE ctid = ''(0,1)''',
    'SELECT xmin FROM t_store',
    'DO $$ DECLARE c SCROLL CURSOR FOR TABLE t_store; BEGIN OPEN c; MOVE c; MOVE BACKWARD FROM c; END $$',
    'CREATE INDEX ON t_store (record)',
    'ALTER TABLE t_store ADD PRIMARY KEY (record)',
    'ALTER TABLE t_store ADD COLUMN more int',
    'ALTER TABLE t_store DROP COLUMN record',
    'ALTER TABLE t_store ALTER record TYPE varchar(5)',
    'ALTER TABLE t_store SET UNLOGGED',
    'ALTER TABLE t_store SET ACCESS METHOD heap',
    'ALTER TABLE saved SET ACCESS METHOD wide_store',
    'CREATE TABLE other USING wide_store AS SELECT 1 AS p, 2 AS c',
    'CREATE MATERIALIZED VIEW other USING wide_store AS TABLE saved',
    'CREATE UNLOGGED TABLE other (record text) USING wide_store',
    'LOCK t_store',
    'ALTER TABLE t_store SET (autovacuum_enabled = off)',
    'ALTER TABLE t_store DISABLE TRIGGER ALL',
    'COMMENT ON TABLE t_store IS ''rows of t''']) statement;
TABLE intact;

-- A store with no table is empty, and stays so.
CREATE TABLE orphan (record text) USING wide_store;
INSERT INTO orphan TABLE saved;
TABLE orphan;
TRUNCATE orphan;
VACUUM FULL orphan;
VACUUM ANALYZE orphan;
DROP TABLE orphan;

-- With no view to fall out of step, a store can be truncated, even as its transaction makes it.
BEGIN;
CREATE FOREIGN TABLE u (p int, c int, v text) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO u VALUES (1, 1, 'first');
SELECT v FROM u;
TRUNCATE u_store;
INSERT INTO u VALUES (2, 2, 'second');
SELECT v FROM u;
COMMIT;
BEGIN;
TRUNCATE u_store;
SELECT count(*) FROM u;
ROLLBACK;
SELECT v FROM u;
