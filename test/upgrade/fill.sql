-- Before the upgrade: rows in runs and in the log, with tombstones, expiries, a view and a feed.
CREATE EXTENSION wide_fdw;

CREATE FOREIGN TABLE events (device int, seq int, kind text COLLATE "C", note text)
    SERVER wide OPTIONS (partition_key 'device', clustering_key 'seq DESC', default_ttl '30 days');

INSERT INTO events SELECT n % 50, n, 'kind ' || n % 7, md5(n::text) FROM generate_series(1, 20000) n;
SELECT wide.create_view('events_by_kind', 'events', 'kind');
SELECT wide.flush('events');
SELECT wide.create_feed('changed', 'events');

DELETE FROM events WHERE device = 3;
UPDATE events SET kind = 'changed' WHERE device = 4;
SELECT wide.put('events', '{"device": 100, "seq": 1, "kind": "lasting"}', ttl => '0');
SELECT wide.put('events', '{"device": 100, "seq": 2, "kind": "brief"}', ttl => '1 day');

-- Its value is in the catalog, and in none of the rows.
ALTER FOREIGN TABLE events ADD COLUMN origin text NOT NULL DEFAULT 'old';

CREATE TABLE reader AS SELECT max(cursor) AS cursor FROM wide.changes('changed');
