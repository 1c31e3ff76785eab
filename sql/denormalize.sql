SET client_min_messages = warning;
\set SHOW_CONTEXT never
CREATE TABLE customers (id int PRIMARY KEY, name text NOT NULL, referrer int, balance int DEFAULT 0);
CREATE TABLE orders (id int PRIMARY KEY, total int,
                     customer int REFERENCES customers ON DELETE CASCADE ON UPDATE CASCADE);
CREATE TABLE notes (id int PRIMARY KEY, body text,
                    author int REFERENCES customers ON DELETE CASCADE,
                    about int REFERENCES orders ON DELETE CASCADE);
INSERT INTO customers VALUES (1, 'ann', NULL), (2, 'bob', 1), (3, 'cy', 1);
INSERT INTO orders VALUES (10, 5, 1), (11, 7, 1), (20, 9, 2);
INSERT INTO notes VALUES (100, 'late', 2, 10);

SELECT wide.denormalize('by_customer', $$
    SELECT o.customer, o.id, o.total, upper(c.name) AS name
    FROM orders o JOIN customers c ON c.id = o.customer WHERE o.total > 0;  -- a comment
$$, 'customer', 'id DESC');
SELECT wide.denormalize('outer_joins', $$
    SELECT c.id, coalesce(o.id, 0) AS order_id, coalesce(n.id, 0) AS note, c.name, o.total, n.body
    FROM customers c LEFT JOIN orders o ON o.customer = c.id AND o.total < 100
                     LEFT JOIN notes n ON n.about = o.id
$$, 'id', 'order_id, note');
SELECT wide.denormalize('referrals', $$
    SELECT c.id, c.name, r.name AS referrer FROM customers r RIGHT JOIN customers c ON r.id = c.referrer
$$, 'id');
SELECT wide.denormalize('idle', $$
    SELECT c.name, c.id FROM customers c LEFT JOIN orders o ON o.customer = c.id WHERE o.id IS NULL
$$, 'name', 'id');

-- Rows that a copy and its query do not share, by plain SQL.
CREATE FUNCTION drift() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    v record;
    found bigint;
    total bigint := 0;
BEGIN
    FOR v IN SELECT name, source FROM wide.views WHERE refresh = 'immediate' LOOP
        EXECUTE format('SELECT count(*) FROM ((TABLE %1$s EXCEPT ALL TABLE %2$s)
                        UNION ALL (TABLE %2$s EXCEPT ALL TABLE %1$s)) d', v.name, v.source) INTO found;
        total := total + found;
    END LOOP;
    RETURN total;
END $$;

SELECT * FROM by_customer WHERE customer = 1;
SELECT * FROM outer_joins ORDER BY 1, 2, 3;

-- A rename shows in its own transaction, rewrites only that customer's rows, and rolls back.
CREATE TABLE written AS SELECT id, wide.writetime(b, 'name') AS at FROM by_customer b;
CREATE VIEW rewritten AS
WITH now AS MATERIALIZED (SELECT id, wide.writetime(b, 'name') AS at FROM by_customer b)
SELECT array_agg(id ORDER BY id) AS rewritten FROM (TABLE now EXCEPT TABLE written) r;
BEGIN;
UPDATE customers SET balance = 5;
UPDATE customers SET name = 'BOB' WHERE id = 2;
TABLE rewritten;
UPDATE customers SET name = 'anna' WHERE id = 1;
TABLE rewritten;
SELECT * FROM by_customer WHERE customer = 1;
SELECT drift();
ROLLBACK;
SELECT * FROM by_customer WHERE customer = 1;
DROP VIEW rewritten;

-- Rows enter and leave by a filter, and a left join gains its first match and loses its last.
UPDATE orders SET total = 0 WHERE id = 11;
INSERT INTO orders VALUES (30, 1, 3), (31, 500, 3);
DELETE FROM orders WHERE id = 20;
SELECT * FROM outer_joins ORDER BY 1, 2, 3;
SELECT * FROM idle;
SELECT drift();

