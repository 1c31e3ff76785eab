SET client_min_messages = warning;
CREATE TABLE customers (id int PRIMARY KEY, country text NOT NULL);
CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL);
INSERT INTO customers SELECT n, CASE WHEN n <= 40 THEN 'US' ELSE 'C' || n % 5 END FROM generate_series(1, 50) n;
INSERT INTO orders SELECT n, 1 + n % 50 FROM generate_series(1, 1000) n;
SELECT wide.denormalize('by_country', $$
    SELECT c.country, o.id, o.customer FROM orders o JOIN customers c ON c.id = o.customer
$$, 'country', 'id');

\set normalized 'SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer WHERE country = ''C1'''
\set query_first 'SELECT id FROM by_country WHERE country = ''C1'' ORDER BY id DESC;'

SELECT design, rows, same_rows, median_ms, buffers, tables, extra_writes, planning_ms
FROM wide.compare(:'normalized', :'query_first', timing => false);
SELECT design, median_ms > 0 AS timed, planning_ms > 0 AS planned, buffers >= 0 AS counted,
       bytes = CASE tables WHEN 1 THEN wide.size('by_country')
                           ELSE pg_total_relation_size('orders') + pg_total_relation_size('customers') END AS sized
FROM wide.compare(:'normalized', :'query_first', 3);

-- Rows are the same if they read the same, each as often, in any order.
SELECT a, b, bool_and(same_rows) AS same
FROM (VALUES ('VALUES (1), (2)', 'VALUES (2::bigint), (1)'),
             ('VALUES (1), (1), (2)', 'VALUES (1), (2), (2)'),
             ('VALUES (1)', 'VALUES (1), (1)'),
             ('SELECT NULL', $$SELECT ''$$),
             ($$SELECT 'ab', 'c'$$, $$SELECT 'a', 'bc'$$),
             ($$SELECT '{}'::json$$, $$SELECT '{}'::json$$),
             ('SELECT 1 WHERE false', 'SELECT 2 WHERE false')) q (a, b),
     wide.compare(a, b, timing => false)
GROUP BY a, b ORDER BY a COLLATE "C";

-- Neither side can write, even through a function; the caller still can.
CREATE FUNCTION purge() RETURNS void LANGUAGE sql AS 'DELETE FROM orders';
\set VERBOSITY terse
SELECT wide.compare('DELETE FROM orders', 'SELECT 1');
SELECT wide.compare('SELECT 1', 'SELECT 1; DELETE FROM orders');
SELECT wide.compare('SELECT 1', 'SELECT * INTO stolen FROM orders');
SELECT wide.compare('SELECT purge()', 'SELECT 1');
SELECT wide.compare('SELECT 1', 'SELECT id FROM orders WHERE id = $1');
SELECT wide.compare('SELECT 1', 'SELECT 1', 0);
BEGIN;
SELECT count(*) FROM wide.compare('SELECT 1', 'SELECT 1', 1);
DELETE FROM orders WHERE id = 1000;
ROLLBACK;

-- Partitions, in the order of their tokens, and the ring that they would make.
SELECT key, token = wide.token(key->>'country') AS its_token, rows, bytes, share FROM wide.partitions('by_country');
SELECT * FROM wide.distribution('by_country');
SELECT node, partitions, rows FROM wide.distribution('by_country', 1);

CREATE FOREIGN TABLE "Odd" ("a b" int, t text, v text) SERVER wide OPTIONS (partition_key 't, "a b"');
SELECT * FROM wide.distribution('"Odd"', 2);
INSERT INTO "Odd" VALUES (1, 'x', NULL);
SELECT key, token = wide.token('x'::text, 1) AS its_token, rows FROM wide.partitions('"Odd"');

\set VERBOSITY sqlstate
SELECT wide.distribution('by_country', 0);
SELECT wide.partitions('orders');
CREATE ROLE regress_onlooker;
SET ROLE regress_onlooker;
SELECT wide.partitions('by_country');
SELECT wide.compare(:'normalized', :'query_first');
RESET ROLE;
DROP ROLE regress_onlooker;
