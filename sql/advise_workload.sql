SET client_min_messages = warning;
CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, city text NOT NULL);
CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, placed int NOT NULL, shipped int, total numeric NOT NULL);
INSERT INTO customers SELECT n, 'c' || n, 'city ' || n % 40 FROM generate_series(1, 200) n;
INSERT INTO orders SELECT n, 1 + n % 200, n / 7, nullif(n % 3, 0), n FROM generate_series(1, 2000) n;
ANALYZE customers, orders;
SELECT count(*) AS relations FROM pg_class \gset

CREATE TEMP TABLE advice AS SELECT * FROM wide.advise_workload(ARRAY[
    -- One table serves these three, however the join is written, and read backwards too.
    $$SELECT c.id, total FROM customers c, orders WHERE c.id = customer AND city = 'city 1'$$,
    $$SELECT o.id, c.name FROM orders o JOIN customers c ON o.customer = c.id WHERE city = 'city 2' ORDER BY placed DESC, o.id DESC LIMIT 5$$,
    $$SELECT x.id, shipped FROM customers y JOIN orders x ON y.id = x.customer WHERE city = 'city 3' ORDER BY placed$$,
    -- Not these, which have another order, another key and another filter.
    $$SELECT o.id FROM orders o JOIN customers c ON o.customer = c.id WHERE city = 'city 2' ORDER BY total$$,
    $$SELECT o.id FROM orders o JOIN customers c ON o.customer = c.id WHERE name = 'c2'$$,
    $$SELECT o.id FROM orders o JOIN customers c ON o.customer = c.id WHERE city = 'city 2' AND shipped IS NULL$$,
    -- The first one's table lacks the orders that are not shipped.
    $$SELECT id FROM orders WHERE customer = 1 AND shipped > 0$$,
    $$SELECT id FROM orders WHERE customer = 1$$,
    -- The same groups, in two orders.
    $$SELECT customer, count(*) FROM orders GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3$$,
    $$SELECT customer, sum(total) FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 3$$,
    'SELECT * FROM orders', 'DELETE FROM orders', 'SELEC 1', 'SELECT * FROM nowhere', NULL,
    -- A range alone, and the head of an order.
    'SELECT * FROM orders WHERE placed > 280', 'SELECT * FROM orders ORDER BY id DESC LIMIT 3'
], top => 1) WITH ORDINALITY;
SELECT count(*) - :relations AS "relations made, with advice's own" FROM pg_class;

SELECT ordinality AS n, calls, verdict, substring(ddl FROM $$'(\w+)'$$) AS name,
       dense_rank() OVER (ORDER BY ddl COLLATE "C") AS ddl, substring(rewritten FROM 'FROM (\w+)') AS reads,
       (SELECT note FROM unnest(notes) note WHERE note LIKE 'shared:%')
FROM advice WHERE verdict IS NOT NULL ORDER BY 1;
\pset format unaligned
\pset tuples_only
SELECT query, ddl, rewritten, notes FROM advice WHERE verdict IS NULL;
SELECT ddl FROM advice WHERE ordinality IN (1, 9);

\o /dev/null
\set ECHO none
SELECT DISTINCT ddl FROM advice \gexec
\set ECHO all
\o
SELECT count(DISTINCT query), bool_and(same_rows AND rows > 0) FROM advice, wide.compare(query, rewritten, timing => false);

-- What a query's functions try to change is refused.
CREATE TABLE loot (n int);
CREATE FUNCTION plant() RETURNS int LANGUAGE sql AS 'INSERT INTO loot VALUES (1) RETURNING n';
CREATE FUNCTION innocent(n int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN plant(); END';
SELECT notes FROM wide.advise_workload('{SELECT id FROM orders WHERE innocent(customer) = 1}');
INSERT INTO loot VALUES (2);
TABLE loot;

\set VERBOSITY sqlstate
SELECT count(*) FROM wide.advise_workload('{}');
SELECT wide.advise_workload('{}', 0);
SELECT wide.advise_workload();
