-- An attribute whose addition was rolled back leaves no trace in the store.
CREATE TYPE q AS (x int);
CREATE TABLE shape (x int);
CREATE FOREIGN TABLE t (k int, v q, w shape[]) SERVER wide OPTIONS (partition_key 'k');
CREATE FOREIGN TABLE unwritten (k int, v q) SERVER wide OPTIONS (partition_key 'k');
INSERT INTO t VALUES (1, ROW(1), ARRAY[ROW(1)::shape]);
BEGIN;
ALTER TYPE q ADD ATTRIBUTE y int;
ALTER TYPE q RENAME TO renamed;
ALTER TABLE shape ADD y int;
ALTER FOREIGN TABLE t ADD z int;
INSERT INTO unwritten VALUES (1, ROW(1, 2));
ROLLBACK;
ALTER TYPE q ADD ATTRIBUTE y text;
ALTER TABLE shape ADD y text;
\c
INSERT INTO t VALUES (2, ROW(2, 'two'), ARRAY[ROW(2, 'two')::shape]);
INSERT INTO unwritten VALUES (2, ROW(2, 'two'));
SELECT * FROM t ORDER BY k;
SELECT * FROM unwritten;

-- Columns that pg_upgrade would not notice.
CREATE DOMAIN routine AS regprocedure;
CREATE TYPE nested AS (x int, routines routine[]);
CREATE FOREIGN TABLE names (k int, language regconfig) SERVER wide OPTIONS (partition_key 'k');
\set VERBOSITY terse
ALTER FOREIGN TABLE names ADD tbl regclass, ADD who regrole, ADD what regtype;
ALTER FOREIGN TABLE names ADD acl aclitem[], ADD deep nested, ADD catalog_row pg_am;
CREATE TABLE parent (k int) PARTITION BY LIST (k);
CREATE FOREIGN TABLE part PARTITION OF parent DEFAULT SERVER wide OPTIONS (partition_key 'k');
ALTER TABLE parent ADD schema regnamespace;
ALTER TYPE q ADD ATTRIBUTE op regoperator;
