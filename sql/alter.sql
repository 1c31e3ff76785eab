-- Changing a wide table's columns, names, owner and options.
CREATE FOREIGN TABLE t (p int, c int, v varchar(5), w int, until timestamptz) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c DESC', ttl_column 'until');
INSERT INTO t SELECT 1, i, 'v' || i, i FROM generate_series(0, 2) i;
SELECT wide.flush('t');
INSERT INTO t VALUES (2, 0, 'log', 7);
CREATE VIEW listed AS
    SELECT name, partition_key, clustering_key, ttl_column, store,
           (SELECT relowner::regrole FROM pg_class WHERE oid = store) AS store_owner
    FROM wide.tables;

-- Options follow a renamed column, by whichever statement.
ALTER FOREIGN TABLE t RENAME p TO "Part, one";
ALTER TABLE t RENAME COLUMN c TO "order";
ALTER VIEW t RENAME COLUMN until TO "Until";
ALTER TABLE t RENAME w TO c;
TABLE listed;
SELECT * FROM t WHERE "Part, one" = 1;
ALTER TABLE t RENAME c TO w;
ALTER TABLE t RENAME "Part, one" TO p;
ALTER TABLE t RENAME "order" TO c;
ALTER TABLE t RENAME "Until" TO until;

-- The store follows the table's name, schema and owner, and steps around names in use.
CREATE ROLE regress_heir;
CREATE SCHEMA elsewhere;
CREATE TYPE u_store AS ENUM ();
CREATE TABLE elsewhere.u_store1 ();
ALTER FOREIGN TABLE t RENAME TO u;
TABLE listed;
ALTER TABLE u SET SCHEMA elsewhere;
ALTER TABLE elsewhere.u OWNER TO regress_heir;
TABLE listed;
SELECT count(*) FROM elsewhere.u;
REASSIGN OWNED BY regress_heir TO CURRENT_USER;
ALTER FOREIGN TABLE elsewhere.u SET SCHEMA public;
ALTER INDEX u RENAME TO t;
TABLE listed;
DROP ROLE regress_heir;

-- What would misread the stored rows is refused.
ALTER FOREIGN TABLE t OPTIONS (SET clustering_key 'c');
ALTER TABLE t OPTIONS (DROP clustering_key);
ALTER TABLE t OPTIONS (SET partition_key 'p, w');
ALTER TABLE t OPTIONS (DROP partition_key);
ALTER TABLE t DROP COLUMN c;
ALTER TABLE t DROP COLUMN p CASCADE, ADD COLUMN p int;
ALTER TABLE t DROP COLUMN until;
ALTER TABLE t ALTER w OPTIONS (static 'true');
ALTER TABLE t ALTER p TYPE text;
ALTER TABLE t ALTER v TYPE varchar(2);
ALTER TABLE t ALTER v TYPE bytea;
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
ALTER TABLE t ALTER w TYPE positive;

-- The same key in other words is no change, nor is a type that holds the same bytes.
CREATE DOMAIN id AS int;
ALTER TABLE t OPTIONS (SET clustering_key ' ( "c"  desc ) ');
ALTER TABLE t ALTER v TYPE varchar(9);
ALTER TABLE t ALTER v TYPE text COLLATE "C", ALTER p TYPE id;
SELECT * FROM t WHERE p = 1 ORDER BY c DESC LIMIT 2;
SELECT wide.compact('t');
SELECT * FROM t WHERE p = 1 ORDER BY c DESC LIMIT 2;

-- A column may become static, or cease to be, while nothing is stored.
CREATE FOREIGN TABLE fresh (p int, c int, s int) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c');
ALTER TABLE fresh ALTER c OPTIONS (static 'true');
ALTER TABLE fresh ALTER s OPTIONS (static 'true');
INSERT INTO fresh VALUES (1, 1, 1), (1, 2, 2);
TABLE fresh;
ALTER TABLE fresh ALTER s OPTIONS (DROP static);

-- A dropped column is gone from flushed rows, and a new one of its name starts empty.
ALTER FOREIGN TABLE t DROP COLUMN v;
SELECT to_jsonb(t), wide.ttl(t, 'w') FROM t WHERE p = 2;
ALTER FOREIGN TABLE t ADD COLUMN v bigint;
SELECT count(t.*) AS rows, count(v) AS v, sum(w) AS w FROM t;
SELECT wide.compact('t');
SELECT count(t.*) AS rows, count(v) AS v, sum(w) AS w FROM t;

-- The filter guard follows its option.
\set VERBOSITY sqlstate
SELECT p, c FROM t WHERE w = 7;
\set VERBOSITY default
ALTER TABLE t OPTIONS (ADD allow_filtering 'true');
SELECT p, c FROM t WHERE w = 7;

-- ttl_column applies to the rows that are there.
UPDATE t SET until = now() + interval '1 day' WHERE p = 1 AND c = 0;
UPDATE t SET v = extract(epoch FROM now() + interval '1 day') WHERE p = 1 AND c = 1;
CREATE FUNCTION left_in_two_days() RETURNS int[] SET wide.clock_offset = '2 days'
    RETURN ARRAY(SELECT c FROM t WHERE p = 1);
SELECT left_in_two_days();
ALTER TABLE t OPTIONS (SET ttl_column 'v');
SELECT left_in_two_days();
ALTER TABLE t OPTIONS (SET ttl_column 'missing');
ALTER TABLE t OPTIONS (DROP ttl_column), DROP COLUMN v;
SELECT left_in_two_days();
DROP FUNCTION left_in_two_days;

-- All of it rolls back, and a column that was never added leaves no trace.
BEGIN;
ALTER TABLE t ADD COLUMN x int DEFAULT 1, DROP COLUMN w, OPTIONS (ADD default_ttl '5');
INSERT INTO t (p, c, x) VALUES (3, 3, 3);
ALTER TABLE t RENAME p TO q;
ALTER TABLE t RENAME TO gone;
SELECT wide.compact('gone');
SAVEPOINT refused;
ALTER TABLE gone DROP COLUMN q;
ROLLBACK TO refused;
ALTER TABLE gone SET SCHEMA elsewhere;
ROLLBACK;
ALTER TABLE t ADD COLUMN x text;
UPDATE t SET x = 'text' WHERE p = 2;
SELECT wide.compact('t');
SELECT p, c, w, x FROM t ORDER BY p, c;
SELECT * FROM listed WHERE name = 't'::regclass;
SELECT * FROM wide.verify('t');

-- The triggers fire for a replica too.
SET session_replication_role = replica;
ALTER TABLE t ALTER p TYPE text;
RESET session_replication_role;
