-- What release 1.0.0 stores. Each table has rows in runs and in its log.
CREATE EXTENSION wide_fdw;

CREATE TYPE place AS (lat float8, lon float8);
CREATE FOREIGN TABLE events (
    device int, seq int, kind text COLLATE "C", gone int, at place, tags text[],
    label text OPTIONS (static 'true')
) SERVER wide OPTIONS (partition_key 'device', clustering_key 'seq DESC', default_ttl '30 days');
INSERT INTO events
SELECT i % 10, i, 'kind ' || i % 7, i, (i, -i)::place, ARRAY[md5(i::text)], 'device ' || i % 10
FROM generate_series(1, 2000) i;
ALTER FOREIGN TABLE events DROP COLUMN gone, ADD COLUMN level int DEFAULT 3;
SELECT wide.create_view('events_by_kind', 'events', 'kind'),
       wide.create_view('high_events', 'events', 'level', filter => 'level > 3'),
       wide.create_view('manual_events', 'events', 'seq', refresh => 'manual');

CREATE FOREIGN TABLE sessions (id int, ends timestamptz)
    SERVER wide OPTIONS (partition_key 'id', ttl_column 'ends');
INSERT INTO sessions SELECT i, now() + i * interval '1 day' - interval '12 hours' FROM generate_series(1, 20) i;

CREATE FOREIGN TABLE hits (page text, n wide.counter) SERVER wide OPTIONS (partition_key 'page');
SELECT wide.increment('hits', '{"page": "home"}', 'n', 40);

CREATE TABLE users (id int PRIMARY KEY, name text);
CREATE TABLE orders (id int PRIMARY KEY, buyer int NOT NULL REFERENCES users);
INSERT INTO users SELECT i, 'user ' || i FROM generate_series(1, 5) i;
INSERT INTO orders SELECT i, 1 + i % 5 FROM generate_series(1, 50) i;
SELECT wide.denormalize('purchases', 'SELECT o.buyer, o.id, u.name FROM orders o JOIN users u ON u.id = o.buyer',
                        'buyer', 'id');

SELECT wide.cql($$
    CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
    CREATE TABLE shop.carts (id int, at timeuuid, owner text STATIC, item text, tags set<text>,
                             notes list<text>, prices map<text, int>, PRIMARY KEY (id, at))
        WITH CLUSTERING ORDER BY (at DESC);
    CREATE INDEX ON shop.carts (item);
    CREATE TABLE shop.stock (item text PRIMARY KEY, n counter);
    CREATE TABLE shop.people (id int PRIMARY KEY, email text);
    CREATE MATERIALIZED VIEW shop.people_by_email AS SELECT * FROM shop.people
        WHERE email IS NOT NULL AND id IS NOT NULL PRIMARY KEY (email, id);
    INSERT INTO shop.carts (id, at, owner, item, tags, notes, prices)
        VALUES (1, 50554d6e-29bb-11e5-b345-feff819cdc9f, 'ann', 'tea', {'b', 'a'}, ['x', 'y'], {'eur': 4});
    INSERT INTO shop.people (id, email) VALUES (1, 'ann@example.com') USING TIMESTAMP 1000000000000000;
    UPDATE shop.stock SET n = n + 7 WHERE item = 'tea'$$);

SELECT wide.flush(name) FROM wide.tables;

DELETE FROM events WHERE device = 3;
UPDATE events SET kind = 'changed', level = 4 WHERE device = 4;
UPDATE events SET seq = -seq, label = 'moved' WHERE device = 5;
SELECT wide.put('events', '{"device": 100, "seq": 1, "kind": "lasting"}', ttl => '0');
SELECT wide.put('events', '{"device": 1, "seq": 1, "kind": "brief"}', ttl => '1 day');
SELECT wide.put('events', '{"device": 100, "seq": 2, "kind": "dated"}', writetime => '2001-01-01');
DELETE FROM sessions WHERE id = 20;
SELECT wide.increment('hits', '{"page": "home"}', 'n', 2);
UPDATE users SET name = 'renamed' WHERE id = 2;
SELECT wide.cql($$
    INSERT INTO shop.carts (id, at, item) VALUES (2, 50554d6e-29bb-11e5-b345-feff819cdc9f, 'jam') USING TTL 86400;
    INSERT INTO shop.people (id, email) VALUES (2, 'bob@example.com');
    UPDATE shop.stock SET n = n - 2 WHERE item = 'tea'$$);

BEGIN;
DELETE FROM events WHERE device = 6;
ROLLBACK;

CREATE ROLE reader;
GRANT SELECT ON hits TO reader;
