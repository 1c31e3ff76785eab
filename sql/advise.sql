SET client_min_messages = warning;
SET timezone = 'UTC';
SET datestyle = 'ISO';
CREATE COLLATION words (locale = 'C.utf8');
CREATE TYPE state AS ENUM ('new', 'paid');
CREATE TABLE customers (id int PRIMARY KEY, email varchar(40) NOT NULL, name text NOT NULL,
                        country char(2) NOT NULL, profile jsonb);
CREATE UNIQUE INDEX ON customers (lower(email));
CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, placed date NOT NULL,
                     shipped timestamptz, total numeric, state state NOT NULL);
CREATE TABLE lines (order_id int, position int, sku text NOT NULL, PRIMARY KEY (order_id, position));
CREATE TABLE log (customer int, message text);
INSERT INTO customers
SELECT n, 'C' || n || '@x', 'c' || n, CASE WHEN n % 2 = 0 THEN 'US' ELSE chr(65 + n % 26) || chr(65 + n % 7) END
FROM generate_series(1, 200) n;
INSERT INTO orders
SELECT n, 1 + n % 199, date '2025-01-01' + n / 500, CASE WHEN n % 3 > 0 THEN timestamptz '2025-02-01' + n * interval '1 h' END,
       n, (ARRAY['new', 'paid'])[1 + n % 2]::state
FROM generate_series(1, 1000) n;
INSERT INTO lines SELECT n, p, 'sku' || (n + p) % 100 FROM generate_series(1, 1000) n, generate_series(1, n % 3) p;
INSERT INTO log VALUES (1, 'same'), (1, 'same');
ANALYZE customers, orders, lines;

-- Builds what is advised, runs both queries with the same arguments, and drops it again.
CREATE FUNCTION try(query text, arguments text = '')
RETURNS TABLE (key text, rows bigint, same boolean, notes text) LANGUAGE plpgsql AS $$
DECLARE
    advice record := wide.advise(query, 'advised');
BEGIN
    EXECUTE advice.ddl;
    EXECUTE 'PREPARE asked AS ' || query;
    EXECUTE 'PREPARE rewritten AS ' || advice.rewritten;
    EXECUTE 'CREATE TEMP TABLE a AS EXECUTE asked' || arguments;
    EXECUTE 'CREATE TEMP TABLE b AS EXECUTE rewritten' || arguments;
    key := concat_ws(', ', '(' || advice.partition_key || ')', advice.clustering_key);
    rows := (SELECT count(*) FROM a);
    same := ARRAY(SELECT to_jsonb(a) FROM a ORDER BY 1) = ARRAY(SELECT to_jsonb(b) FROM b ORDER BY 1);
    notes := (SELECT string_agg(split_part(note, ':', 1), ', ') FROM unnest(advice.notes[3:]) note);
    RETURN NEXT;
    DEALLOCATE asked;
    DEALLOCATE rewritten;
    DROP TABLE a, b;
    PERFORM wide.drop_view('advised');
END $$;

-- The whole of one advice.
\x on
\pset format unaligned
SELECT * FROM wide.advise($$
    SELECT o.id, o.total, c.name FROM orders o JOIN customers c ON c.id = o.customer
    WHERE o.customer = $1 AND o.placed >= $2 ORDER BY o.placed DESC LIMIT $3;
$$);
\x off
\pset format aligned

