# Write skew is caught, by key, by partition and by scan; unrelated work is not.

setup
{
	CREATE FOREIGN TABLE t (p int, c int, v int)
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	INSERT INTO t VALUES (1, 1, 10), (1, 2, 20), (2, 1, 30);
}

teardown { DROP FOREIGN TABLE t; }

session a
setup			{ BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_sum		{ SELECT sum(v) FROM t WHERE p = 1; }
step a_scan		{ SELECT count(*) FROM t; }
step a_absent	{ SELECT v FROM t WHERE p = 6 AND c = 1; }
step a_own		{ SELECT v FROM t WHERE p = 1 AND c = 1; }
step a_other	{ SELECT v FROM t WHERE p = 1 AND c = 2; }
step a_trim		{ SELECT FROM wide.cql('DELETE FROM t WHERE p = 1 AND c < 2'); }
step a_update	{ UPDATE t SET v = 0 WHERE p = 1 AND c = 1; }
step a_insert	{ INSERT INTO t VALUES (5, 1, 0); }
step a_load		{ SET LOCAL wide.log_size = 16; INSERT INTO t SELECT 5, i, 0 FROM generate_series(1, 200) i; }
step a_commit	{ COMMIT; }

session b
setup			{ BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_sum		{ SELECT sum(v) FROM t WHERE p = 1; }
step b_scan		{ SELECT count(*) FROM t; }
step b_absent	{ SELECT v FROM t WHERE p = 5 AND c = 1; }
step b_own		{ SELECT v FROM t WHERE p = 1 AND c = 2; }
step b_other	{ SELECT v FROM t WHERE p = 1 AND c = 1; }
step b_update	{ UPDATE t SET v = 0 WHERE p = 1 AND c = 2; }
step b_insert	{ INSERT INTO t VALUES (6, 1, 0); }
step b_commit	{ COMMIT; }

permutation a_sum b_sum a_update b_update a_commit b_commit
permutation a_update b_update a_sum b_sum a_commit b_commit
permutation a_absent b_absent a_insert b_insert a_commit b_commit
permutation a_scan b_scan a_insert b_insert a_commit b_commit
permutation a_absent b_absent a_load b_insert a_commit b_commit
permutation a_load b_insert a_absent b_absent a_commit b_commit
permutation a_other b_other a_update b_update a_commit b_commit
permutation a_other b_other a_trim b_update a_commit b_commit
permutation a_trim b_update a_other b_other a_commit b_commit

permutation a_own b_own a_update b_update a_commit b_commit
permutation a_update b_update a_commit b_commit
permutation a_sum b_absent a_update b_insert a_commit b_commit
