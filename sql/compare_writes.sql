SET client_min_messages = warning;
CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, visits int);
CREATE TABLE orders (id serial PRIMARY KEY, customer int NOT NULL, number int GENERATED ALWAYS AS IDENTITY);
INSERT INTO customers SELECT n, 'c' || n FROM generate_series(1, 10) n;
INSERT INTO orders (customer) SELECT 1 + n % 10 FROM generate_series(1, 70) n;
SELECT wide.denormalize('by_customer', $$
    SELECT o.customer, o.id, c.name FROM orders o JOIN customers c ON c.id = o.customer
$$, 'customer', 'id');
CREATE VIEW dependent AS TABLE by_customer;
CREATE FOREIGN TABLE users (id int, email text) SERVER wide OPTIONS (partition_key 'id');
SELECT wide.create_view('by_email', 'users', 'email');

CREATE VIEW everything AS
SELECT (SELECT array_agg(t ORDER BY id) FROM customers t)::text AS customers,
       (SELECT array_agg(t ORDER BY id) FROM orders t)::text AS orders,
       (SELECT array_agg(t ORDER BY id) FROM dependent t)::text AS copy,
       (SELECT count(*) FROM users) AS users,
       (SELECT array_agg(last_value) FROM pg_sequences) AS sequences,
       (SELECT count(*) FROM pg_trigger WHERE tgenabled <> 'D') AS triggers;
CREATE TABLE before AS TABLE everything;

-- Each run is undone, so a fixed key can be inserted again and again.
SELECT left(statement, 30), design, rows, extra_writes, median_ms > 0 AND buffers > 0 AND wal_bytes > 0 AS measured
FROM (VALUES ($$INSERT INTO orders VALUES (100, 1)$$, 'by_customer'::regclass),
             ($$INSERT INTO orders (customer) VALUES (1), (2) RETURNING id;$$, 'by_customer'),
             ($$UPDATE customers SET name = 'x' WHERE id = 1$$, 'by_customer'),
             ($$UPDATE customers SET visits = 1$$, 'by_customer'),
             ($$WITH gone AS (DELETE FROM orders WHERE id <= 3) SELECT 1$$, 'by_customer'),
             ($$INSERT INTO users VALUES (1, 'a@b')$$, 'by_email')) s (statement, copy),
     wide.compare_writes(statement, copy, 5);

-- Only the second side keeps the copy up.
SELECT max(wal_bytes) FILTER (WHERE design = 'query-first') > max(wal_bytes) FILTER (WHERE design = 'normalized')
FROM wide.compare_writes($$UPDATE customers SET name = 'x' WHERE id = 1$$, 'by_customer', 9);

-- Nothing is left, after a failure either, and the strong locks are gone before the commit.
\set VERBOSITY terse
SELECT wide.compare_writes('INSERT INTO orders (customer) VALUES (NULL)', 'by_customer');
BEGIN;
SELECT count(*) FROM wide.compare_writes('INSERT INTO orders (customer) VALUES (1)', 'by_customer', 1);
SELECT mode FROM pg_locks WHERE pid = pg_backend_pid() AND relation IN ('orders'::regclass, 'by_customer'::regclass);
SHOW client_min_messages;
COMMIT;
TABLE everything EXCEPT TABLE before;
INSERT INTO orders (customer) VALUES (1) RETURNING id, number;
SELECT count(*) FROM by_customer WHERE customer = 1 AND id = 71;
SELECT wide.verify('by_customer');

SELECT wide.compare_writes('COMMIT', 'by_customer');
SELECT wide.compare_writes('DELETE FROM orders; DELETE FROM customers', 'by_customer');
SELECT wide.compare_writes('DELETE FROM orders WHERE id = $1', 'by_customer');
SELECT wide.compare_writes('DELETE FROM orders', 'by_customer', 0);
SELECT wide.compare_writes('DELETE FROM orders', 'orders');
SELECT wide.compare_writes('DELETE FROM orders', 0);
CREATE ROLE regress_clerk;
GRANT ALL ON orders, by_customer TO regress_clerk;
SET ROLE regress_clerk;
SELECT wide.compare_writes('DELETE FROM orders', 'by_customer');
RESET ROLE;
DROP OWNED BY regress_clerk;
DROP ROLE regress_clerk;