-- Statements that change several tables, or one in several ways.
WITH c AS (INSERT INTO customers VALUES (4, 'di', 4) RETURNING id),
     o AS (INSERT INTO orders SELECT 40, 4, id FROM c RETURNING id),
     gone AS (DELETE FROM notes)
INSERT INTO notes SELECT 101, 'new', 4, id FROM o;
SELECT drift();
WITH c AS (UPDATE customers SET balance = 1 WHERE id = 3) DELETE FROM orders WHERE customer = 3;
SELECT drift();
UPDATE customers SET id = 5, name = 'cyd' WHERE id = 1;
SELECT drift();
INSERT INTO orders VALUES (10, 6, 2), (50, 1, 5)
ON CONFLICT (id) DO UPDATE SET total = excluded.total, customer = excluded.customer;
SELECT drift();
MERGE INTO orders o USING (VALUES (10, 0), (11, 3), (60, 2)) s (id, total) ON o.id = s.id
WHEN MATCHED AND s.total = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET total = s.total
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.total, 2);
SELECT drift();
COPY orders FROM stdin;
70	7	3
71	8	3
\.
SELECT drift();

-- Two foreign keys cascade to notes, at different depths. Other customers' rows stay as they are.
INSERT INTO notes VALUES (102, 'by', 3, 60), (103, 'about', 2, 70);
BEGIN;
DELETE FROM customers WHERE id = 3;
SELECT count(*) AS whole_copies_locked FROM pg_locks
WHERE pid = pg_backend_pid() AND relation IS NOT NULL AND mode = 'ExclusiveLock';
COMMIT;
SELECT drift();

-- A trigger that writes the tables again, and one whose write is undone.
CREATE FUNCTION react() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE customers SET balance = balance + 1 WHERE id = NEW.customer;
    UPDATE customers SET name = name || '+' WHERE id = NEW.customer;
    BEGIN
        DELETE FROM orders WHERE id = 60;
        RAISE 'undone';
    EXCEPTION WHEN raise_exception THEN
    END;
    RETURN NEW;
END $$;
CREATE TRIGGER early BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION react();
CREATE TRIGGER late AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION react();
INSERT INTO orders VALUES (80, 1, 2), (81, 1, 2);
SELECT * FROM by_customer WHERE customer = 2;
SELECT drift();
DROP FUNCTION react CASCADE;

-- A function's write overtakes that of the statement that calls it.
CREATE FUNCTION rename_first() RETURNS void LANGUAGE sql AS $$ UPDATE customers SET name = 'bo' WHERE id = 2 $$;
WITH later AS (UPDATE orders SET id = id + 100 WHERE id = 80) SELECT rename_first();
SELECT drift();

-- Savepoints, and a failed statement.
BEGIN;
UPDATE orders SET total = total + 1;
SAVEPOINT s;
DELETE FROM customers;
ROLLBACK TO s;
INSERT INTO orders VALUES (90, 1, 2), (91, 1, 99);
ROLLBACK TO s;
UPDATE orders SET customer = 4 WHERE id = 81;
COMMIT;
SELECT drift();

-- A key must tell rows apart, when the copy is made and ever after. Rows may swap keys.
SELECT wide.denormalize('merged', 'SELECT customer, total FROM orders', 'customer') \gset
\echo :LAST_ERROR_SQLSTATE
SELECT wide.denormalize('by_name', 'SELECT name, id FROM customers', 'name');
INSERT INTO customers VALUES (6, 'bo');
INSERT INTO customers VALUES (6, 'twin'), (7, 'twin');
UPDATE customers SET name = CASE name WHEN 'bo' THEN 'di' ELSE 'bo' END WHERE name IN ('bo', 'di');
SELECT * FROM by_name ORDER BY name;
SELECT wide.drop_view('by_name');

