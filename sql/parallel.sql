-- Scans of a whole table, shared among processes by token.
\set ECHO none
\i sql/include/explain.sql
\set ECHO all
CREATE FOREIGN TABLE t (p int, c int, v int8) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t SELECT i % 500, i, i FROM generate_series(1, 20000) i;
SELECT wide.compact('t');
DELETE FROM t WHERE p = 1;
ANALYZE t;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET max_parallel_workers_per_gather = 2;

EXPLAIN (COSTS OFF) SELECT count(*), sum(c), max(v) FROM t;
SELECT count(*), sum(c), max(v) FROM t;
EXPLAIN (COSTS OFF) SELECT sum(v), avg(c) FROM t;
SELECT sum(v), round(avg(c)) FROM t;
SELECT count(*), count(DISTINCT c) FROM (SELECT c FROM t OFFSET 0) every_row;
SELECT (SELECT count(*) FROM t WHERE wide.token(p) < 5) + (SELECT count(*) FROM t WHERE wide.token(p) >= 5) AS halves;
SELECT count(*), max(c) FROM t WHERE wide.token(p) = wide.token(1);

-- The workers' counts reach EXPLAIN, and the leader alone warns.
SET parallel_leader_participation = off;
SET wide.tombstone_warn_threshold = 39;
\set VERBOSITY terse
SELECT tombstones FROM work_of('SELECT count(*) FROM t');
RESET wide.tombstone_warn_threshold;

-- The guard holds.
SELECT count(*) FROM t WHERE v < 100;
SET wide.allow_filtering = on;
SELECT count(*) FROM t WHERE v < 100;

-- Workers see what the transaction has written, and only that.
BEGIN;
INSERT INTO t VALUES (1000, 1, 1), (1001, 1, 1);
SELECT count(*) FROM t;
SAVEPOINT undone;
DELETE FROM t WHERE p = 2;
SELECT count(*) FROM t;
ROLLBACK TO undone;
SELECT count(*) FROM t;
ROLLBACK;

-- They agree with the leader on what has expired.
SELECT wide.put('t', '{"p": 1000, "c": 1}', ttl => '1 day');
SELECT count(*) FROM t;
SET wide.clock_offset = '2 days';
SELECT count(*) FROM t;
RESET wide.clock_offset;

-- They look up keys for a join, and start again for a rescan.
CREATE TABLE keys WITH (parallel_workers = 2) AS SELECT generate_series(1, 100) AS k;
ANALYZE keys;
EXPLAIN (COSTS OFF) SELECT count(*) FROM keys JOIN t ON p = k;
SELECT count(*) FROM keys JOIN t ON p = k;
SET enable_material = off;
SELECT i, n FROM (VALUES (1), (2)) loops (i) LEFT JOIN (SELECT count(*) AS n FROM t) counted ON true;

-- With no worker to be had, the leader reads every slice.
SET max_parallel_workers = 0;
SELECT count(*) FROM t;
