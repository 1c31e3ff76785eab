-- Every way of writing reaches a feed.
\set SHOW_CONTEXT never
\i sql/include/feed.sql
CREATE FOREIGN TABLE t (p int, c int, v text, n bigint) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t VALUES (0, 0, 'before the feed');
SELECT wide.create_feed('f', 't'), wide.create_feed('Only New', 't', '1 hour', old_rows => false);
SELECT name, tbl, retain, old_rows, oldest_change FROM wide.feeds ORDER BY name;
SELECT * FROM news();

-- SQL.  An upsert over a row is an update, even if it changes nothing, and a move is two changes.
INSERT INTO t VALUES (1, 1, 'a');
INSERT INTO t VALUES (1, 1, 'b', 1);
INSERT INTO t (p, c, n) VALUES (1, 1, 1);
INSERT INTO t VALUES (1, 1, 'c') ON CONFLICT DO NOTHING;
INSERT INTO t VALUES (1, 1, 'c') ON CONFLICT (p, c) DO UPDATE SET v = t.v || excluded.v;
UPDATE t SET v = 'changed' WHERE p = 0;
UPDATE t SET c = 2 WHERE p = 1;
SELECT FROM t WHERE p = 1 FOR UPDATE;
DELETE FROM t WHERE p = 1;
INSERT INTO t VALUES (1, 2, 'again');
SELECT * FROM news();
SELECT op, old, new FROM wide.changes('Only New') OFFSET 6;

-- COPY, items and batches.  A write that loses to a later one is no change.
COPY t FROM stdin;
1	2	copied	\N
1	3	copied	3
\.
SELECT wide.put('t', '{"p": 2, "c": 1, "v": "put"}');
SELECT wide.increment('t', '{"p": 2, "c": 1}', 'n', 5);
SELECT wide.put('t', '{"p": 2, "c": 1, "v": "too old"}', writetime => '2001-01-01');
SELECT wide.batch(ARRAY['INSERT INTO t VALUES (2, 2)', 'DELETE FROM t WHERE p = 2 AND c = 1']);
SELECT * FROM news();

-- CQL.  A range gives a change for each row, and a row that was not there gives none.
SELECT wide.cql($$UPDATE t SET v = 'cql' WHERE p = 1 AND c = 4$$);
SELECT wide.cql('DELETE v FROM t WHERE p = 1 AND c = 3');
SELECT wide.cql('DELETE FROM t WHERE p = 1 AND c = 9');
SELECT wide.cql('DELETE FROM t WHERE p = 1 AND c >= 3');
SELECT wide.cql('DELETE FROM t WHERE p = 2');
SELECT * FROM news();

-- A transaction's changes show when it has committed, without those that it rolled back.
BEGIN;
INSERT INTO t VALUES (3, 1, 'rolled back');
ROLLBACK;
BEGIN;
INSERT INTO t VALUES (3, 1, 'first');
SAVEPOINT s;
UPDATE t SET v = 'undone' WHERE p = 3;
TRUNCATE t;
ROLLBACK TO s;
UPDATE t SET v = 'second' WHERE p = 3;
RELEASE s;
SELECT * FROM news();
SELECT pg_current_xact_id() AS xid, clock_timestamp() AS before_commit \gset
COMMIT;
SELECT op, new, at BETWEEN :'before_commit' AND now() AS at_commit FROM wide.changes('f') WHERE xid = :'xid';
SELECT count(*) FROM news();

TRUNCATE t;
SELECT * FROM news();

-- A load that spills and goes into runs, and a delete of many rows, read a page at a time.
SET work_mem = '64kB';
INSERT INTO t SELECT i % 7, i, repeat('x', 200) FROM generate_series(1, 15000) i;
SELECT count(*) > 0 AS loaded FROM wide.runs('f_feed') WHERE kind = 'run';
DELETE FROM t WHERE p IN (0, 1, 2, 3, 4, 5, 6);
RESET work_mem;
SELECT op, count(*), count(DISTINCT key) FROM news(page => 333) GROUP BY op ORDER BY op;
SELECT wide.compact('f_feed');
SELECT wide.verify('f_feed');
SELECT count(*), bool_and(cursor > previous) AS cursors_ascend
FROM (SELECT cursor, lag(cursor) OVER () AS previous FROM wide.changes('f', NULL, 100000)) AS changes;
SELECT bytes > 0 AS has_bytes, oldest_change = (SELECT min(at) FROM wide.changes('f')) AS oldest FROM wide.feeds WHERE name = 'f';

-- Statics are an item of their own, under the partition key.
CREATE FOREIGN TABLE teams (team text, player int, coach text OPTIONS (static 'true'), goals int)
    SERVER wide OPTIONS (partition_key 'team', clustering_key 'player');