-- A row with a NULL in its key is left out.
SELECT wide.denormalize('by_referrer', 'SELECT referrer, id FROM customers', 'referrer', 'id');
UPDATE customers SET referrer = CASE id WHEN 5 THEN 2 WHEN 4 THEN 4 END;
SELECT * FROM by_referrer ORDER BY 1;
SELECT wide.drop_view('by_referrer');

-- TRUNCATE, and COPY FREEZE, whose rows every snapshot sees.
BEGIN;
TRUNCATE orders CASCADE;
SELECT count(*) AS idle, drift() FROM idle;
COPY orders FROM stdin (FREEZE);
1	1	2
\.
SELECT count(*) AS idle, drift() FROM idle;
COMMIT;

-- Replication's role does not switch the triggers off.
SET session_replication_role = replica;
INSERT INTO orders VALUES (2, 2, 4);
RESET session_replication_role;
SELECT drift();

-- A copy made after the transaction's own writes, on tables with no key, joined across types.
BEGIN;
CREATE TABLE a (k smallint, tag varchar(5), doc json);
CREATE TABLE b (k bigint, tag text, n numeric);
INSERT INTO a VALUES (1, 'x', '{}'), (2, 'x', '[]');
INSERT INTO b VALUES (1, 'x', 1.0);
SELECT wide.denormalize('ab', 'SELECT * FROM a JOIN b USING (k, tag)', 'k');
UPDATE b SET n = 1.00;
INSERT INTO b VALUES (2, 'x', 2), (2, 'y', 3), (NULL, 'x', 4);
SELECT * FROM ab ORDER BY k;
ROLLBACK;

-- Values that are stored out of line, two inserts into one table, and locks that outlast a flush.
BEGIN;
WITH first AS (INSERT INTO orders VALUES (3, 3, 2)) INSERT INTO orders VALUES (4, 4, 2);
INSERT INTO notes SELECT 104, string_agg(md5(n::text), ''), 2, 3 FROM generate_series(1, 1000) n;
SELECT FROM wide.flush('outer_joins'), wide.compact('outer_joins');
UPDATE customers SET name = 'dee' WHERE id = 2;
SELECT name, length(body), drift() FROM outer_joins WHERE id = 2 AND note = 104;
SELECT * FROM wide.verify('outer_joins');
COMMIT;

-- A big statement takes no more of PostgreSQL's locks than a small one.
BEGIN;
INSERT INTO customers SELECT n, 'c' || n, n - 1 FROM generate_series(1000, 9000) n;
INSERT INTO orders SELECT n, 1 + n % 200, n FROM generate_series(1000, 9000) n;
UPDATE customers SET name = name || '!';
SELECT count(*) < 100 AS few_locks, drift() FROM pg_locks WHERE pid = pg_backend_pid();
ROLLBACK;

-- A change is traced through indexes, even where it reaches a good part of a table.
BEGIN;
CREATE TABLE shelves (id int PRIMARY KEY, label text);
CREATE TABLE books (id int PRIMARY KEY, shelf int);
INSERT INTO shelves SELECT n FROM generate_series(0, 19) n;
INSERT INTO books SELECT n, n % 20 FROM generate_series(1, 2000) n;
CREATE INDEX ON books (shelf);
ANALYZE shelves, books;
SELECT wide.denormalize('shelved', 'SELECT b.id, s.label FROM books b JOIN shelves s ON s.id = b.shelf', 'id');
SELECT seq_tup_read + idx_tup_fetch AS before FROM pg_stat_xact_user_tables WHERE relname = 'books' \gset
UPDATE shelves SET label = 'poetry' WHERE id = 3;
SELECT seq_tup_read + idx_tup_fetch - :before < 500 AS few_read
FROM pg_stat_xact_user_tables WHERE relname = 'books';
SELECT drift();
ROLLBACK;

INSERT INTO by_customer VALUES (1, 1, 1, 'x') \gset
\echo :LAST_ERROR_SQLSTATE
SELECT name, fault FROM wide.views, wide.verify(name) fault;
