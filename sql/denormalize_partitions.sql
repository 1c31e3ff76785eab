SET client_min_messages = warning;
\set SHOW_CONTEXT never
\i sql/include/drift.sql
CREATE ROLE regress_shop;
GRANT CREATE ON SCHEMA public TO regress_shop;
SET ROLE regress_shop;
CREATE TABLE customers (id int PRIMARY KEY, name text) PARTITION BY HASH (id);
CREATE TABLE customers_0 PARTITION OF customers FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE customers_1 PARTITION OF customers FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE payments (id int, month int, customer int, amount int, memo text) PARTITION BY LIST (month);
CREATE TABLE january PARTITION OF payments FOR VALUES IN (1);
CREATE TABLE february (memo text, gone int, amount int, customer int, month int, id int);
ALTER TABLE february DROP gone;
ALTER TABLE payments ATTACH PARTITION february FOR VALUES IN (2);
INSERT INTO customers VALUES (1, 'ann'), (2, 'bob'), (3, 'cy');
INSERT INTO payments VALUES (10, 1, 1, 5), (20, 2, 2, 7);

SELECT count(wide.denormalize(name, query, partition_key, clustering_key)) FROM (VALUES
    ('joined', 'SELECT c.name, p.id, p.amount FROM payments p JOIN customers c ON c.id = p.customer', 'name', 'id'),
    ('totals', 'SELECT customer, sum(amount), max(amount) FROM payments GROUP BY 1', 'customer', NULL),
    ('counts', 'SELECT c.id, count(p.id) FROM customers c LEFT JOIN payments p ON p.customer = c.id GROUP BY 1', 'id', NULL),
    ('payers', 'SELECT id FROM customers WHERE id IN (SELECT customer FROM payments)', 'id', NULL)
) copy (name, query, partition_key, clustering_key);
RESET ROLE;

-- Through the table and straight to a partition. Rows of two partitions have the same ctid.
INSERT INTO payments VALUES (11, 1, 2, 1), (21, 2, 3, 2);
UPDATE february SET amount = 8 WHERE id = 20;
UPDATE february SET memo = 'unread';
DELETE FROM january WHERE id = 11;
UPDATE payments SET month = 3 - month WHERE id IN (10, 21);
UPDATE customers SET id = 4, name = 'di' WHERE id = 3;
COPY payments (id, month, customer, amount) FROM stdin;
12	1	4	3
22	2	1	4
\.
SELECT * FROM totals ORDER BY 1;
TABLE drift;

-- New partitions are followed, whoever owns them and however deep they lie.
CREATE TABLE march PARTITION OF payments FOR VALUES IN (3);
CREATE SCHEMA later CREATE TABLE april PARTITION OF public.payments FOR VALUES IN (4);
CREATE TABLE may (LIKE payments) PARTITION BY RANGE (id);
CREATE TABLE early_may PARTITION OF may FOR VALUES FROM (0) TO (55);
INSERT INTO may VALUES (50, 5, 1, 100), (51, 5, 9, 100);
ALTER TABLE payments ATTACH PARTITION may FOR VALUES IN (5);
CREATE TABLE late_may PARTITION OF may DEFAULT;
INSERT INTO march VALUES (30, 3, 2, 30);
INSERT INTO later.april VALUES (40, 4, 2, 40);
INSERT INTO may VALUES (59, 5, 2, 50);
UPDATE early_may SET amount = 101;
SELECT * FROM totals ORDER BY 1;
TABLE drift;

-- Partitions take their rows along, and lose their triggers.
BEGIN;
ALTER TABLE payments DETACH PARTITION may;
SELECT * FROM totals ORDER BY 1;
TABLE drift;
ROLLBACK;
ALTER TABLE may DETACH PARTITION late_may;
ALTER TABLE payments DETACH PARTITION february;
ALTER TABLE customers DETACH PARTITION customers_0;
SELECT count(*) AS triggers FROM pg_trigger WHERE tgrelid IN ('late_may'::regclass, 'february'::regclass);
DELETE FROM february WHERE id = 20;
TABLE drift;
ALTER TABLE payments ATTACH PARTITION february FOR VALUES IN (2);
ALTER TABLE customers ATTACH PARTITION customers_0 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
TABLE drift;
DROP TABLE march;
TABLE drift;
DROP SCHEMA later CASCADE;
TRUNCATE early_may;
SELECT * FROM totals ORDER BY 1;
TABLE drift;

-- A writer that a policy restricts needs no right on the copies or the other table.
CREATE ROLE regress_clerk;
GRANT SELECT, INSERT, UPDATE, DELETE ON payments TO regress_clerk;
ALTER TABLE payments ENABLE ROW LEVEL SECURITY;
CREATE POLICY recent ON payments USING (id >= 60);
SET ROLE regress_clerk;
INSERT INTO payments VALUES (60, 1, 1, 500), (61, 1, 2, 600);
MERGE INTO payments USING (VALUES (60), (61)) AS seen (id) ON seen.id = payments.id
    WHEN MATCHED AND seen.id = 60 THEN DELETE WHEN MATCHED THEN UPDATE SET month = 2;
TABLE totals;
RESET ROLE;
TABLE drift;
DROP OWNED BY regress_clerk;
DROP ROLE regress_clerk;

-- Triggers that are enabled again follow a replica's writes, as they did before.
ALTER TABLE payments DISABLE TRIGGER USER, ENABLE TRIGGER USER;
ALTER TABLE january ENABLE TRIGGER ALL;
SET session_replication_role = replica;
INSERT INTO payments VALUES (62, 2, 1, 1);
INSERT INTO january VALUES (63, 1, 1, 1);
RESET session_replication_role;
TABLE drift;

-- What could not be followed afterwards.
ALTER TABLE payments DETACH PARTITION january CONCURRENTLY;
CREATE UNLOGGED TABLE june PARTITION OF payments FOR VALUES IN (6);
ALTER TABLE january SET UNLOGGED;
CREATE TABLE everything (LIKE payments) PARTITION BY RANGE (id);
ALTER TABLE everything ATTACH PARTITION payments DEFAULT;
CREATE TABLE twin (LIKE payments);
INSERT INTO twin VALUES (22, 6, 1, 1);
ALTER TABLE payments ATTACH PARTITION twin FOR VALUES IN (6);
SELECT refusal('TABLE january');

TRUNCATE payments;
TABLE drift;
SELECT count(wide.drop_view(name)) FROM wide.views;
SELECT count(*) AS triggers FROM pg_trigger WHERE tgfoid = 'wide._follow_source'::regproc;
DROP OWNED BY regress_shop;
DROP ROLE regress_shop;
