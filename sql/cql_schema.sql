-- CQL's tables as SQL sees them, and the other way round.
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';
\pset format unaligned
\pset tuples_only on

-- A schema as a cluster describes it gives one NOTICE.  USE lasts for the session.
SELECT * FROM wide.cql($$
    CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'dc1': '3'} AND durable_writes = true;
    USE shop;
    CREATE TABLE everything (
        p text, q int, c timeuuid, s text STATIC, a ascii, big bigint, bl blob, bo boolean, d date, de decimal,
        db double, du duration, f float, i inet, sm smallint, t time, ts timestamp, ti tinyint, u uuid, vi varint,
        l list<int>, st set<text>, m map<int, text>, tu tuple<int, text>, fr frozen<list<frozen<set<int>>>>,
        PRIMARY KEY ((p, q), c)
    ) WITH CLUSTERING ORDER BY (c DESC) AND default_time_to_live = 86400 AND comment = 'it''s all here'
        AND compaction = {'class': 'SizeTieredCompactionStrategy'} AND gc_grace_seconds = 864000;
    INSERT INTO everything (p, q, c, s, a, big, bl, bo, d, de, db, du, f, i, sm, t, ts, ti, u, vi, l, st, m, tu, fr)
    VALUES ('é', 1, 50554d6e-29bb-11e5-b345-feff819cdc9f, 'shared', 'a', -1, 0xCAFE, true, '2024-02-29', 2.50,
        0.1, 1mo2d3h, 0.1, '::1', 2, '06:45:09.25', '2021-07-04 18:30+0200', -128,
        00000000-0000-4000-8000-000000000001, 123456789012345678901234567890,
        [2, 1, 2], {'b', 'a'}, {10: 'x', 9: 'y'}, (1, null), [{2, 1}, {}]);
    SELECT * FROM everything$$);
SHOW search_path;
SELECT attname, format_type(atttypid, atttypmod), (SELECT to_jsonb(e) FROM everything e) -> attname::text
FROM pg_attribute WHERE attrelid = 'everything'::regclass AND attnum > 0 ORDER BY attnum;
SELECT DISTINCT attcollation::regcollation FROM pg_attribute
WHERE attrelid = 'everything'::regclass AND attcollation <> 0;

-- What SQL writes, CQL reads in its own order.
UPDATE everything SET st = st || '{a, Z}', m = m || '{"-1": "z"}' WHERE p = 'é' AND q = 1;
SELECT * FROM wide.cql('SELECT st, m FROM everything');

-- A description makes the table again.
SELECT wide.describe('everything') AS described \gset
\echo :described
SELECT * FROM wide.cql('DROP TABLE everything; ' || :'described');
SELECT wide.describe('everything') = :'described';

-- So does that of a table from SQL.
CREATE FOREIGN TABLE "Orders" (customer varchar(20), "placed at" timestamptz, total numeric(8, 2), lines int[])
    SERVER wide OPTIONS (partition_key 'customer', clustering_key '"placed at" DESC', default_ttl '1 day');
SELECT wide.describe('"Orders"');
SELECT * FROM wide.cql($$
    UPDATE "Orders" SET total = 2.505, lines = [1] WHERE customer = 'ada' AND "placed at" = 0;
    SELECT * FROM "Orders"$$);

-- An index is a view, which SQL's queries use too.
SELECT * FROM wide.cql($$
    CREATE TABLE users (id int PRIMARY KEY, email text, age int, tags set<text>);
    CREATE INDEX ON users (email);
    CREATE INDEX ON users (tags);
    INSERT INTO users (id, email, age, tags) VALUES (1, 'ada@example.com', 36, {'x'});
    SELECT id FROM users WHERE email = 'ada@example.com';
    SELECT id FROM users WHERE tags CONTAINS 'x'$$);
EXPLAIN (COSTS OFF) SELECT id FROM users WHERE email = 'ada@example.com';
SELECT r->>'create_statement' FROM wide.cql('DESCRIBE TABLE users') r;
SELECT r->>'name' FROM wide.cql('DESCRIBE TABLE users WITH INTERNALS') r;

-- Tutorials write these, and Cassandra refuses them.
SELECT * FROM wide.cql($$
    CREATE MATERIALIZED VIEW by_email_and_age AS SELECT * FROM users
        WHERE email IS NOT NULL AND age IS NOT NULL AND id IS NOT NULL PRIMARY KEY (email, age, id);
    SELECT id FROM by_email_and_age WHERE email = 'ada@example.com' AND age > 30;
    CREATE TABLE videos_by_tag (tag text, views counter, id int, title text, PRIMARY KEY (tag, views, id))
        WITH CLUSTERING ORDER BY (views DESC, id ASC);
    INSERT INTO videos_by_tag (tag, views, id, title) VALUES ('cats', 5, 1, 'Nap');
    INSERT INTO videos_by_tag (tag, views, id, title) VALUES ('cats', 9, 2, 'Leap');
    SELECT title FROM videos_by_tag WHERE tag = 'cats'$$);
SELECT * FROM wide.cql($$UPDATE videos_by_tag SET views = views + 1 WHERE tag = 'cats' AND views = 5 AND id = 1$$);

-- A keyspace takes its tables along, and nothing that CQL cannot see.
CREATE TABLE ledger (id int);
SELECT * FROM wide.cql('DROP KEYSPACE shop');
DROP TABLE ledger;
SELECT * FROM wide.cql('DROP KEYSPACE shop');
SELECT count(*) FROM wide.tables;
