-- Orders: one fact that is asked for in three ways, and so is stored in three ways.
\ir scale.psql
CREATE SCHEMA orders;
SET search_path = orders;

CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, country text NOT NULL);
CREATE TABLE orders (id bigint PRIMARY KEY, customer_id int NOT NULL, placed date NOT NULL,
                     total numeric(10, 2) NOT NULL);

-- Nearly half of the customers are in one country, and a few order far more than the rest.
INSERT INTO customers
SELECT n, 'customer ' || n,
       (ARRAY['US', 'DE', 'GB', 'FR', 'JP', 'BR', 'IN', 'CA', 'AU', 'MX', 'NL', 'SE'])
           [1 + floor(12 * random() ^ 3)]
FROM generate_series(1, 200 * :scale) n;
INSERT INTO orders
SELECT n, 1 + floor(200 * :scale * random() ^ 2), date '2024-01-01' + n * 365 / (3000 * :scale),
       5 + 500 * random() ^ 3
FROM generate_series(1, 3000 * :scale) n;

ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers ON DELETE CASCADE;
CREATE INDEX ON orders (customer_id, placed DESC) INCLUDE (id, total);
CREATE INDEX ON orders (placed);
VACUUM ANALYZE customers, orders;

CREATE TABLE pages (name text, query text);
INSERT INTO pages VALUES
('orders_by_id', $$
    SELECT o.id, o.placed, o.total, c.name FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE o.id = 1234 $$),
('orders_by_customer', $$
    SELECT o.id, o.placed, o.total, c.name FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE o.customer_id = 7 ORDER BY o.placed DESC $$),
('orders_by_date', $$
    SELECT o.id, o.total, c.name FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE o.placed = '2024-06-01' $$);

-- The key that comes to mind for the second is (customer_id, placed). It would merge the orders
-- that a customer places on one day, so it is refused.
\set ON_ERROR_STOP off
\set VERBOSITY terse
SELECT wide.denormalize('merged', 'SELECT * FROM orders', 'customer_id', 'placed DESC');
\set VERBOSITY default
\set ON_ERROR_STOP on

-- The advice adds a tiebreaker, and says why.
CREATE TABLE advice AS SELECT p.*, a.* FROM pages p, wide.advise(p.query, p.name) a;
SELECT name, partition_key, clustering_key FROM advice;
SELECT unnest(notes) AS note FROM advice WHERE name = 'orders_by_customer';
SELECT ddl FROM advice \gexec

-- By id, two index lookups are as cheap as a read can be, and the normalized side wins. By customer
-- it draws or wins, because a covering index is itself a copy in the order of the query. Only by
-- date is the copy worth its price: there each order needs another customer, which no index holds.
-- The warning is about the second: its ORDER BY leaves a day's orders tied, and each design breaks
-- the tie in its own way.
SELECT name AS page, :figures FROM advice, wide.compare(query, rewritten, timing => :timing);

-- A customer is renamed. One row changes in the normalized design, and in each copy one for
-- every order that the customer ever placed.
BEGIN;
UPDATE customers SET name = 'Ada Lovelace' WHERE id = 7;
SELECT name, count(*) AS orders FROM orders_by_customer WHERE customer_id = 7 GROUP BY name;
SELECT name FROM orders_by_id WHERE id = (SELECT min(id) FROM orders WHERE customer_id = 7);
COMMIT;

SELECT count(*) AS faults FROM advice, wide.verify(name::regclass);

-- What about orders by country? There are few countries, and one has nearly half of the orders.
SELECT ddl, array_to_string(notes, E'\n') AS notes FROM wide.advise($$
    SELECT o.id, o.total FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE c.country = $1 $$, 'orders_by_country') \gset
\echo :notes
:ddl

-- On six nodes, one would do most of the work. Customers spread evenly.
SELECT node, partitions, rows, bar FROM wide.distribution('orders_by_country');
SELECT node, partitions, rows, bar FROM wide.distribution('orders_by_customer');