SELECT wide.create_feed('teams', 'teams');
INSERT INTO teams VALUES ('red', 1, 'Ada', 0);
UPDATE teams SET coach = 'Bo' WHERE team = 'red';
SELECT wide.cql($$DELETE FROM teams WHERE team = 'red'$$);
SELECT * FROM news('teams');

-- An image is what to_jsonb() gives under the default settings in UTC, whatever the writer's are.
CREATE TYPE mood AS ENUM ('calm');
CREATE TYPE pair AS (at timestamptz, x float8);
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE FOREIGN TABLE typed (
    k numeric, b bool, i2 int2, i8 int8, f4 float4, f8 float8, c char(3), u uuid, d date, tm time, ts timestamp,
    tz timestamptz, j jsonb, js json, by bytea, iv interval, a int[], m mood, p pair, dom positive,
    twice int8 GENERATED ALWAYS AS (i2 * 2) STORED)
    SERVER wide OPTIONS (partition_key 'k');
ALTER FOREIGN TABLE typed ADD COLUMN added text DEFAULT 'missing';
SELECT wide.create_feed('typed', 'typed');
SET TimeZone = 'Asia/Kolkata'; SET extra_float_digits = -5; SET bytea_output = escape; SET IntervalStyle = iso_8601;
INSERT INTO typed VALUES
    (2.50, true, -1, 9223372036854775807, 1.2345678, 0.1234567890123456, 'a', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
     '2024-02-29', '12:30', '2024-01-01 10:00', '2024-01-01 10:00+02', '{"a": [1, {"b": null}]}', '[1]', '\x00ff', '1 day',
     '{{1,NULL}}', 'calm', ('2024-01-01 10:00+02', 0.1234567890123456), 7),
    ('NaN', NULL, NULL, NULL, '-Infinity', 1e300, NULL, NULL, 'infinity', NULL, NULL, '-infinity', '"scalar"', 'null',
     '', NULL, '{}', NULL, NULL, NULL),
    (0, NULL, NULL, NULL, '-0', 'NaN', NULL, NULL, '0044-03-15 BC', NULL, NULL, NULL, '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
SHOW TimeZone;
SET TimeZone = UTC; RESET extra_float_digits; RESET bytea_output; SET IntervalStyle = postgres;
SELECT key, new = to_jsonb(typed) AS same FROM news('typed') JOIN typed ON k = (key->>'k')::numeric ORDER BY k;

-- Images that are larger than a record may be.
CREATE FOREIGN TABLE large (k int, v bytea) SERVER wide OPTIONS (partition_key 'k');
SELECT wide.create_feed('large', 'large');
INSERT INTO large VALUES (1, repeat('a', 13000000)::bytea);
INSERT INTO large VALUES (1, repeat('b', 13000000)::bytea), (2, 'c');
SELECT op, key, length((old->>'v')::bytea) AS old, length((new->>'v')::bytea) AS new, right(new->>'v', 2)
FROM news('large', page => 1);

-- Bad arguments.
SELECT cursor AS good FROM wide.changes('f', NULL, 1) \gset
SELECT count(*) FROM wide.changes('F', ' ' || upper(:'good') || E'\n', 2);
SELECT count(*) FROM wide.changes('f', max_rows => 0);
SELECT * FROM wide.changes('teams', :'good');
\set VERBOSITY terse
SELECT * FROM wide.changes('f', left(:'good', -1));
SELECT * FROM wide.changes('f', '');
SELECT * FROM wide.changes('f', '1-2-3-4-5');
SELECT * FROM wide.changes('f', max_rows => -1);
SELECT * FROM wide.changes(NULL);
SELECT * FROM wide.changes('nothing');
SELECT wide.drop_feed('nothing');
SELECT wide.create_feed('f', 'teams');
SELECT wide.create_feed('', 't');
SELECT wide.create_feed(repeat('x', 64), 't');
SELECT wide.create_feed('g', 't', '0');
SELECT wide.create_feed('g', 't', '-1 day');
SELECT wide.create_feed('g', 't', NULL);
SELECT wide.create_feed('g', 'pg_class');
SELECT wide.create_feed('g', 'f_feed');
SELECT wide.create_view('by_v', 't', 'v');
SELECT wide.create_feed('g', 'by_v');
CREATE FOREIGN TABLE pg_temp.brief (k int) SERVER wide OPTIONS (partition_key 'k');
SELECT wide.create_feed('g', 'brief');
\set VERBOSITY default

-- A cursor that is older than what is retained says whether anything was missed.
SELECT cursor AS last FROM places WHERE feed = 'f' \gset
SET wide.clock_offset = '23 hours';
SELECT count(*) FROM wide.changes('f', :'good', 1);
SET wide.clock_offset = '25 hours';
SELECT * FROM wide.changes('f', :'good');
\echo :SQLSTATE
SELECT * FROM wide.changes('f', :'last');
\echo :SQLSTATE
SELECT count(*) FROM wide.changes('f');
