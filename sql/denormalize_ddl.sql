SET client_min_messages = warning;
CREATE ROLE regress_shop;
CREATE ROLE regress_clerk;
CREATE SCHEMA shop AUTHORIZATION regress_shop;
GRANT USAGE, CREATE ON SCHEMA shop TO regress_clerk;
SET ROLE regress_shop;
SET search_path = shop;
CREATE TABLE customers (id int PRIMARY KEY, name text, spare int);
CREATE TABLE orders (id int PRIMARY KEY, customer int, placed timestamptz);
CREATE FUNCTION shout(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN upper($1); END $$;
INSERT INTO customers VALUES (1, 'ann');
INSERT INTO orders VALUES (10, 1);

-- What triggers cannot follow is refused, with the reason.
CREATE UNLOGGED TABLE scratch (id int);
CREATE MATERIALIZED VIEW stored AS SELECT 1 AS id;
\i sql/include/drift.sql
SELECT refusal(query) FROM unnest(ARRAY[
    'SELECT id FROM orders LIMIT 1',
    'SELECT id, rank() OVER () FROM orders',
    'SELECT id FROM orders UNION SELECT id FROM customers',
    'SELECT id, placed::date FROM orders',
    'SELECT id, o AS whole FROM orders o',
    'SELECT id FROM orders FULL JOIN customers USING (id)',
    'SELECT o.id FROM orders o JOIN customers c ON c.id <= o.customer',
    'SELECT id FROM (TABLE orders LIMIT 1) o',
    'SELECT 1 AS id',
    'TABLE scratch', 'TABLE stored']) query;

-- Any query can be a manual view.
SELECT wide.denormalize('totals', 'SELECT customer, count(*) FROM orders GROUP BY 1', 'customer',
                        refresh => 'manual');
INSERT INTO orders VALUES (11, 1);
TABLE totals;
SELECT wide.refresh_view('totals');
TABLE totals;
SELECT wide.drop_view('totals');

SELECT wide.denormalize('copy', $$
    SELECT o.id, shout(c.name) || ' #' || c.id AS label FROM orders o JOIN customers c ON c.id = o.customer
$$, 'id');

-- A writer needs no right on the copy or the other table, and its search_path changes nothing.
GRANT INSERT ON orders TO regress_clerk;
SET ROLE regress_clerk;
CREATE FUNCTION shop.upper(text) RETURNS text LANGUAGE sql RETURN 'hijacked';
SET search_path = shop, pg_catalog;
INSERT INTO orders VALUES (12, 1);
SET search_path = shop;
SET ROLE regress_shop;
SELECT * FROM copy WHERE id = 12;

-- Only a table's owner may have it followed.
GRANT SELECT, TRIGGER ON orders TO regress_clerk;
SET ROLE regress_clerk;
\set VERBOSITY sqlstate
SELECT wide.denormalize('theirs', 'SELECT id FROM orders', 'id');
\set VERBOSITY default
SET ROLE regress_shop;

-- Renames and moves are followed, and other columns come and go.
ALTER TABLE customers RENAME name TO full_name;
ALTER TABLE customers RENAME TO clients;
ALTER TABLE clients DROP spare, ADD extra float8 DEFAULT random();
ALTER FUNCTION shout RENAME TO yell;
ALTER FOREIGN TABLE copy RENAME TO labels;
UPDATE clients SET full_name = 'anna';
SELECT * FROM labels WHERE id = 10;
RESET ROLE;
ALTER SCHEMA shop RENAME TO store;
SET search_path = store;
UPDATE clients SET full_name = 'annie';
SELECT * FROM labels WHERE id = 10;

-- What the query needs cannot change, and neither can a table so that changes would go unseen.
\set VERBOSITY sqlstate
ALTER TABLE clients DROP full_name;
ALTER TABLE clients ALTER full_name TYPE varchar;
DROP TABLE clients;
\set VERBOSITY default
\set SHOW_CONTEXT never
CREATE TABLE heirs () INHERITS (clients);
CREATE TABLE all_orders (LIKE orders) PARTITION BY RANGE (id);
ALTER TABLE all_orders ATTACH PARTITION orders DEFAULT;
ALTER TABLE orders SET UNLOGGED;
ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;

-- With the triggers off the copy drifts; wide.verify tells, and a refresh mends it.
ALTER TABLE orders DISABLE TRIGGER USER;
DELETE FROM orders WHERE id = 11;
ALTER TABLE orders ENABLE TRIGGER USER;
SELECT count(*) AS faults FROM wide.verify('labels');
SELECT wide.refresh_view('labels');
SELECT count(*) AS faults FROM wide.verify('labels');

-- A change that was heard of but never carried over cannot commit.
DROP TRIGGER _wide_copy_delete ON orders;
DELETE FROM orders WHERE id = 10;

-- The triggers go with the view, and the view with a table that it needs.
SELECT wide.drop_view('labels');
SELECT count(*) AS triggers FROM pg_trigger WHERE tgfoid = 'wide._follow_source'::regproc;
SELECT wide.denormalize('again', 'SELECT o.id FROM orders o JOIN clients c ON c.id = o.customer', 'id');
DROP TABLE clients CASCADE;
SELECT to_regclass('again') AS view, count(*) AS triggers
FROM pg_trigger WHERE tgfoid = 'wide._follow_source'::regproc;
DELETE FROM orders;

DROP SCHEMA store CASCADE;
DROP ROLE regress_shop, regress_clerk;
