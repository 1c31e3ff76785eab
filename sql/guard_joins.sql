-- The guard, on joins.
CREATE FOREIGN TABLE t (p int, c int, v int) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
CREATE FOREIGN TABLE u (p int, name text) SERVER wide OPTIONS (partition_key 'p');
CREATE TABLE o (id int, x int);
INSERT INTO t SELECT i % 4, i, i % 3 FROM generate_series(1, 12) i;
INSERT INTO u VALUES (0, 'zero'), (1, 'one'), (2, 'two');
INSERT INTO o VALUES (1, 1), (2, 0), (7, 1), (NULL, 2);
ANALYZE o, t, u;
SET enable_memoize = off;

-- Some plan reaches each wide table by its partition key.
EXPLAIN (COSTS OFF) SELECT * FROM u JOIN t ON u.p = t.v JOIN o ON t.p = o.id;
SELECT count(*) FROM u JOIN t ON u.p = t.v JOIN o ON t.p = o.id;
SELECT count(*) FROM o LEFT JOIN t ON p = id;
SELECT count(*) FROM t RIGHT JOIN o ON p = id + 1;
SELECT count(*) FROM t JOIN o ON v = x WHERE p = 1;
SELECT count(*) FROM t FULL JOIN o ON v = x WHERE p = 1;
SELECT count(*) FROM t JOIN u USING (p) WHERE p = 1;
SELECT count(*) FROM t JOIN o ON p IN (id, x);
SELECT count(*) FROM t JOIN o ON p = id AND v = id;
SELECT count(*) FROM t JOIN o ON v = id AND p = id;
SELECT count(*) FROM t JOIN unnest('{1,2}'::int[]) k ON p = k;
SELECT count(*) FROM t WHERE p IN (SELECT x FROM o);
SELECT count(*) FROM t WHERE p IN (VALUES (1), (2), (1));
SELECT count(*) FROM t WHERE p IN (SELECT v FROM t WHERE p = 1);
SELECT count(*) FROM t WHERE p = ANY (ARRAY(SELECT x FROM o));
SELECT count(*) FROM o WHERE NOT EXISTS (SELECT FROM t WHERE p = id);
SELECT count(*) FROM o WHERE x = 2 OR EXISTS (SELECT FROM t WHERE p = id);
SELECT count(*) FROM o, LATERAL (SELECT * FROM t WHERE p = id ORDER BY c LIMIT 2) latest;
SELECT count(*) FROM o JOIN (SELECT p FROM t UNION ALL SELECT p FROM u) tu ON p = id;
WITH RECURSIVE walk (p) AS (VALUES (3) UNION SELECT v FROM walk JOIN t USING (p))
SELECT count(*) FROM walk;

-- No planner setting makes it miss that plan.
SET enable_nestloop = off;
SELECT count(*) FROM t JOIN o ON p = id;
RESET enable_nestloop;

-- No plan does.
SELECT * FROM t JOIN o ON v = x;
\echo :LAST_ERROR_SQLSTATE
SELECT * FROM t LEFT JOIN o ON p = id;
SELECT * FROM t JOIN o ON p > id;
\set VERBOSITY sqlstate
SELECT * FROM t JOIN u USING (p);
\set VERBOSITY terse
SELECT * FROM t, o;
SELECT * FROM t FULL JOIN o ON p = id;
SELECT * FROM t WHERE v IN (SELECT x FROM o);
SELECT * FROM o WHERE x IN (SELECT v FROM t);
SELECT * FROM t WHERE NOT EXISTS (SELECT FROM o WHERE id = p);
SELECT * FROM o WHERE x = 2 OR EXISTS (SELECT FROM t WHERE v = id);
UPDATE t SET v = 0 FROM o WHERE v = x;
UPDATE o SET x = 0 FROM t WHERE v = x;
DELETE FROM t USING o WHERE c = id;
SET wide.allow_filtering = on;
SELECT * FROM t JOIN o ON v = x;
RESET wide.allow_filtering;

-- Materialized CTEs, the arms of a set operation and scalar subqueries are judged alone.
WITH everything AS MATERIALIZED (SELECT * FROM t) SELECT count(*) FROM everything JOIN o ON v = x;
WITH everything AS (SELECT * FROM t) SELECT count(*) FROM everything JOIN o ON v = x;
WITH some_rows AS MATERIALIZED (SELECT * FROM t WHERE v = 1) SELECT count(*) FROM some_rows;
SELECT count(*) FROM (SELECT p FROM t UNION ALL SELECT p FROM u WHERE p = 1) arms;
SELECT p FROM t EXCEPT SELECT p FROM u;
SELECT p FROM t WHERE p = 1 UNION ALL SELECT p FROM u WHERE name = 'one';
SELECT id, (SELECT max(c) FROM t), (SELECT name FROM u WHERE p = id) FROM o WHERE x = 0;
SELECT id, (SELECT max(c) FROM t WHERE v = x) FROM o;
SELECT count(*) FROM o JOIN (SELECT v FROM t UNION ALL SELECT p FROM u) tu ON v = id;

-- So is any other subquery that the planner cannot flatten.
SELECT count(*) FROM o JOIN (SELECT p, count(*) FROM t GROUP BY p) counts ON p = id;

-- The other settings, which reach cached plans.
PREPARE keyed AS SELECT count(*) FROM t JOIN o ON p = id;
PREPARE unkeyed AS SELECT count(*) FROM t JOIN o ON v = x WHERE c > 6;
EXECUTE keyed;
SET wide.joins = 'any';
EXECUTE keyed;
EXECUTE unkeyed;
SET wide.joins = none;
\set VERBOSITY default
EXECUTE keyed;
\set VERBOSITY terse
EXECUTE unkeyed;
SELECT count(*) FROM t JOIN o ON v = x WHERE p = 1;
SELECT count(*) FROM t WHERE p IN (SELECT x FROM o);
SELECT count(*) FROM t WHERE p = (SELECT max(x) FROM o);
RESET wide.joins;
EXECUTE keyed;
EXECUTE unkeyed;
