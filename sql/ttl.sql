-- A row that lives for a while beside one that lives for ever.
SET intervalstyle = 'postgres';

-- Whole hours, so that the time which the test takes does not show.
CREATE FUNCTION hours(ttl interval) RETURNS numeric RETURN round(extract(epoch FROM ttl) / 3600);

CREATE FOREIGN TABLE customers (id int, name text, plan text) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO customers VALUES (1, 'lasting', 'pro'), (2, 'older value', 'pro');
SELECT wide.flush('customers');
SELECT wide.put('customers', '{"id": 2, "name": "fleeting", "plan": "trial"}', ttl => '60 seconds');
SELECT id, name, wide.ttl(c) BETWEEN '1 second' AND '60 seconds' AS expiring FROM customers c ORDER BY id;

-- It is gone on time and uncovers nothing: in the memtable, in a run, and after compaction.
SET wide.clock_offset = '60 seconds';
SELECT * FROM customers;
SELECT * FROM customers WHERE id = 2;
RESET wide.clock_offset;
SELECT wide.flush('customers');
SET wide.clock_offset = '60 seconds';
SELECT * FROM customers;

-- Looking ahead purges nothing and writes nothing.
SELECT wide.compact('customers');
SELECT * FROM customers;
\set VERBOSITY sqlstate
INSERT INTO customers VALUES (3);
UPDATE customers SET name = '' WHERE id = 1;
DELETE FROM customers WHERE id = 1;
TRUNCATE customers;
SELECT wide.put('customers', '{"id": 3}');
SELECT wide.apply_ttl('customers', '1 day');
\set VERBOSITY default
RESET wide.clock_offset;
SELECT * FROM customers ORDER BY id;

-- A function's ttl beats wide.using_ttl, which beats default_ttl. Zero means no expiry.
CREATE FOREIGN TABLE t (p int, c int, v text, w text) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c', default_ttl '10 hours');
CREATE VIEW ttls AS
SELECT c, v, w, hours(wide.ttl(t)) AS of_row, hours(wide.ttl(t, 'v')) AS of_v,
       hours(wide.ttl(t, 'w')) AS of_w
FROM t WHERE p = 1;

INSERT INTO t VALUES (1, 1, 'default');
BEGIN;
SELECT wide.using_ttl('5 hours');
INSERT INTO t VALUES (1, 2, 'using_ttl');
COPY t (p, c, v) FROM stdin;
1	3	copy
\.
SELECT wide.put('t', '{"p": 1, "c": 4, "v": "put"}');
SELECT wide.put('t', '{"p": 1, "c": 5, "v": "put with ttl"}', '2 hours');
SELECT wide.put('t', '{"p": 1, "c": 6, "v": "put with zero"}', '0');
SAVEPOINT s;
SELECT wide.using_ttl('0');
INSERT INTO t VALUES (1, 7, 'rolled back');
ROLLBACK TO s;
INSERT INTO t VALUES (1, 8, 'after rollback');
SELECT wide.using_ttl('0');
INSERT INTO t VALUES (1, 9, 'using zero');
COMMIT;
INSERT INTO t VALUES (1, 10, 'next transaction');
ALTER FOREIGN TABLE t OPTIONS (SET default_ttl '72000');
INSERT INTO t VALUES (1, 11, 'new default');
TABLE ttls;

-- wide.using_ttl warns only where nothing can follow it.
TRUNCATE t;
SELECT wide.using_ttl('1 hour');
WITH ttl AS (SELECT wide.using_ttl('1 hour')) INSERT INTO t SELECT 9, 9 FROM ttl;
DO $$ BEGIN PERFORM wide.using_ttl('1 hour'); INSERT INTO t VALUES (1, 1, 'in a block'); END $$;
TABLE ttls;

-- INSERT starts the clock again for the row and the columns that it lists.
TRUNCATE t;
SELECT wide.put('t', '{"p": 1, "c": 1, "v": "first", "w": "first"}', '2 hours');
INSERT INTO t (p, c, v) VALUES (1, 1, 'second') RETURNING hours(wide.ttl(t)) AS of_row;
TABLE ttls;
SET wide.clock_offset = '3 hours';
TABLE ttls;
RESET wide.clock_offset;

