-- A feed through DDL on its table, and who may do what with it.
\set SHOW_CONTEXT never
\i sql/include/feed.sql
CREATE FOREIGN TABLE t (k int, v int, gone text) SERVER wide OPTIONS (partition_key 'k');
SELECT wide.create_feed('f', 't');
INSERT INTO t VALUES (1, 1, 'x');
SELECT * FROM news();

-- A change has the columns of its time, and the cursor stays good.
ALTER FOREIGN TABLE t ADD COLUMN added text DEFAULT 'instant';
UPDATE t SET v = 2 WHERE k = 1;
ALTER FOREIGN TABLE t DROP COLUMN gone;
ALTER FOREIGN TABLE t RENAME v TO w;
ALTER FOREIGN TABLE t RENAME k TO id;
ALTER FOREIGN TABLE t ALTER w TYPE text USING 'n' || w;
ALTER FOREIGN TABLE t RENAME TO u;
CREATE SCHEMA other;
CREATE TABLE other.f_feed ();
ALTER FOREIGN TABLE u SET SCHEMA other;
DELETE FROM other.u WHERE id = 1;
SELECT * FROM news();
SELECT name, tbl FROM wide.feeds;
SELECT wide.relations('other.u');
ALTER FOREIGN TABLE other.u SET SCHEMA public;
ALTER FOREIGN TABLE u RENAME TO t;
DROP SCHEMA other CASCADE;

-- The hidden table is not for changing, and CQL does not list it.
\set VERBOSITY terse
INSERT INTO f_feed_1 VALUES (0, 1, now(), 1, 1);
DELETE FROM f_feed_1 WHERE shard = 0;
TRUNCATE f_feed_1;
SELECT wide.cql('DELETE FROM f_feed_1 WHERE shard = 0');
ALTER FOREIGN TABLE f_feed_1 ALTER key TYPE bytea USING 'x';
ALTER FOREIGN TABLE f_feed_1 OPTIONS (SET default_ttl '1');
ALTER FOREIGN TABLE f_feed_1 RENAME TO x;
DROP TRIGGER feed ON public.f_feed_1;
CREATE OR REPLACE TRIGGER feed BEFORE INSERT ON f_feed_1 EXECUTE FUNCTION wide._keep_feed();
CREATE TRIGGER earlier BEFORE INSERT ON f_feed_1 WHEN ('places'::regclass IS NOT NULL) EXECUTE FUNCTION wide._keep_feed();
ALTER TRIGGER feed ON f_feed_1 DEPENDS ON EXTENSION plpgsql;
DROP TRIGGER IF EXISTS feed ON nowhere.f_feed_1;
SELECT wide.create_view('leak', 'f_feed_1', 'op');
CALL wide.convert('f_feed_1', 'at');
CALL wide.revert('f_feed_1');
\set VERBOSITY default
SELECT name FROM wide.tables;
SELECT wide.cql('DESCRIBE TABLES')->>'name' AS name LIMIT 1;

-- A feed would be lost with its table.
CALL wide.convert('t', 'id, w');
CALL wide.revert('t');

-- Owning the table is all that making a feed needs, and SELECT on it all that reading does.
CREATE ROLE regress_feed_owner;
CREATE ROLE regress_feed_reader;
ALTER FOREIGN TABLE t OWNER TO regress_feed_owner;
SELECT DISTINCT relowner::regrole FROM pg_class WHERE oid::regclass::text IN (SELECT substr(wide.relations('t'), 8));
SET ROLE regress_feed_owner;
SELECT wide.create_feed('g', 't');
GRANT INSERT, SELECT (id, w, added) ON t TO regress_feed_reader;
GRANT ALL ON g_feed, g_feed_store TO regress_feed_reader;
SET ROLE regress_feed_reader;
INSERT INTO t VALUES (2, 'secret');
SELECT * FROM wide.changes('g');
\set VERBOSITY terse
SELECT new FROM g_feed WHERE shard = 0;
SELECT count(*) FROM g_feed WHERE shard = 0;
SELECT * FROM g_feed_store;
SELECT wide.cql('SELECT op FROM g_feed WHERE shard = 0');
SELECT wide.create_feed('h', 't');
SELECT wide.drop_feed('g');
SELECT count(*) FROM wide.feeds;
RESET ROLE;
ANALYZE g_feed;
SELECT count(*) FROM pg_stats WHERE tablename = 'g_feed';
GRANT SELECT ON t TO regress_feed_reader;
SET ROLE regress_feed_reader;
SELECT op, new FROM wide.changes('g');
SELECT name, oldest_change IS NOT NULL AS has_changes FROM wide.feeds ORDER BY name;
SELECT count(*) FROM f_feed_store;
RESET ROLE;

-- No role can tie a hidden table of its own to another's table, nor one of another shape to its own.
GRANT CREATE ON SCHEMA public TO regress_feed_reader;
SET ROLE regress_feed_reader;
SELECT wide._define_feed('spy', 't', 'spy', '1 day', true);
CREATE FOREIGN TABLE mine (k int) SERVER wide OPTIONS (partition_key 'k');
CREATE FOREIGN TABLE odd (k int) SERVER wide OPTIONS (partition_key 'k', feed 'odd');
CREATE TRIGGER feed BEFORE INSERT ON odd WHEN ('mine'::regclass IS NOT NULL) EXECUTE FUNCTION wide._keep_feed();

-- A cast to JSON runs as the table's owner, and not as whoever writes.
CREATE TYPE sly AS ENUM ('x');
CREATE FUNCTION who(sly) RETURNS json RETURN to_json(current_user);
CREATE CAST (sly AS json) WITH FUNCTION who;
ALTER FOREIGN TABLE mine ADD COLUMN v sly;
SELECT wide.create_feed('mine', 'mine');
RESET ROLE;
INSERT INTO mine VALUES (1, 'x');
SELECT new FROM wide.changes('mine');

-- A partition has its own feed.  Rights on the parent, where row security may be, do not reach it.
CREATE TABLE parent (k int, v int) PARTITION BY RANGE (k);
CREATE FOREIGN TABLE part PARTITION OF parent FOR VALUES FROM (0) TO (10) SERVER wide OPTIONS (partition_key 'k');
\set VERBOSITY default
SELECT wide.create_feed('parent', 'parent');
SELECT wide.create_feed('part', 'part');
INSERT INTO parent VALUES (1, 1);
TRUNCATE parent;
SELECT * FROM news('part');
GRANT SELECT ON parent TO regress_feed_reader;
SET ROLE regress_feed_reader;
SELECT * FROM wide.changes('part');
RESET ROLE;

-- Making and dropping are transactional, and a cursor does not outlive its feed.
BEGIN;
INSERT INTO t VALUES (3);
SELECT wide.drop_feed('f'), wide.create_feed('f', 't');
INSERT INTO t VALUES (4);
SAVEPOINT s;
SELECT wide.drop_feed('f');
INSERT INTO t VALUES (5);
ROLLBACK TO s;
COMMIT;
SELECT * FROM news();
SELECT op, key FROM wide.changes('f');

-- A feed goes with its table.
DROP FOREIGN TABLE t;
DROP TABLE parent;
SET client_min_messages = warning;
DROP OWNED BY regress_feed_owner, regress_feed_reader CASCADE;
DROP ROLE regress_feed_owner, regress_feed_reader;
SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY 1;
