# The rows of a bulk load are held like any others, and it waits for those that others hold.

setup
{
	CREATE FOREIGN TABLE t (p int, c int, v int)
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	INSERT INTO t VALUES (1, 1, 10), (1, 2, 20), (2, 1, 30);
}

teardown { DROP FOREIGN TABLE t; }

session a
setup			{ BEGIN; SET LOCAL wide.log_size = 16; }
step a_load		{ INSERT INTO t SELECT 1, i, 1 FROM generate_series(1, 200) i; }
step a_commit	{ COMMIT; }
step a_rollback	{ ROLLBACK; }

session b
setup			{ BEGIN; SET LOCAL wide.log_size = 16; }
step b_add		{ UPDATE t SET v = v + 100 WHERE p = 1 AND c = 1 RETURNING v; }
step b_insert	{ INSERT INTO t VALUES (1, 150, 7); }
step b_beside	{ INSERT INTO t VALUES (1, 500, 7); }
step b_load		{ INSERT INTO t SELECT 1, i, 2 FROM generate_series(200, 400) i; }
step b_commit	{ COMMIT; }
step b_read		{ SELECT v, count(*) FROM t WHERE p = 1 GROUP BY v ORDER BY v; }

permutation a_load b_add a_commit b_commit
permutation a_load b_add a_rollback b_commit b_read
permutation a_load b_insert a_commit b_commit b_read
permutation b_insert a_load b_commit a_commit b_read
permutation a_load b_load a_commit b_commit b_read
permutation a_load b_beside b_read b_commit a_commit
