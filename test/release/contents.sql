-- What every later release must read as 1.0.0 did.
SELECT e.*, wide.writetime(e), wide.writetime(e, 'kind') FROM events e ORDER BY device, seq;
SELECT * FROM events_by_kind ORDER BY device, seq;
SELECT device, seq FROM events WHERE kind = 'changed' ORDER BY seq;
SELECT * FROM high_events ORDER BY device, seq;
SELECT * FROM manual_events ORDER BY seq;
SELECT * FROM sessions ORDER BY id;
SELECT * FROM hits ORDER BY page;
SELECT * FROM purchases ORDER BY id;
SELECT name, base, partition_key, clustering_key, filter, refresh, state FROM wide.views ORDER BY name::text;
SELECT name, partition_key, clustering_key, store, default_ttl FROM wide.tables ORDER BY name::text;
SELECT wide.cql($$
    SELECT * FROM shop.carts;
    SELECT id FROM shop.carts WHERE item = 'tea';
    SELECT * FROM shop.stock;
    SELECT id, writetime(email) FROM shop.people;
    SELECT * FROM shop.people_by_email WHERE email = 'bob@example.com'$$);
SELECT 'fault', wide.verify(name) FROM wide.tables WHERE name <> 'manual_events'::regclass;

SET wide.clock_offset = '2 days';
SELECT kind FROM events WHERE device = 1 AND seq = 1;
SELECT count(*) FROM sessions;
SELECT count(*) FROM shop.carts;
SET wide.clock_offset = '31 days';
SELECT device, seq FROM events_by_kind;
RESET wide.clock_offset;