-- UPDATE keeps the row's expiry, whatever default_ttl says, even when it moves the row.
TRUNCATE t;
SELECT wide.put('t', '{"p": 1, "c": 1, "v": "first"}', '2 hours'),
       wide.put('t', '{"p": 1, "c": 2, "v": "first"}', '0');
UPDATE t SET w = 'updated' WHERE p = 1;
UPDATE t SET c = c + 10 WHERE p = 1;
TABLE ttls;

-- Under using_ttl or a batch's ttl, it sets that of the columns it assigns.
BEGIN;
SELECT wide.using_ttl('5 hours');
UPDATE t SET w = 'longer' WHERE p = 1 AND c = 11;
COMMIT;
SELECT wide.batch(ARRAY[$$UPDATE t SET w = 'shorter' WHERE p = 1 AND c = 12$$], ttl => '1 hour');
TABLE ttls;
SET wide.clock_offset = '3 hours';
TABLE ttls;
RESET wide.clock_offset;

-- An expired row is absent for writes too, and lends nothing to the next one.
TRUNCATE t;
SELECT wide.put('t', '{"p": 1, "c": 1, "v": "expired", "w": "expired"}', '1 microsecond');
UPDATE t SET v = 'updated' WHERE p = 1 AND c = 1 RETURNING *;
INSERT INTO t (p, c, v) VALUES (1, 1, 'new') ON CONFLICT DO NOTHING RETURNING *;

-- "Now" is fixed for a statement, and a TTL does not count from the write time.
SELECT count(DISTINCT wide.ttl(t)) AS nows FROM (SELECT t FROM t WHERE p = 1 OFFSET 0) s, generate_series(1, 500);
SELECT wide.put('t', '{"p": 1, "c": 2, "v": "back-dated"}', '1 hour', '2001-01-01');
TABLE ttls;

-- Where a constraint or a generated column reads a cell, it expires only with its row.
CREATE FOREIGN TABLE strict (
    id int, required int NOT NULL, checked int CHECK (checked IS NOT NULL), source int,
    doubled int GENERATED ALWAYS AS (2 * source) STORED, free int
) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO strict (id, required, checked, source, free) VALUES (1, 1, 1, 1, 1);
SELECT wide.batch('{"UPDATE strict SET required = 2, checked = 2, source = 2, free = 2 WHERE id = 1"}', '1 hour');
SELECT wide.put('strict', '{"id": 2, "required": 1, "checked": 1, "source": 1}', '1 hour');
SELECT wide.put('strict', '{"id": 2, "free": 1}', '5 hours');
SET wide.clock_offset = '2 hours';
SELECT * FROM strict ORDER BY id;
SET wide.clock_offset = '6 hours';
SELECT * FROM strict ORDER BY id;
RESET wide.clock_offset;

-- Bad TTLs, and huge ones.
SELECT wide.put('t', '{"p": 2, "c": 1}', '-1 second');
SELECT wide.using_ttl('-1 day');
SELECT wide.using_ttl(NULL);
ALTER FOREIGN TABLE t OPTIONS (SET default_ttl '-5');
ALTER FOREIGN TABLE t OPTIONS (SET default_ttl 'soon');
SELECT wide.put('t', '{"p": 2, "c": 2}', '178000000 years'),
       wide.put('t', '{"p": 2, "c": 3}', '292270 years'),
       wide.put('t', '{"p": 2, "c": 4}', '2147483647 days 2562047788 hours');
SET wide.clock_offset = '1000 years';
SELECT c FROM t WHERE p = 2;
RESET wide.clock_offset;

-- wide.ttl takes a wide table's own row, and any of its columns.
ALTER FOREIGN TABLE t DROP COLUMN v CASCADE;
SELECT wide.put('t', '{"p": 3, "c": 1, "w": "kept"}', '1 hour');
SELECT hours(wide.ttl(t, 'W')) AS of_w, hours(wide.ttl(t, 'c')) AS of_key FROM t WHERE p = 3;
SELECT wide.ttl(NULL::t) AS of_null, wide.ttl(ROW(9, 9, NULL)::t) AS of_absent,
       wide.ttl(ROW(3, NULL, NULL)::t) AS of_half_a_key;
DELETE FROM t WHERE p = 3 RETURNING hours(wide.ttl(t)) AS had_left;
SELECT wide.ttl(t, 'v') FROM t WHERE p = 2;
SELECT wide.ttl(pg_class) FROM pg_class;
SELECT wide.ttl(ROW(1, 2));
