-- A copy has none of the restrictions of what it is made from, and its maker is told.
CREATE ROLE regress_tenant;
CREATE TABLE customers (id int PRIMARY KEY, name text, card text);
CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, tenant name);
INSERT INTO customers VALUES (1, 'ada', '4111');
INSERT INTO orders VALUES (1, 1, 'regress_tenant'), (2, 1, 'other');
CREATE FUNCTION security_notes(query text) RETURNS SETOF text LANGUAGE sql
    AS $$ SELECT note FROM wide.advise(query), unnest(notes) note WHERE note LIKE 'security:%' $$;
\set joined 'SELECT o.id, o.customer, o.tenant, c.name FROM orders o JOIN customers c ON c.id = o.customer'
\pset format unaligned
\pset tuples_only

-- Grants of whole tables, and of writes, hide nothing.
GRANT SELECT, UPDATE (tenant) ON orders TO regress_tenant;
SELECT count(*) FROM security_notes(:'joined' || ' WHERE o.customer = 1');
SELECT wide.denormalize('open', :'joined', 'customer', 'id');

ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON orders USING (tenant = current_user);
SELECT security_notes(:'joined' || ' WHERE o.customer = 1');
SELECT wide.denormalize('copy', :'joined', 'customer', 'id');

-- In a subquery, and behind views.
SELECT security_notes('SELECT name FROM customers c WHERE id = 1 AND EXISTS (SELECT FROM orders WHERE customer = c.id)');
CREATE VIEW barred WITH (security_barrier) AS SELECT * FROM orders WHERE id > 0;
CREATE VIEW outermost AS SELECT * FROM barred;
SELECT security_notes('SELECT id FROM outermost WHERE customer = 1');
SELECT wide.denormalize('by_hand', 'TABLE outermost', 'customer', 'id', refresh => 'manual');

GRANT SELECT (id, name) ON customers TO regress_tenant;
SELECT security_notes('SELECT id, card FROM customers WHERE name = ''ada''');

-- A role that may read only a view gets advice on that view.
CREATE VIEW names AS SELECT id, name FROM customers;
GRANT SELECT ON names TO regress_tenant;
SET ROLE regress_tenant;
SELECT ddl, notes[cardinality(notes)] FROM wide.advise('SELECT id FROM names WHERE name = $1');
RESET ROLE;

-- The way out that the warning gives.
CREATE VIEW own_orders WITH (security_barrier) AS SELECT * FROM copy WHERE tenant = current_user;
GRANT SELECT ON own_orders TO regress_tenant;
SET ROLE regress_tenant;
SELECT id FROM own_orders WHERE customer = 1;
SELECT id FROM copy WHERE customer = 1;
RESET ROLE;
DROP OWNED BY regress_tenant;
DROP ROLE regress_tenant;
