SET client_min_messages = warning;
\pset format unaligned
\pset tuples_only
CREATE TABLE stores (id int PRIMARY KEY, city text);
CREATE TABLE customers (id int PRIMARY KEY, email text NOT NULL, name text NOT NULL, store int NOT NULL,
                        last_update timestamptz, stamp bigint, score int);
CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, placed date NOT NULL, shipped date, total numeric);
CREATE TABLE events (id int, customer int) PARTITION BY RANGE (id);
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (1000);
CREATE TABLE events_2 (customer int, id int);
ALTER TABLE events ATTACH PARTITION events_2 FOR VALUES FROM (1000) TO (3000);
INSERT INTO stores VALUES (0, 'Leeds'), (1, 'York');
INSERT INTO customers SELECT n, 'c' || n || '@x', 'c' || n, n % 2 FROM generate_series(1, 400) n;
INSERT INTO orders SELECT n, 1 + n % 100, date '2025-01-01' + n % 90, NULL, n FROM generate_series(1, 3000) n;
INSERT INTO events SELECT n, n % 100 FROM generate_series(1, 2000) n;
ANALYZE stores, customers, orders, events;

CREATE FUNCTION notes(query text, kind text = 'verdict') RETURNS SETOF text
    AS $$ SELECT note FROM wide.advise(query), unnest(notes) note WHERE starts_with(note, kind || ':') $$ LANGUAGE sql;

-- Every verdict comes first, and has a design with it.
SELECT notes[1], ddl IS NOT NULL AND rewritten IS NOT NULL FROM (VALUES
    ('SELECT * FROM orders WHERE id = $1'),
    ('SELECT * FROM orders o JOIN customers c ON c.id = o.customer WHERE o.id = $1'),
    ('SELECT * FROM stores WHERE city = $1'),
    ('SELECT * FROM customers WHERE store = $1'),
    ('SELECT * FROM orders WHERE customer = $1 ORDER BY placed DESC LIMIT 5'),
    ('SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer WHERE c.store = $1 ORDER BY placed LIMIT 5'),
    ('SELECT sum(total) FROM orders WHERE customer = $1'),
    ('SELECT name FROM customers c WHERE id = $1 AND EXISTS (SELECT FROM orders WHERE customer = c.id)')
) q (query), wide.advise(query);

-- Each index is one that the planner takes, with no sort; and then there is no more to do.
CREATE FUNCTION follow(query text) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    statement text := substring(notes(query) FROM '^verdict: index.*(CREATE INDEX.*)');
    plan text;
BEGIN
    EXECUTE statement;
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
    statement := concat_ws(' ', statement, plan !~ '"(Sort|Seq Scan|Filter)"', notes(query));
    RAISE SQLSTATE 'UNDO1';
EXCEPTION WHEN SQLSTATE 'UNDO1' THEN
    RETURN statement;
END $$;
SELECT follow(query) FROM (VALUES
    ($$SELECT * FROM customers WHERE lower(email) = 'c7@x'$$),
    ($$SELECT * FROM customers WHERE store = 1 ORDER BY name COLLATE "POSIX" LIMIT 5$$),
    ($$SELECT * FROM orders WHERE customer = 1 ORDER BY shipped DESC NULLS LAST, id$$),
    ($$SELECT * FROM orders WHERE customer = 1 AND placed > '2025-02-01'$$),
    ($$SELECT * FROM orders WHERE customer IN (1, 2)$$),
    ($$SELECT * FROM orders ORDER BY placed DESC LIMIT 5$$),
    ($$SELECT * FROM orders ORDER BY shipped DESC NULLS LAST, id FETCH FIRST 5 ROWS ONLY$$),
    ($$SELECT * FROM orders WHERE placed BETWEEN '2025-02-01' AND '2025-02-03'$$),
    ($$SELECT * FROM customers WHERE last_update > now() - interval '1 day'$$),
    ($$SELECT * FROM orders WHERE placed > '2025-03-28' ORDER BY placed DESC$$),
    ($$SELECT count(*) FROM orders WHERE total > 2990$$),
    ($$SELECT min(placed), max(placed) FROM orders WHERE customer = 1$$),
    ($$SELECT max(total) FROM orders$$),
    ($$SELECT * FROM events WHERE customer = 1$$)
) q (query);

