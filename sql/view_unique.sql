-- The declared key of a unique view.
\set SHOW_CONTEXT never
\pset tuples_only on
\pset format unaligned
CREATE FOREIGN TABLE users (id int, email text, team int, seat int) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO users VALUES (1, 'ada', 1, 1), (2, 'bob', 1, 2), (3, NULL, 1, NULL), (4, NULL, 1, NULL), (5, 'ADA', 2, 1);

-- A build looks for duplicates.  A concurrent one that found some adds no more, and can be finished.
SELECT wide.create_view('emails', 'users', 'lower(email) AS e', is_unique => true);
\echo :LAST_ERROR_SQLSTATE
CALL wide.create_view_concurrently('emails', 'users', 'lower(email) AS e', is_unique => true);
SELECT name, state, is_unique FROM wide.views;
INSERT INTO users VALUES (6, 'Bob');
UPDATE users SET email = 'cy' WHERE id = 5;
CALL wide.finish_view('emails');
SELECT wide.create_view('seats', 'users', 'team', 'seat DESC', '{}', is_unique => true);
SELECT name, state, clustering_key, is_unique FROM wide.views ORDER BY name::text;

-- Each way to write.
INSERT INTO users VALUES (6, 'Ada');
INSERT INTO users VALUES (6, 'di'), (7, 'Di');
INSERT INTO users VALUES (6, 'di', 1, 2) ON CONFLICT DO NOTHING;
UPDATE users SET email = 'bob' WHERE id = 1;
SELECT wide.put('users', '{"id": 3, "seat": 1}');
COPY users (id, email) FROM stdin;
6	cy
\.
WITH a AS (INSERT INTO users VALUES (6, 'di')) INSERT INTO users VALUES (7, 'di');
INSERT INTO users SELECT i, 'user ' || i % 30000 FROM generate_series(100, 30100) i;

-- A row may keep its key, take it along, swap it, or take one that was freed.
INSERT INTO users VALUES (1, 'Ada', 1, 1);
UPDATE users SET id = 9 WHERE id = 1;
UPDATE users SET seat = 3 - seat WHERE id IN (2, 9);
BEGIN;
DELETE FROM users WHERE id = 5;
SAVEPOINT s;
INSERT INTO users VALUES (6, 'cy');
ROLLBACK TO s;
INSERT INTO users VALUES (7, 'cy', 2, 1);
SELECT wide.compact('emails'), wide.compact('seats');
COMMIT;
INSERT INTO users VALUES (8, 'eve', 2, 1);
SELECT * FROM users ORDER BY id;

-- Expiry frees a key, and must never bring two rows to one.
CREATE FOREIGN TABLE claims (id int, name text, hold text) SERVER wide OPTIONS (partition_key 'id');
SELECT wide.create_view('names', 'claims', 'name', filter => 'hold IS NULL', is_unique => true);
SELECT wide.put('claims', '{"id": 1, "name": "gone"}', '1 ms');
SELECT FROM pg_sleep(0.01);
INSERT INTO claims VALUES (2, 'gone');
SELECT wide.put('claims', '{"id": 3, "name": "x"}', '2 hours');
INSERT INTO claims VALUES (4, 'x', 'for good');
SELECT wide.put('claims', '{"id": 4, "hold": "too short"}', '1 hour');
SELECT wide.put('claims', '{"id": 4, "hold": "long enough"}', '3 hours');
SELECT wide.put('claims', '{"id": 3, "name": "x"}', '4 hours');
SET wide.clock_offset = '5 hours';
SELECT id FROM names WHERE name = 'x';
RESET wide.clock_offset;

-- Elements are unique across rows, a static's key within its partition too, and a manual view's at a refresh.
CREATE FOREIGN TABLE t (p int, c int, phones text[], v int, s int OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
SELECT wide.create_view('phones', 't', 'unnest(phones) AS phone', is_unique => true),
       wide.create_view('by_s', 't', 's', is_unique => true),
       wide.create_view('by_v', 't', 'v', refresh => 'manual', is_unique => true),
       wide.create_view('by_key', 't', 'c', 'p', is_unique => true);
INSERT INTO t VALUES (1, 1, '{a,b,a}', 1), (1, 2, '{c}', 1);
INSERT INTO t VALUES (2, 1, '{d,b}');
UPDATE t SET s = 1 WHERE p = 1 AND c = 1;
SELECT wide.refresh_view('by_v');

-- A writer who may not read is not shown the key.
CREATE ROLE regress_unique_writer;
GRANT INSERT ON users TO regress_unique_writer;
SET ROLE regress_unique_writer;
INSERT INTO users VALUES (20, 'ada');
RESET ROLE;
DROP OWNED BY regress_unique_writer;
DROP ROLE regress_unique_writer;

ALTER FOREIGN TABLE emails OPTIONS (DROP unique_columns);
SELECT wide.verify(name) FROM wide.views WHERE refresh = 'immediate';
