-- What scripts/save-format stores: every kind of key field, vector and record.
-- Its types are built in, because a store's label names them by OID, and only a last
-- column is dropped, because the stores are opened under the tables of the dump.
SET timezone = 'UTC';

CREATE FOREIGN TABLE keys (
    b bool, i2 int2, i4 int4, i8 int8, f4 float4, f8 float8, n numeric, t text COLLATE "C", bytes bytea, u uuid,
    d date, tm time, ts timestamp, tz timestamptz, address inet, v int
) SERVER wide OPTIONS (partition_key 't, n, bytes, address, u, b',
                       clustering_key 'i2, i4 DESC, i8, f4, f8 DESC, d, tm, ts, tz DESC');
INSERT INTO keys
SELECT i % 2 = 0, i - 20, i * -7, i * 1e12, i / 3.0, i / -7.0, (i % 4 * 1.5 - 2)::numeric(5, 2), 'é' || i % 4,
       decode('00ff0' || i % 4, 'hex'), md5((i % 4)::text)::uuid, date '1999-12-01' + i,
       time '01:02' + i * interval '1 s', timestamp '1960-01-01' + i * interval '1 year', to_timestamp(i * 1e7),
       (ARRAY['10.0.0.0/8', '::1'])[1 + i % 2]::inet, i
FROM generate_series(1, 40) i;

CREATE FOREIGN TABLE events (
    device int, seq int, kind text, code text, celsius float8, noise float8, note text, tags int[],
    attrs jsonb, label text OPTIONS (static 'true'), gone text
) SERVER wide OPTIONS (partition_key 'device', clustering_key 'seq DESC', default_ttl '900 years');
INSERT INTO events
SELECT i % 5, i, 'kind ' || i % 3, to_hex(4096 + i), 20 + i % 17 / 10.0, sqrt(i),
       CASE WHEN i % 4 > 0 THEN repeat('note ', i % 9) || i END, ARRAY[i, NULL], jsonb_build_object('i', i),
       'device ' || i % 5, 'x'
FROM generate_series(1, 200) i;
ALTER FOREIGN TABLE events DROP COLUMN gone;
SELECT wide.create_view('events_by_kind', 'events', 'kind', columns => '{note}');
SELECT wide.put('events', '{"device": 1, "seq": 1, "note": "brief"}', ttl => '800 years');
SELECT wide.put('events', '{"device": 9, "seq": 1, "kind": "dated"}', ttl => '0', writetime => '2001-01-01');
SELECT wide.compact('events'), wide.compact('keys');

-- A newer run with tombstones, and then a log with a lock and a row that moved.
DELETE FROM events WHERE device = 2 AND seq > 100;
SELECT wide.flush('events');
UPDATE events SET seq = -seq, note = E'tab\t, quote \', line\n' WHERE device = 3 AND seq < 20;

-- Enough text for a symbol table, and enough blocks for two levels of index.  The dump leaves it out.
CREATE FOREIGN TABLE prose (p text, c int, body text) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO prose
SELECT repeat('p', 60) || i % 3, i,
       (SELECT string_agg(left(md5((hashint4(i * 20 + k) % 30)::text), 12), ' ') FROM generate_series(1, 12) k)
FROM generate_series(1, 1800) i;
SELECT wide.compact('prose');