-- A range comes before an order that cannot stop the read, may be of a type that no key holds, and may have its index.
SELECT notes(query) FROM (VALUES
    ('SELECT * FROM orders WHERE placed > $1 ORDER BY id'),
    ($$SELECT * FROM orders WHERE total * interval '1 s' > $1$$),
    ('SELECT * FROM orders WHERE id BETWEEN $1 AND $2'),
    ('SELECT * FROM orders WHERE total > $1 AND id > $2'),
    ('SELECT * FROM orders ORDER BY id DESC LIMIT $1')
) q (query);

-- An index serves backwards, but not in part, nor without its predicate; and each partition needs one.
CREATE INDEX by_date ON orders (customer, placed, id);
CREATE INDEX unshipped ON orders (placed) WHERE shipped IS NULL;
CREATE INDEX ON events_1 (customer);
SELECT notes('SELECT * FROM orders WHERE customer = 1 ORDER BY placed DESC, id DESC');
SELECT notes('SELECT * FROM orders WHERE customer = 1 ORDER BY placed DESC, id');
SELECT notes('SELECT * FROM orders WHERE placed = $1 AND shipped IS NULL');
SELECT notes('SELECT * FROM orders WHERE placed = $1');
SELECT notes('SELECT * FROM events WHERE customer = 1');
CREATE INDEX ON events_2 (customer);
SELECT notes('SELECT * FROM events WHERE customer = 1');
DROP INDEX by_date;

-- Where indexes leave a few rows, nothing gains on them: unless a LIMIT can stop the read, or some reads take many.
CREATE TABLE lines (id int PRIMARY KEY, order_id int NOT NULL, store int NOT NULL);
INSERT INTO lines SELECT n, 1 + n % 1000, n % 2 FROM generate_series(1, 3000) n;
CREATE INDEX ON lines (order_id);
CREATE VIEW few AS SELECT notes(query) FROM (VALUES
    ('SELECT * FROM lines WHERE order_id = $1 ORDER BY store'),
    ('SELECT * FROM lines WHERE order_id = $1 ORDER BY store LIMIT 1'),
    ('SELECT sum(store) FROM lines WHERE order_id = $1'),
    ('SELECT l.id, total FROM lines l JOIN orders o ON o.id = order_id WHERE order_id = $1')
) q (query);
ANALYZE lines;
TABLE few;
UPDATE lines SET order_id = 1 WHERE id <= 300;
ANALYZE lines;
TABLE few;

-- The price, and the indexes that upkeep needs. A self-join is written from both of its sides.
\set by_store 'SELECT o.id, c.name FROM orders o JOIN customers c ON c.id = o.customer WHERE c.store = 1'
SELECT notes(:'by_store', 'cost'), notes(:'by_store', 'index');
SELECT notes('SELECT c.name, count(*) FROM orders o JOIN customers c ON c.id = o.customer
              WHERE placed = $1 GROUP BY c.id ORDER BY 2 DESC LIMIT 3', 'cost');
SELECT notes('SELECT id FROM customers c WHERE store = 1 AND EXISTS (SELECT FROM orders WHERE customer = c.id)', 'cost');
SELECT notes('SELECT id FROM events WHERE customer = 1', 'cost');

CREATE TABLE loans AS SELECT id, id % 20 AS customer, id % 7 AS film FROM generate_series(1, 200) id;
ALTER TABLE loans ADD PRIMARY KEY (id);
ANALYZE loans;
\set pairs 'SELECT b.film FROM loans a JOIN loans b ON b.customer = a.customer WHERE a.film = 1'
SELECT notes(:'pairs', 'cost');
SELECT ddl, rewritten FROM wide.advise(:'pairs', 'pairs') \gset
:ddl
SELECT extra_writes FROM wide.compare(:'pairs', :'rewritten', timing => false);
SELECT extra_writes FROM wide.compare_writes('INSERT INTO loans VALUES (0, 1, 1)', 'pairs', 1);

-- Contention: none for quiet columns; then by name, by trigger, and by the table's updates.
SELECT count(*) FROM notes(:'by_store', 'contention');
SELECT notes(replace(:'by_store', 'c.name', 'c.*'), 'contention');
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.name = 'x' THEN NEW.Stamp := 1; END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER stamping BEFORE UPDATE ON customers FOR EACH ROW EXECUTE FUNCTION stamp();
SELECT notes(replace(:'by_store', 'c.name', 'c.name, c.stamp'), 'contention');
DROP TRIGGER stamping ON customers;
ALTER TABLE customers DROP last_update;
UPDATE customers SET score = 1;
SELECT notes(replace(:'by_store', 'c.name', 'c.score'), 'contention');