SELECT t.* FROM (VALUES
-- Keys that need no tiebreaker: a primary key, and a unique expression through a join.
($$ SELECT * FROM orders o WHERE 7 = id $$, ''),
($$ SELECT name FROM customers WHERE lower(email) = $1 $$, $$('c7@x')$$),
($$ SELECT position, sku, name FROM lines l, orders o, customers c
    WHERE o.id = l.order_id AND c.id = o.customer AND o.id = 5 ORDER BY position $$, ''),
-- Every way to write an equality, in WHERE or in ON, on varchar, char and an enum.
($$ SELECT id FROM orders WHERE customer IN ($1, $2) $$, '(1, 2)'),
($$ SELECT id FROM orders WHERE customer = ANY ($1) $$, $$('{1,2}')$$),
($$ SELECT id FROM orders WHERE (customer = 1 OR customer = 2) AND total > 500 $$, ''),
($$ SELECT id FROM orders WHERE (customer, placed) IN ((2, '2025-01-01'), (3, '2025-01-02')) $$, ''),
($$ SELECT id FROM orders WHERE (customer = 2 AND total > 500) OR (state = 'new' AND customer IN (3, 4)) $$, ''),
($$ SELECT o.id FROM orders o JOIN lines l ON l.order_id = o.id AND l.sku = $1 $$, $$('sku7')$$),
($$ SELECT id FROM customers WHERE email = $1 $$, $$('C7@x')$$),
($$ SELECT id FROM customers WHERE country = $1 $$, $$('US ')$$),
($$ SELECT id FROM orders WHERE state = 'paid' AND customer = 3 $$, ''),
($$ SELECT id FROM orders WHERE state = $1 $$, $$('paid')$$),
-- Ranges and order; a parameter keeps its cast.
($$ SELECT id FROM orders WHERE customer = 3 AND shipped > $1::date $$, $$('2025-02-10 23:00')$$),
($$ SELECT id FROM orders WHERE customer = 3 AND (placed, id) < ($1, $2) ORDER BY placed DESC, id DESC $$, $$('2025-01-02', 700)$$),
($$ SELECT id FROM orders WHERE customer = 3 AND shipped < now() ORDER BY placed $$, ''),
($$ SELECT id FROM customers WHERE country = 'BB' ORDER BY name COLLATE words LIMIT 1 $$, ''),
($$ SELECT id FROM customers WHERE country = 'BB' ORDER BY name COLLATE "C" LIMIT 1 $$, ''),
-- A key cannot be NULL, so no row may depend on that.
($$ SELECT id, shipped FROM orders WHERE customer = 3 ORDER BY shipped $$, ''),
($$ SELECT id FROM orders WHERE customer = 3 ORDER BY coalesce(shipped, 'infinity') $$, ''),
($$ SELECT id FROM orders WHERE customer = 3 ORDER BY total DESC NULLS LAST LIMIT 2 $$, ''),
($$ SELECT o.id, l.sku FROM orders o LEFT JOIN lines l ON l.order_id = o.id WHERE o.customer = 3 $$, ''),
($$ SELECT c.name, o.id AS o FROM orders o RIGHT JOIN customers c ON o.customer = c.id WHERE c.id = 200 $$, ''),
-- Grouping, windows and DISTINCT are done within the partition.
($$ SELECT placed, sum(total) FROM orders WHERE customer = 3 GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 $$, ''),
($$ SELECT c.name, count(*) FROM customers c JOIN orders o ON o.customer = c.id WHERE c.id = 3 GROUP BY c.id $$, ''),
($$ SELECT lower(email) FROM customers WHERE lower(email) = 'c7@x' GROUP BY email $$, ''),
($$ SELECT DISTINCT ON (placed) id, rank() OVER (ORDER BY total) FROM orders WHERE customer = 3 ORDER BY placed, id $$, ''),
-- Columns of one name, USING, and text that needs quoting.
($q$ SELECT o.id AS "Order", c.id + o.id AS sum, '$$' AS dollars
    FROM orders o JOIN customers c ON c.id = o.customer AND c.name <> o.id || '$$' WHERE c.name = 'c3' $q$, ''),
($$ SELECT id, name, total FROM orders JOIN customers USING (id) WHERE id = 3 $$, ''),
-- What has no key is still served, by a manual view. So is what is no plain join, by one that follows.
($$ SELECT message FROM log WHERE customer = 1 $$, ''),
($$ SELECT id, (SELECT count(*) FROM lines WHERE order_id = o.id) AS n FROM orders o WHERE customer = 3 $$, ''),
($$ SELECT id FROM customers, unnest(string_to_array(email, '@')) part WHERE part = 'C7' $$, ''),
($$ WITH t AS (SELECT customer, sum(total) FROM orders GROUP BY 1) SELECT sum FROM t WHERE customer = 3 $$, '')
) q (query, arguments), try(query, arguments) t;

-- A manual view's note gives the cause.
CREATE VIEW open_orders AS SELECT * FROM orders WHERE shipped IS NULL LIMIT 100;
SELECT note FROM unnest(ARRAY['log', 'open_orders']) t, wide.advise(format('SELECT FROM %s WHERE customer = 1', t)),
                 unnest(notes) note
WHERE note LIKE 'manual:%';

