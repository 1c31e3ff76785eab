-- wide.convert() gives a wide table a new key.
\set SHOW_CONTEXT never
CREATE ROLE regress_reader;
CREATE FOREIGN TABLE events (device int, gone int, seq numeric, kind text COLLATE "C", at int NOT NULL, note text)
    SERVER wide OPTIONS (partition_key 'device', clustering_key 'seq DESC', on_conflict 'error');
INSERT INTO events SELECT n % 2, 0, n + 0.50, 'k' || n % 3, n, 'note ' || n FROM generate_series(1, 4) n;
SELECT wide.put('events', '{"device": 7, "seq": 1, "kind": "k1", "at": 7, "note": "old"}', writetime => '2020-01-01 00:00Z');
SELECT wide.put('events', '{"device": 8, "seq": 1, "kind": "k1", "at": 8}', ttl => '1 day');
SELECT wide.put('events', '{"device": 1, "seq": 1.50, "note": "brief"}', ttl => '1 hour');
ALTER FOREIGN TABLE events DROP gone, ADD level int DEFAULT 3;
SELECT wide.create_view('by_note', 'events', 'upper(note) AS loud', 'at DESC', columns => '{level}', filter => 'at < 100',
                        is_unique => true);
SELECT wide.create_view('by_level', 'events', 'level', refresh => 'manual');
GRANT SELECT ON events, by_note TO regress_reader;
COMMENT ON FOREIGN TABLE by_note IS 'loud notes';
ALTER TABLE events_store SET (autovacuum_enabled = false);

CALL wide.convert('events', 'kind', 'at');
SELECT name, partition_key, clustering_key, store, reloptions FROM wide.tables JOIN pg_class ON oid = store WHERE name = 'events'::regclass;
SELECT name, partition_key, clustering_key, columns, filter, refresh, is_unique, obj_description(name),
       has_table_privilege('regress_reader', name, 'SELECT') AS granted
FROM wide.views ORDER BY name::text;
SELECT has_table_privilege('regress_reader', 'events_store', 'SELECT');
SELECT wide.verify(name) FROM wide.views UNION ALL SELECT wide.verify('events');

-- Cells keep their times.
SELECT *, wide.writetime(e, 'note') = '2020-01-01 00:00Z' AS dated FROM events e WHERE kind = 'k1';
SET wide.clock_offset = '2 hours';
SELECT device, note FROM events WHERE kind = 'k1';
SET wide.clock_offset = '2 days';
SELECT device, note FROM events WHERE kind = 'k1';
RESET wide.clock_offset;

-- The old key stays unique and never NULL, and the guard stays as it was.
INSERT INTO events VALUES (7, 1, 'k9', 9);
INSERT INTO events VALUES (NULL, 1, 'k9', 9);
INSERT INTO events VALUES (9, 1, 'k9', 7, 'OLD');
SELECT kind FROM events WHERE device = 7;
SELECT kind FROM events WHERE at = 7;
ALTER FOREIGN TABLE events OPTIONS (SET partition_key 'device');

-- Statics fit while the partition key stays. A row that lived only by a value that enters the key goes on.
CREATE FOREIGN TABLE rooms (room int, id int, sent int, topic text OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'room', clustering_key 'id');
INSERT INTO rooms VALUES (1, 1, 20, 'one'), (1, 2, 10, 'one'), (2, 1, 5, 'two');
DELETE FROM rooms WHERE room = 2 AND id = 1;
SELECT wide.cql('UPDATE rooms SET sent = 30 WHERE room = 1 AND id = 3');
CALL wide.convert('rooms', 'room', 'sent DESC, id');
INSERT INTO rooms (room, id, sent) VALUES (2, 2, 6);
SELECT * FROM rooms WHERE room IN (1, 2) ORDER BY room, sent DESC;

DROP OWNED BY regress_reader;
DROP ROLE regress_reader;
