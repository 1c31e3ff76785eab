# FOR UPDATE and FOR SHARE, timeouts, deadlocks and prepared transactions.

setup
{
	CREATE FOREIGN TABLE t (p int, c int, v int)
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	INSERT INTO t VALUES (1, 1, 10), (1, 2, 20), (2, 1, 30);
}

teardown { DROP FOREIGN TABLE t; }

session a
setup			{ BEGIN; SET LOCAL deadlock_timeout = '100s'; }
step a_lock		{ SELECT v FROM t WHERE p = 1 ORDER BY c LIMIT 1 FOR UPDATE SKIP LOCKED; }
step a_share	{ SELECT v FROM t WHERE p = 1 AND c = 1 FOR SHARE; }
step a_add		{ UPDATE t SET v = v + 1 WHERE p = 1 AND c = 1; }
step a_add2		{ UPDATE t SET v = v + 1 WHERE p = 2 AND c = 1; }
step a_prepare	{ PREPARE TRANSACTION 'wide_locks'; }
step a_finish	{ COMMIT PREPARED 'wide_locks'; }
step a_commit	{ COMMIT; }

session b
setup			{ BEGIN; SET LOCAL deadlock_timeout = '10ms'; }
step b_next		{ SELECT v FROM t WHERE p = 1 ORDER BY c LIMIT 1 FOR UPDATE SKIP LOCKED; }
step b_nowait	{ SELECT v FROM t WHERE p = 1 AND c = 1 FOR UPDATE NOWAIT; }
step b_lock		{ SELECT v FROM t WHERE p = 1 AND v IN (10, 20) FOR UPDATE; }
step b_latest	{ SELECT v FROM t WHERE p = 1 AND c = 1 FOR UPDATE; }
step b_share	{ SELECT v FROM t WHERE p = 1 AND c = 1 FOR SHARE; }
step b_hurry	{ SET LOCAL lock_timeout = '20ms'; }
step b_add		{ UPDATE t SET v = v + 100 WHERE p = 1 AND c = 1 RETURNING v; }
step b_add2		{ UPDATE t SET v = v + 100 WHERE p = 2 AND c = 1; }
step b_commit	{ COMMIT; }

permutation a_lock b_next a_commit b_commit
permutation a_lock b_nowait a_commit b_commit
permutation a_lock b_add a_commit b_commit
permutation a_add b_latest a_commit b_commit
permutation a_add b_lock a_commit b_commit
permutation a_share b_share b_add a_commit b_commit
permutation a_share b_nowait a_commit b_commit
permutation a_add b_hurry b_add(*) b_commit a_commit
permutation a_add b_add2 a_add2(b_add) b_add(*) a_commit b_commit

# The tester cannot see a wait for a prepared transaction, so it is told of it.
permutation a_add a_prepare b_add(*) a_finish b_commit
