-- The guard, on queries of one table.
CREATE FOREIGN TABLE t (a int, b text, c int, v int, doc jsonb)
    SERVER wide OPTIONS (partition_key 'a, b', clustering_key 'c');
INSERT INTO t SELECT i % 3, 'b' || i % 2, i, i * 10 FROM generate_series(1, 12) i;

-- With the whole partition key, other conditions are checked inside the partitions.
SELECT c FROM t WHERE a = 1 AND b = 'b1' AND v > 10;
SELECT c FROM t WHERE (a = 1 AND b = 'b1' OR a = 2 AND b = 'b0') AND v < 80 ORDER BY c;

-- With no condition, or one on the token, the table is read in token order.
SELECT count(*), array_agg(token) = array_agg(token ORDER BY token) AS in_token_order
FROM (SELECT wide.token(a, b) AS token FROM t OFFSET 0) tokens;
SELECT (SELECT count(*) FROM t WHERE wide.token(a, b) < 0) +
       (SELECT count(*) FROM t WHERE wide.token(a, b) >= 0) AS both_halves;
SELECT count(*) FROM t WHERE now() > '2000-01-01';
SELECT min(c), max(a) FROM t;

-- Anything else is refused.
SELECT * FROM t WHERE v = 10;
\echo :LAST_ERROR_SQLSTATE
SELECT * FROM t WHERE a = 1;
SELECT * FROM t WHERE a > 1 AND b = 'b1';
SELECT * FROM t WHERE a = 1 AND b = 'b1' OR c = 2;
SELECT * FROM t WHERE doc->>'plan' = 'free';
\set VERBOSITY terse
SELECT * FROM t WHERE a = v AND b = 'b1';
SELECT * FROM t WHERE a = (random() * 3)::int AND b = 'b1';
SELECT * FROM t WHERE a + 0 = 1 AND b = 'b1';
SELECT * FROM t WHERE a <> 1 AND b = 'b1';
SELECT * FROM t WHERE wide.token(a, b) > 0 AND v = 10;
SELECT * FROM t WHERE wide.token(b, a) > 0;
SELECT count(*) FROM t WHERE v = 10;
SELECT * FROM t WHERE v = 10 LIMIT 0;
EXPLAIN SELECT * FROM t WHERE v = 10;
UPDATE t SET v = 0 WHERE v = 10;
DELETE FROM t WHERE c = 1;
COPY (SELECT * FROM t WHERE c = 1) TO STDOUT;
CREATE VIEW plain_view AS SELECT * FROM t;
SELECT * FROM plain_view WHERE c = 1;
SELECT c FROM plain_view WHERE a = 1 AND b = 'b1';

-- The refusal comes before any row of the statement is read.
CREATE SEQUENCE reads;
SELECT nextval('reads') FROM t UNION ALL SELECT c FROM t WHERE v = 10;
SELECT is_called FROM reads;

-- The hint's view serves the query.
SELECT wide.create_view('t_by_v', 't', 'v');
SELECT c FROM t WHERE v = 10;
SELECT wide.drop_view('t_by_v');

-- The setting and the table's option lift the guard, and reach cached plans.
PREPARE by_value AS SELECT c FROM t WHERE v = 10;
CREATE FUNCTION by_value() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN c FROM t WHERE v = 10; END';
EXECUTE by_value;
SET wide.allow_filtering = on;
EXECUTE by_value;
SELECT by_value();
RESET wide.allow_filtering;
EXECUTE by_value;
SELECT by_value();
BEGIN;
SET LOCAL wide.allow_filtering = on;
EXECUTE by_value;
ROLLBACK;
EXECUTE by_value;
ALTER FUNCTION by_value SET wide.allow_filtering = on;
SELECT by_value();
ALTER FOREIGN TABLE t OPTIONS (ADD allow_filtering 'true');
EXECUTE by_value;
ALTER FOREIGN TABLE t OPTIONS (DROP allow_filtering);
EXECUTE by_value;

-- A cursor's position finds no row.
\set VERBOSITY default
BEGIN;
DECLARE rows CURSOR FOR SELECT c FROM t WHERE a = 1 AND b = 'b1' FOR UPDATE;
FETCH rows;
DELETE FROM t WHERE CURRENT OF rows;
ROLLBACK;

-- A write with no condition takes every row.
UPDATE t SET v = 0;
SELECT count(*), sum(v) FROM t;
DELETE FROM t;
SELECT count(*) FROM t;
