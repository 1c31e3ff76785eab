-- A program written against 1.0.0, which calls each of its functions on tables. It leaves no change behind.
BEGIN;
DO $$
BEGIN
    INSERT INTO events (device, seq, kind, label) VALUES (200, 1, 'new', 'two hundred');
    UPDATE events SET level = 9 WHERE device = 7;
    DELETE FROM events WHERE device = 8;
    ASSERT (SELECT label FROM events_by_kind WHERE kind = 'new') = 'two hundred';
    ASSERT (SELECT count(*) FROM high_events WHERE level = 9) = 200;

    ASSERT NOT wide.put('events', '{"device": 200, "seq": 1}', if_not_exists => true);
    ASSERT wide.put('events', '{"device": 200, "seq": 2}', '1 hour', '2020-01-01', false, true);
    ASSERT (SELECT wide.ttl(e) <= '1 hour' AND wide.writetime(e) = '2020-01-01'
            FROM events e WHERE device = 200 AND seq = 2);
    ASSERT wide.batch(ARRAY['DELETE FROM sessions WHERE id = 1', 'DELETE FROM sessions WHERE id = 99']) = 1;
    ASSERT wide.increment('hits', '{"page": "home"}', 'n') = 43;
    ASSERT wide.apply_ttl('events', '1 day', 'device = 9', overwrite => true) = 200;

    INSERT INTO orders VALUES (51, 2);
    ASSERT (SELECT name FROM purchases WHERE buyer = 2 AND id = 51) = 'renamed';

    PERFORM wide.cql('UPDATE shop.stock SET n = n + ? WHERE item = ?', '[5, "tea"]');
    ASSERT (SELECT n FROM shop.stock WHERE item = 'tea') = 10;
    PERFORM wide.cql($cql$
        UPDATE shop.carts SET tags = tags + {'c'}, notes = notes + ['z'], prices['usd'] = 5
            WHERE id = 1 AND at = 50554d6e-29bb-11e5-b345-feff819cdc9f;
        CREATE TABLE shop.more (k int PRIMARY KEY, v text);
        CREATE INDEX ON shop.more (v);
        INSERT INTO shop.more (k, v) VALUES (1, 'one') IF NOT EXISTS$cql$);
    ASSERT (SELECT r::jsonb FROM wide.cql('SELECT tags, notes, prices FROM shop.carts WHERE id = 1') r)
        = '{"tags": ["a", "b", "c"], "notes": ["x", "y", "z"], "prices": {"eur": 4, "usd": 5}}';
    ASSERT (SELECT (r->>'eur')::int8 < (r->>'usd')::int8 AND r->>'a' = r->>'eur' AND r->>'b' = r->>'eur'
            FROM wide.cql($cql$SELECT writetime(prices['eur']) AS eur, writetime(prices['usd']) AS usd,
                writetime(tags['a']) AS a, writetime(tags['b']) AS b FROM shop.carts WHERE id = 1$cql$) r);
    ASSERT (SELECT r->>'k' FROM wide.cql($cql$SELECT k FROM shop.more WHERE v = 'one'$cql$) r) = '1';
    ASSERT wide.describe('shop.stock') ~ 'n counter';

    ALTER FOREIGN TABLE events ADD COLUMN added int NOT NULL DEFAULT 5;
    ASSERT (SELECT added FROM events_by_kind WHERE kind = 'new') = 5;
    PERFORM wide.create_view('by_level', 'events', 'level'), wide.refresh_view('manual_events');
    ASSERT (SELECT count(*) FROM by_level WHERE level = 9) = 200;
    PERFORM wide.drop_view('by_level');
    PERFORM wide.denormalize('names', 'SELECT name, id FROM users', 'name', 'id');
    ASSERT (SELECT id FROM names WHERE name = 'renamed') = 2;
    ASSERT (wide.advise('SELECT * FROM orders WHERE buyer = $1')).partition_key = 'buyer';
    ASSERT (SELECT bool_and(same_rows) FROM wide.compare('SELECT id FROM orders WHERE buyer = 2',
                                                         'SELECT id FROM purchases WHERE buyer = 2', 1));

    PERFORM wide.using_ttl('1 hour');
    CREATE FOREIGN TABLE fresh (k int) SERVER wide OPTIONS (partition_key 'k');
    INSERT INTO fresh VALUES (1);
    ASSERT (SELECT sum(rows) FROM wide.partitions('fresh')) = 1;
    ASSERT (SELECT sum(rows) FROM wide.distribution('fresh')) = 1;
    ASSERT (SELECT sum(records) FROM wide.runs('fresh')) = 1 AND wide.size('fresh') > 0;
    ASSERT (SELECT shared_bytes FROM wide.stats) > 0;
    PERFORM FROM wide.progress;

    ASSERT NOT EXISTS (SELECT FROM wide.tables, wide.verify(name) WHERE name <> 'manual_events'::regclass);
    TRUNCATE events;
    ASSERT NOT EXISTS (SELECT FROM events_by_kind);
END
$$;
ROLLBACK;
