-- ORDER BY without a sort, and LIMIT.
\set ECHO none
\i sql/include/explain.sql
\set ECHO all
CREATE FOREIGN TABLE t (p int, a int, b int, v int)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'a, b DESC');
INSERT INTO t SELECT p, a * 3 + p % 3, b, p FROM generate_series(1, 10) p, generate_series(0, 999) a, generate_series(0, 2) b;
SELECT wide.compact('t');

EXPLAIN (COSTS OFF) SELECT * FROM t WHERE p = 1 ORDER BY a, b DESC;
EXPLAIN (COSTS OFF) SELECT * FROM t WHERE p = 1 ORDER BY a DESC NULLS LAST, b;
EXPLAIN (COSTS OFF) SELECT * FROM t WHERE p = 1 AND a = 1 ORDER BY b;
EXPLAIN (COSTS OFF) SELECT * FROM t WHERE p IN (1, 2) ORDER BY a DESC;
EXPLAIN (COSTS OFF) SELECT * FROM t WHERE p IN (1, 2) ORDER BY p DESC, a, b DESC;
EXPLAIN (COSTS OFF) SELECT * FROM t ORDER BY wide.token(p);
EXPLAIN (COSTS OFF) SELECT DISTINCT ON (p) * FROM t WHERE p IN (1, 2) ORDER BY p, a DESC;

-- Any other order is sorted, as far as need be.
EXPLAIN (COSTS OFF) SELECT * FROM t WHERE p = 1 ORDER BY a, b LIMIT 5;
EXPLAIN (COSTS OFF) SELECT * FROM t WHERE p = 1 ORDER BY b DESC;
EXPLAIN (COSTS OFF) SELECT * FROM t ORDER BY p;

-- Partitions are merged, even more of them than work_mem has readers for.
SELECT p, a, b FROM t WHERE p IN (1, 2, 3) AND a > 2996 ORDER BY a DESC, b LIMIT 7;
SET work_mem = 64;
SET enable_sort = off;
SELECT count(*), bool_and((a, -b) >= (last_a, -last_b)) AS in_order
FROM (SELECT a, b, lag(a) OVER () AS last_a, lag(b) OVER () AS last_b
      FROM (SELECT * FROM t WHERE p IN (1, 2, 3, 4, 5, 6, 7) AND a < 300 ORDER BY a, b DESC) sorted) pairs;
RESET ALL;

-- LIMIT stops the read.
SELECT limited.rows, limited.blocks < whole.blocks AS fewer_blocks
FROM work_of('SELECT * FROM t WHERE p = 1 ORDER BY a DESC LIMIT 3') limited,
     work_of('SELECT * FROM t WHERE p = 1 ORDER BY a DESC') whole;
SELECT rows FROM work_of('SELECT * FROM t WHERE p IN (1, 2) ORDER BY a LIMIT 3 OFFSET 2');
SELECT rows FROM work_of('SELECT * FROM t LIMIT 3');
SELECT rows FROM work_of('SELECT max(a) FROM t WHERE p = 1');

-- A row comparison is by value, whatever the directions on disk.
SELECT a, b FROM t WHERE p = 1 AND (a, b) >= (1, 1) AND a < 4 ORDER BY a, b;
SELECT a, b FROM t WHERE p = 1 AND (a, b) < (4, 1) ORDER BY a DESC, b;
SELECT a, b FROM t WHERE p = 1 AND (a, b) <= (4, NULL) ORDER BY a, b DESC;

-- A local time that the clocks skip is the same instant as another, so an equality has two values.
SET timezone = 'America/New_York';
CREATE FOREIGN TABLE local_times (at timestamp, c int) SERVER wide OPTIONS (partition_key 'at', clustering_key 'c');
INSERT INTO local_times VALUES ('2024-03-10 02:30', 1), ('2024-03-10 03:30', 2), ('2024-03-10 02:30', 3);
SELECT c FROM local_times WHERE at = timestamptz '2024-03-10 07:30Z' ORDER BY c;