-- What cannot be served gets a reason.
\set SHOW_CONTEXT never
SELECT wide.advise('SELECT * FROM orders');
\echo :LAST_ERROR_SQLSTATE
SELECT wide.advise('SELECT * FROM orders WHERE customer = 1 OR id = 2');
SELECT wide.advise('SELECT * FROM orders WHERE shipped::date = $1');
SELECT wide.advise('SELECT * FROM customers WHERE profile = $1');
SELECT wide.advise('SELECT * FROM customers WHERE string_to_array(email, name) @> $1');
SELECT wide.advise('SELECT * FROM orders WHERE id IN (SELECT order_id FROM lines WHERE sku = $1 LIMIT 5)');
SELECT wide.advise('SELECT * FROM orders WHERE id IN (SELECT order_id FROM lines WHERE random() < 0.5)');
SELECT wide.advise('SELECT stddev(total) FROM orders');
SELECT wide.advise('SELECT * FROM orders o LEFT JOIN lines ON order_id = id AND sku = $2 WHERE id = $1');
SELECT wide.advise('SELECT id FROM orders WHERE id = 1 UNION SELECT 2');
SELECT wide.advise('SELECT 1');
SELECT wide.advise('DELETE FROM orders');
SELECT wide.advise('SELECT 1; SELECT 2');
SELECT wide.advise('WITH d AS (DELETE FROM orders RETURNING id) SELECT * FROM d WHERE id = 1');
SELECT wide.advise('SELECT * FROM orders WHERE custmer_id = 1');
SELECT wide.advise(NULL);

-- Hotspots: few values, one dominant value, and skew that only the joined table knows of.
SELECT unnest(notes[3:]) FROM wide.advise('SELECT id FROM orders WHERE placed = $1 ORDER BY id');
SELECT unnest(notes[3:]) FROM wide.advise('SELECT id FROM customers WHERE country = $1 ORDER BY id');
UPDATE orders SET customer = 1 WHERE id % 4 = 0;
ANALYZE orders;
SELECT unnest(notes[3:]) FROM wide.advise($$
    SELECT o.id FROM customers c JOIN orders o ON o.customer = c.id WHERE c.id = $1 ORDER BY o.id $$);

-- Width: counted before ANALYZE and from statistics after, with a bucket that fits the rate.
CREATE TABLE readings (sensor int, taken timestamptz, PRIMARY KEY (sensor, taken)) WITH (autovacuum_enabled = off);
INSERT INTO readings
SELECT s, timestamptz '2025-01-01' + n * interval '1 s' FROM generate_series(1, 40) s, generate_series(0, 100) n;
\set readings 'SELECT * FROM readings WHERE sensor = $1 ORDER BY taken'
SELECT partition_rows, partition_bytes, unnest(notes[3:]) FROM wide.advise(:'readings');
ANALYZE readings;
SELECT partition_rows, partition_bytes, unnest(notes[3:]) FROM wide.advise(:'readings');
SELECT * FROM try($$
    SELECT * FROM readings
    WHERE sensor = $1 AND wide.bucket(taken, '1 day') = ANY (wide.buckets($2, $3, '1 day')) ORDER BY taken
$$, $$(1, '2024-12-31', '2025-01-02')$$);
SELECT * FROM try($$
    SELECT id FROM orders WHERE customer = 3
    AND wide.bucket(placed::timestamp AT TIME ZONE 'UTC', '1 day') = ANY (wide.buckets($1, $2, '1 day')) ORDER BY placed
$$, $$('2024-12-31', '2025-01-02')$$);
CREATE TABLE ticks WITH (autovacuum_enabled = off) AS
SELECT 1 AS feed, timestamp '2025-01-01' + n * interval '100 ms' AS at FROM generate_series(0, 110000) n;
SELECT note FROM wide.advise('SELECT at FROM ticks WHERE feed = 1 AND at > $1'), unnest(notes) note
WHERE note LIKE 'wide partition:%';

-- The CQL makes the same table.
SELECT cql FROM wide.advise('SELECT id AS "Id", total AS token FROM orders WHERE customer = 1 ORDER BY placed DESC',
                            'public."By Customer"') \gset
SELECT count(*) FROM wide.cql(:'cql');
SELECT wide.describe('"By_Customer"') \g (format=unaligned tuples_only)
SELECT wide.advise('SELECT * FROM "By_Customer" WHERE token = 1');

-- Estimates tell of the data, so they need the right to read it.
CREATE ROLE regress_adviser;
SET ROLE regress_adviser;
SELECT wide.advise('SELECT id FROM orders WHERE customer = 1');
RESET ROLE;
DROP ROLE regress_adviser;
