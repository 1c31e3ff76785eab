-- Rows that name one row of each other table, which upkeep finds by unique indexes with no plan.
SET client_min_messages = warning;
\set SHOW_CONTEXT never
\i sql/include/drift.sql
CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TABLE countries (code varchar(2) PRIMARY KEY, name text);
CREATE TABLE shops (country text, number bigint, share int, open bool, UNIQUE (number, country) DEFERRABLE);
CREATE TABLE sales (id int, month int, code text, shop smallint, amount int, PRIMARY KEY (id, month))
    PARTITION BY LIST (month);
CREATE TABLE january PARTITION OF sales FOR VALUES IN (1);
CREATE TABLE february (amount int, shop smallint, code text, month int NOT NULL, id int NOT NULL);
ALTER TABLE sales ATTACH PARTITION february FOR VALUES IN (2);
CREATE TABLE staff (id int PRIMARY KEY, boss int, shop int, active bool);
CREATE UNIQUE INDEX one_active ON staff (shop) WHERE active;
INSERT INTO countries VALUES ('no', 'Norway'), ('NO', 'NORWAY'), ('pe', 'Peru');
INSERT INTO shops VALUES ('no', 1, 2, true), ('no', 2, 0, false), ('pe', 1, 5, true);
INSERT INTO staff VALUES (1, NULL, 1, true), (2, 1, 1, false);

SELECT count(wide.denormalize(name, query, 'id', clustering_key)) FROM (VALUES
    ('chain', 'SELECT id, share, upper(c.name) AS name, amount / share AS part FROM sales
               JOIN shops s ON s.number = shop AND sales.code = s.country AND amount / share > 1
               JOIN countries c ON c.code = s.country WHERE share <> 0', 'share'),
    ('merged', 'SELECT id, code, name FROM sales JOIN countries USING (code)', NULL),
    ('lowered', 'SELECT id, name FROM sales s JOIN countries c ON c.code = lower(s.code)', NULL),
    ('any_case', 'SELECT id, name FROM sales s JOIN countries c ON c.code = s.code COLLATE blind', 'name'),
    ('served', 'SELECT s.id, t.id AS clerk FROM sales s JOIN staff t USING (shop)', 'clerk'),
    ('bosses', 'SELECT a.id, b.shop FROM staff a JOIN staff b ON b.id = a.boss', NULL)
) copy (name, query, clustering_key);

INSERT INTO sales VALUES (1, 1, 'no', 1, 10), (2, 2, 'pe', 1, 20), (3, 1, 'no', 2, 30), (4, 2, NULL, NULL, 40),
                         (5, 2, 'NO', 9, 50), (6, 1, 'pe', 1, 5);
SELECT * FROM chain ORDER BY 1;
SELECT * FROM any_case WHERE id = 5;
SELECT * FROM served WHERE id = 1;
UPDATE sales SET month = 3 - month, amount = amount * 2;
WITH hired AS (INSERT INTO staff VALUES (3, 4, 2, true), (4, 4, 3, true)) UPDATE staff SET boss = 3;
WITH renamed AS (UPDATE countries SET name = 'Norge' WHERE code = 'no') INSERT INTO sales VALUES (7, 1, 'no', 1, 70);
TABLE drift;

-- An index that is unique only at commit, and one that goes and comes.
BEGIN;
SET CONSTRAINTS ALL DEFERRED;
INSERT INTO shops VALUES ('pe', 1, 10, true);
INSERT INTO sales VALUES (8, 1, 'pe', 1, 80);
SELECT * FROM chain WHERE id = 8;
ROLLBACK;
ALTER TABLE countries DROP CONSTRAINT countries_pkey;
INSERT INTO sales VALUES (9, 1, 'pe', 1, 90);
BEGIN;
UPDATE countries SET code = 'PE' WHERE code = 'pe';
CREATE UNIQUE INDEX ON countries (code);
UPDATE sales SET code = 'PE' WHERE id = 9;
COMMIT;
TABLE drift;
