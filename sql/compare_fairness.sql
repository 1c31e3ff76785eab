-- What makes a comparison unfair is said.
CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL);
INSERT INTO orders SELECT n, n % 10 FROM generate_series(1, 100) n;
CREATE FUNCTION same(a text, b text) RETURNS boolean
    RETURN (SELECT bool_and(same_rows) FROM wide.compare(a, b, timing => false));

-- Orders matter only if both queries ask for one.
SELECT same('SELECT id FROM orders ORDER BY id', 'SELECT id FROM orders ORDER BY id DESC');
SELECT same('SELECT id FROM orders ORDER BY id', 'SELECT id FROM orders ORDER BY -id DESC');
SELECT same('SELECT id FROM orders', 'SELECT id FROM orders ORDER BY id DESC');

-- A manual copy is stale even if the rows that were asked for agree.
SELECT wide.denormalize('by_customer', 'SELECT customer, id FROM orders', 'customer', 'id', 'manual');
\set both '''SELECT id FROM orders WHERE customer = 1'', ''SELECT id FROM by_customer WHERE customer = 1'''
SELECT same(:both);
UPDATE orders SET customer = 3 WHERE id = 2;
SELECT same(:both);
SELECT wide.refresh_view('by_customer');
SELECT same(:both);

-- So is one that could no longer be refreshed.
ALTER TABLE orders DROP CONSTRAINT orders_pkey;
INSERT INTO orders VALUES (5, 5);
SELECT same(:both);

-- Noise. The sleeps outlast any hiccup that half of the runs could have.
\set VERBOSITY terse
SELECT count(*) FROM wide.compare('SELECT pg_sleep(0.001)', 'SELECT pg_sleep(0.001)', 60);
SELECT count(*) FROM wide.compare('SELECT pg_sleep(0.03)', 'SELECT 1', 9);
