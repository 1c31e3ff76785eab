# A transaction keeps its snapshot, and cannot write over what it has not seen.

setup
{
	CREATE FOREIGN TABLE t (p int, c int, v int)
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	INSERT INTO t VALUES (1, 1, 10), (1, 2, 20), (2, 1, 30);
}

teardown { DROP FOREIGN TABLE t; }

session a
setup			{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t; }
step a_read		{ SELECT * FROM t ORDER BY p, c; }
step a_add		{ UPDATE t SET v = v + 1 WHERE p = 1 AND c = 1 RETURNING v; }
step a_delete	{ DELETE FROM t WHERE p = 1 AND c = 1; }
step a_lock		{ SELECT v FROM t WHERE p = 1 AND c = 1 FOR SHARE; }
step a_upsert	{ INSERT INTO t VALUES (1, 1, 0); }
step a_claim	{ INSERT INTO t VALUES (1, 1, 0) ON CONFLICT DO NOTHING; }
step a_load		{ SET LOCAL wide.log_size = 16; INSERT INTO t SELECT 1, i, 0 FROM generate_series(1, 200) i; }
teardown		{ ROLLBACK; }

session b
step b_begin	{ BEGIN; }
step b_add		{ UPDATE t SET v = v + 100 WHERE p = 1 AND c = 1; }
step b_lock		{ SELECT v FROM t WHERE p = 1 AND c = 1 FOR UPDATE; }
step b_churn	{ DELETE FROM t WHERE p = 2; INSERT INTO t VALUES (3, 1, 0); }
step b_compact	{ SELECT wide.compact('t'); }
step b_vacuum	{ VACUUM FREEZE t_store; }
step b_commit	{ COMMIT; }
step b_rollback	{ ROLLBACK; }

permutation b_add b_compact b_churn b_compact b_vacuum a_read
permutation b_add a_add
permutation b_add b_compact a_add
permutation b_add a_delete
permutation b_add a_lock
permutation b_add a_upsert
permutation b_add a_claim
permutation b_add a_load
permutation b_begin b_add a_add b_commit
permutation b_begin b_add a_add b_rollback

# A lock alone changes nothing.
permutation b_begin b_lock a_add b_commit
