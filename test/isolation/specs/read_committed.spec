# Writers of one row queue, and the later one works on the earlier one's result.

setup
{
	CREATE FOREIGN TABLE t (p int, c int, v int)
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	INSERT INTO t VALUES (1, 1, 10), (1, 2, 20), (2, 1, 30);
}

teardown { DROP FOREIGN TABLE t; }

session a
setup			{ BEGIN; }
step a_add		{ UPDATE t SET v = v + 1 WHERE p = 1 AND c = 1; }
step a_delete	{ DELETE FROM t WHERE p = 1 AND c = 1; }
step a_insert	{ INSERT INTO t VALUES (1, 1, 500); }
step a_claim	{ INSERT INTO t VALUES (3, 1, 1) ON CONFLICT DO NOTHING RETURNING v; }
step a_move		{ UPDATE t SET c = 11 WHERE p = 1 AND c = 1; }
step a_shift	{ UPDATE t SET c = c - 1 WHERE p = 1; }
step a_compact	{ SELECT wide.compact('t'); }
step a_save		{ SAVEPOINT s; }
step a_undo		{ ROLLBACK TO s; }
step a_commit	{ COMMIT; }
step a_rollback	{ ROLLBACK; }

session b
step b_add		{ UPDATE t SET v = v + 100 WHERE p = 1 RETURNING c, v; }
step b_cas		{ UPDATE t SET v = 0 WHERE p = 1 AND c = 1 AND v = 10 RETURNING v; }
step b_delete	{ DELETE FROM t WHERE p = 1 AND c = 1 RETURNING v; }
step b_claim	{ INSERT INTO t VALUES (3, 1, 2) ON CONFLICT DO NOTHING RETURNING v; }
step b_other	{ UPDATE t SET v = v + 100 WHERE p = 1 AND c = 2; INSERT INTO t VALUES (1, 3, 0); }
step b_read		{ SELECT * FROM t ORDER BY p, c; }

permutation a_add b_add a_commit
permutation a_add b_add a_rollback
permutation a_add b_cas a_commit
permutation a_add b_delete a_commit
permutation a_delete b_add a_commit

# A lock holds in a run as in the log, and ends with its savepoint.
permutation a_add a_compact b_add a_commit
permutation a_save a_add b_add a_undo a_commit

# A row is followed when it moves, and is not mistaken for one that takes its key.
permutation a_move b_add a_commit b_read
permutation a_move b_delete a_commit
permutation a_shift b_add a_commit
permutation a_delete a_insert b_add a_commit

permutation a_claim b_claim a_commit
permutation a_claim b_claim a_rollback

# Neither a reader nor the writer of another row waits.
permutation a_add b_other b_read a_commit
