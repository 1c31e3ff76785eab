-- Where CQL here differs from Cassandra's on purpose, and what a comparison cannot wait for.
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
SELECT * FROM wide.cql('CREATE TABLE t (p int, c int, v text, l list<int>, PRIMARY KEY (p, c))');

-- A script runs in the caller's transaction.
BEGIN;
SELECT * FROM wide.cql($$INSERT INTO t (p, c) VALUES (1, 1); SELECT count(*) FROM t$$);
ROLLBACK;
SELECT count(*) FROM t;

-- In a batch, and on equal write times, the later write wins.
SELECT * FROM wide.cql($$
    BEGIN BATCH
        DELETE FROM t WHERE p = 1 AND c = 1;
        INSERT INTO t (p, c, v) VALUES (1, 1, 'z');
        UPDATE t SET v = 'a' WHERE p = 1 AND c = 1;
    APPLY BATCH;
    UPDATE t USING TIMESTAMP 5 SET v = 'z' WHERE p = 1 AND c = 2;
    UPDATE t USING TIMESTAMP 5 SET v = 'a' WHERE p = 1 AND c = 2;
    SELECT c, v FROM t WHERE p = 1$$);

-- A row can outlive its cells, and the reverse.
SELECT * FROM wide.cql($$
    INSERT INTO t (p, c, v) VALUES (4, 1, 'lasting');
    UPDATE t USING TTL 600 SET v = 'passing' WHERE p = 4 AND c = 1;
    INSERT INTO t (p, c, v) VALUES (4, 2, 'passing') USING TTL 600;
    UPDATE t SET v = 'lasting' WHERE p = 4 AND c = 2;
    UPDATE t USING TTL 600 SET v = 'passing' WHERE p = 4 AND c = 3$$);
SET wide.clock_offset = '11 minutes';
SELECT * FROM wide.cql('SELECT c, v FROM t WHERE p = 4');
SELECT * FROM wide.cql('DELETE FROM t WHERE p = 4 AND c = 9');
RESET wide.clock_offset;

-- Counters sit beside other columns, go in any batch, and do not wrap.
SELECT * FROM wide.cql($$
    CREATE TABLE pages (url text PRIMARY KEY, title text, hits counter);
    INSERT INTO pages (url, hits) VALUES ('/', 9223372036854775806);
    BEGIN BATCH
        UPDATE pages SET hits = hits + 1 WHERE url = '/';
        UPDATE pages SET title = 'Home' WHERE url = '/';
    APPLY BATCH;
    SELECT * FROM pages$$);
SELECT * FROM wide.cql($$UPDATE pages SET hits = hits + 1 WHERE url = '/'$$);

-- Equal numbers are one key, and inet sorts as in PostgreSQL.
SELECT * FROM wide.cql($$
    CREATE TABLE k (p int, f double, d decimal, i inet, PRIMARY KEY (p, f, d, i));
    INSERT INTO k (p, f, d, i) VALUES (1, 0.0, 2.5, '::1');
    INSERT INTO k (p, f, d, i) VALUES (1, -0.0, 2.50, '::1');
    INSERT INTO k (p, f, d, i) VALUES (1, 0.0, 2.5, '10.0.0.1');
    SELECT i FROM k$$);

-- Tuples compare by value under mixed directions.
SELECT * FROM wide.cql($$
    CREATE TABLE mixed (p int, a int, b int, PRIMARY KEY (p, a, b)) WITH CLUSTERING ORDER BY (a ASC, b DESC);
    INSERT INTO mixed (p, a, b) VALUES (1, 1, 0);
    INSERT INTO mixed (p, a, b) VALUES (1, 1, 1);
    INSERT INTO mixed (p, a, b) VALUES (1, 1, 2);
    SELECT a, b FROM mixed WHERE p = 1 AND (a, b) >= (1, 1)$$);

-- The clock's functions.
SELECT * FROM wide.cql($$
    CREATE TABLE log (p int, at timeuuid, id uuid, seen timestamp, PRIMARY KEY (p, at));
    INSERT INTO log (p, at, id, seen) VALUES (1, now(), uuid(), toTimestamp(now()));
    INSERT INTO log (p, at, id, seen) VALUES (1, now(), uuid(), currentTimestamp());
    SELECT count(*) FROM log WHERE p = 1 AND at > minTimeuuid(currentTimestamp() - 1h)$$);
SELECT count(DISTINCT id), bool_and(seen BETWEEN now() - interval '1 hour' AND now()) FROM log;

-- The delete of a range of uuids takes the rows that are there, and hides no write to another.
SELECT * FROM wide.cql($$
    CREATE TABLE ids (p int, id uuid, PRIMARY KEY (p, id));
    INSERT INTO ids (p, id) VALUES (1, 00000000-0000-4000-8000-000000000001) USING TIMESTAMP 1;
    DELETE FROM ids USING TIMESTAMP 9 WHERE p = 1 AND id > ffffffff-0000-1000-8000-000000000000;
    INSERT INTO ids (p, id) VALUES (1, 00000000-0000-4000-8000-000000000001) USING TIMESTAMP 2;
    INSERT INTO ids (p, id) VALUES (1, 00000000-0000-4000-8000-000000000002) USING TIMESTAMP 2;
    SELECT id FROM ids$$);
