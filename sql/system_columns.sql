-- System columns are true or refused. A ctid lasts for the transaction.
CREATE FOREIGN TABLE t (k int, c int, v text, s int OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
CREATE FOREIGN TABLE one (k text, v int) SERVER wide OPTIONS (partition_key 'k');
INSERT INTO t SELECT k, c, k || '.' || c, k FROM generate_series(1, 3) k, generate_series(1, 1000) c;
INSERT INTO one VALUES ('a', 1), ('b', 2);
SELECT wide.create_view('t_by_v', 't', 'v');
SELECT wide.compact('t');

-- No row has an xmin, wherever a query asks for it.
SELECT xmin FROM t WHERE k = 1;
\echo :LAST_ERROR_SQLSTATE
\set VERBOSITY terse
SELECT t, xmax FROM t WHERE k = 1 FOR UPDATE;
SELECT count(cmin) FROM t;
UPDATE t SET v = 'x' WHERE k = 1 AND c = 1 AND cmax = '0';
SELECT FROM one a JOIN one b ON a.k = b.k AND a.v::text = b.xmin::text;
UPDATE t SET v = 'x' WHERE k = 1 AND c = 1 RETURNING xmin;
INSERT INTO t VALUES (1, 1) RETURNING xmax = 0;
DELETE FROM t WHERE k = 1 AND c = 1 RETURNING (SELECT t.cmin);
UPDATE t SET v = 'x' WHERE k = 1 AND c = 1 RETURNING ctid;
UPDATE one SET v = v WHERE k = 'a' RETURNING tableoid::regclass;

-- Other tables keep theirs.
CREATE TABLE parent (k int, v int) PARTITION BY LIST (k);
CREATE TABLE heap PARTITION OF parent FOR VALUES IN (1);
CREATE FOREIGN TABLE part PARTITION OF parent FOR VALUES IN (2) SERVER wide OPTIONS (partition_key 'k');
INSERT INTO parent VALUES (1, 1) RETURNING ctid;
INSERT INTO parent VALUES (2, 2) RETURNING xmin;
INSERT INTO parent VALUES (2, 2);
UPDATE one SET v = one.v FROM heap WHERE one.k = 'a' RETURNING heap.ctid, heap.xmax;
SELECT * FROM parent WHERE ctid = '(0,1)';
SELECT * FROM parent WHERE ctid = ANY (ARRAY(SELECT ctid FROM parent)) ORDER BY k;

-- Each row has one ctid, however it is reached, also once they outgrow memory.
BEGIN;
SET LOCAL work_mem = '64kB';
SAVEPOINT reading;
SELECT ctid AS first FROM t WHERE k = 1 AND c = 1 \gset
SELECT count(*), count(DISTINCT ctid) FROM (SELECT ctid FROM t UNION ALL SELECT ctid FROM t) twice;
ROLLBACK TO reading;
SELECT ctid = :'first' FROM t WHERE v = '1.1';
SELECT ctid = :'first' FROM t WHERE k IN (1, 2) ORDER BY c, k LIMIT 2 FOR UPDATE;
SELECT * FROM t WHERE ctid = :'first';
SELECT * FROM t WHERE ctid = :'first' FOR UPDATE;
SELECT * FROM t WHERE ctid = :'first' AND v = 'other';
SELECT * FROM one WHERE ctid = :'first';
SELECT count(*) FROM t WHERE ctid = ANY (ARRAY(SELECT ctid FROM t) || ARRAY[:'first', NULL, '(0,0)']::tid[]);
SELECT count(*) FROM t WHERE ctid = ANY ((SELECT NULL::tid[])::tid[]);
SET LOCAL parallel_setup_cost = 0;
SET LOCAL parallel_tuple_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
SELECT count(DISTINCT ctid) FROM t;
COMMIT;

-- It is not taken for another row afterwards, nor is one that is made up.
BEGIN;
SELECT count(ctid) FROM t;
SAVEPOINT stale;
SELECT * FROM t WHERE ctid = :'first';
\echo :LAST_ERROR_SQLSTATE
ROLLBACK TO stale;
SELECT format('(%s,%s)', p[0]::bigint, p[1] + 1) AS near
FROM t, LATERAL (SELECT ctid::text::point) place (p) WHERE k = 1 AND p[1] < 2000 LIMIT 1 \gset
SELECT * FROM t WHERE ctid = :'near';
ROLLBACK;

-- What postgres_fdw sends. As in a heap, a change gives the row another ctid.
SET plan_cache_mode = force_generic_plan;
PREPARE edit AS UPDATE t SET v = $2 WHERE ctid = $1 RETURNING k, c, v;
PREPARE remove AS DELETE FROM t WHERE ctid = $1 RETURNING k, c, v;
EXPLAIN (COSTS OFF) EXECUTE remove ('(0,1)');
BEGIN;
DECLARE rows CURSOR FOR SELECT ctid FROM t WHERE k = 2 FOR UPDATE;
FETCH rows \gset first_
FETCH rows \gset second_
EXECUTE edit (:'first_ctid', 'edited');
EXECUTE edit (:'first_ctid', 'again');
EXECUTE remove (:'second_ctid');
UPDATE t SET c = 2 WHERE k = 2 AND c = 3;
EXECUTE remove (:'second_ctid');
COMMIT;
SELECT * FROM t WHERE k = 2 LIMIT 3;

-- Deleting a few rows at a time. The statics stay, as when the rows are named by key.
DELETE FROM t WHERE ctid IN (SELECT ctid FROM t WHERE k = 3 ORDER BY c LIMIT 990);
DELETE FROM t WHERE k = 3 AND ctid = ANY (ARRAY(SELECT ctid FROM t WHERE k = 3 ORDER BY c LIMIT 8));
SELECT * FROM t WHERE k = 3;
DELETE FROM one WHERE ctid = (SELECT ctid FROM one WHERE k = 'a') RETURNING *;
SELECT * FROM wide.verify('t_by_v');
