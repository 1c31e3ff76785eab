-- What expires reaches a feed once, in its key's order, whether the worker or a writer comes first.
\set SHOW_CONTEXT never
\i sql/include/feed.sql
CREATE FOREIGN TABLE t (p int, c int, a text, b text, s text OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
SELECT wide.create_view('by_a', 't', 'a', columns => '{s}');

-- Of the rows that are older than the feed, it hears only of those that expire afterwards.
BEGIN;
SELECT wide.put('t', '{"p": 0, "c": 1, "a": "gone before"}', '1 microsecond');
SELECT wide.put('t', '{"p": 0, "c": 2, "a": "lasts"}', '1 day');
SELECT wide.put('t', '{"p": 0, "c": 3, "a": "goes after"}', '2 seconds') \; SELECT wide.create_feed('f', 't');
COMMIT;

-- A value that expires before its row is an update.  Statics expire as an item.
SELECT wide.put('t', '{"p": 1, "c": 1, "a": "brief"}', '1 millisecond');
SELECT wide.put('t', '{"p": 2, "c": 1, "a": "kept"}');
SELECT wide.put('t', '{"p": 2, "c": 1, "b": "brief"}', '1 millisecond');
SELECT wide.put('t', '{"p": 3, "c": 1, "a": "second"}', '2 milliseconds') \; SELECT wide.put('t', '{"p": 3, "c": 1, "b": "first"}', '1 millisecond');
SELECT wide.cql($$UPDATE t USING TTL 1 SET s = 'static' WHERE p = 4$$);

-- A row that is prolonged expires at its last time, and one that is deleted never does.
SELECT wide.put('t', '{"p": 5, "c": 1, "a": "x"}', '1 millisecond') \; SELECT wide.put('t', '{"p": 5, "c": 1, "a": "prolonged"}', '1.2 seconds');
SELECT wide.put('t', '{"p": 6, "c": 1, "a": "x"}', '1 millisecond') \; SELECT wide.put('t', '{"p": 6, "c": 1, "a": "for good"}', '0');
SELECT wide.put('t', '{"p": 7, "c": 1, "a": "x"}', '1 millisecond') \; DELETE FROM t WHERE p = 7;
CALL await('expiries() = 5');
SELECT op, key, old - '{p,c}'::text[] AS old, new - '{p,c}'::text[] AS new
FROM news() WITH ORDINALITY ORDER BY key->'p', ordinality;
SELECT * FROM t ORDER BY p;
SELECT wide.verify('by_a');

-- The worker cannot come between these, since the transaction holds the rows.
BEGIN;
SELECT wide.using_ttl('1 microsecond');
INSERT INTO t (p, c, a) SELECT 8, c, 'expired' FROM generate_series(1, 5) c;
SELECT wide.using_ttl('0');
SELECT wide.compact('t');
INSERT INTO t (p, c, b) VALUES (8, 1, 'upserted');
SELECT wide.cql('DELETE FROM t WHERE p = 8 AND c = 2');
SELECT wide.cql('DELETE FROM t WHERE p = 8 AND c >= 3 AND c <= 4');
SAVEPOINT s;
INSERT INTO t (p, c, b) VALUES (8, 5, 'rolled back');
ROLLBACK TO s;
COMMIT;
CALL await('expiries() = 10');
SELECT op, key, old->>'a' AS old, new->>'b' AS new FROM news() WHERE op <> 'insert' OR new->>'a' IS NULL;

-- Nothing is purged before its feed has heard of it.
CREATE FOREIGN TABLE sessions (id int, ends timestamptz, who text) SERVER wide OPTIONS (partition_key 'id', ttl_column 'ends');
SELECT wide.create_feed('s', 'sessions'), wide.create_feed('s2', 'sessions', old_rows => false);
INSERT INTO sessions VALUES (1, '2001-01-01 00:00+00', 'born expired'), (2, 'infinity', 'shortened'), (3, '-infinity', 'never lived');
UPDATE sessions SET ends = '2002-01-01 00:00+00' WHERE id = 2;
SELECT wide.compact('sessions');
CALL await($$expiries('s') = 3 AND expiries('s2') = 3$$);
SELECT op, key, old - 'id' AS old, new - 'id' AS new FROM news('s') WITH ORDINALITY ORDER BY key, ordinality;

-- More than one transaction of the worker takes, and afterwards the space comes back.
INSERT INTO sessions SELECT id, now() + interval '1 millisecond', md5(id::text) FROM generate_series(11, 2510) id;
CALL await($$expiries('s') = 2503$$);
SELECT op, count(*), count(DISTINCT key), count(*) FILTER (WHERE old->>'who' = md5(key->>'id')) AS with_values
FROM news('s', 1000) GROUP BY op ORDER BY op;
CALL await($$(SELECT count(*) FROM wide.compact('sessions')) = 1 AND NOT EXISTS (SELECT FROM wide.runs('sessions') WHERE records > 0)$$);

-- Expiries that ALTER brings, and those that it finds.
CREATE FOREIGN TABLE later (id int, ends int, n int) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO later VALUES (1, 1, 1), (2, 2147483647, 2);
SELECT wide.create_feed('later', 'later');
BEGIN;
ALTER FOREIGN TABLE later OPTIONS (ADD ttl_column 'ends');
ALTER FOREIGN TABLE later ALTER ends TYPE bigint USING 2;
COMMIT;
CALL await($$expiries('later') = 2$$);
SELECT * FROM news('later');

-- An element that expires is an update, whoever comes first, and still beats a back-dated write.
SELECT FROM wide.cql('CREATE TABLE things (k int PRIMARY KEY, m map<text, int>, v int); CREATE INDEX ON things (m)');
SELECT wide.create_feed('things', 'things');
SELECT FROM wide.cql($$
    UPDATE things USING TIMESTAMP 10 SET m['kept'] = 0 WHERE k IN (1, 2);
    UPDATE things USING TIMESTAMP 10 AND TTL 1 SET m['brief'] = 1 WHERE k = 1$$);
BEGIN;
SELECT FROM wide.cql($$UPDATE things USING TIMESTAMP 10 AND TTL 1 SET m['brief'] = 1 WHERE k = 2$$);
SELECT FROM pg_sleep(1);  -- The least TTL of CQL passes while the row is held.
UPDATE things SET v = 1 WHERE k = 2;
COMMIT;
CALL await($$EXISTS (SELECT FROM wide.changes('things') WHERE key = '{"k": 1}' AND old->'m' ? 'brief')$$);
SELECT wide.compact('things');
SELECT FROM wide.cql($$UPDATE things USING TIMESTAMP 5 SET m['brief'] = 2, m['late'] = 2 WHERE k IN (1, 2)$$);
SELECT wide.apply_ttl('things', '1 microsecond');
CALL await($$expiries('things') = 2$$);
SELECT op, key, old - 'k' AS old, new - 'k' AS new FROM news('things') WITH ORDINALITY
WHERE old IS DISTINCT FROM new ORDER BY key, ordinality;
SELECT wide.verify('things_m_idx');
