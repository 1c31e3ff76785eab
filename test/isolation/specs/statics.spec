# Writers of different rows queue on the statics that they both change, and only then.

setup
{
	CREATE FOREIGN TABLE t (p int, c int, v int, s int OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	INSERT INTO t VALUES (1, 1, 0, 0), (1, 2, 0, 0);
}

teardown { DROP FOREIGN TABLE t; }

session a
setup			{ BEGIN; }
step a_static	{ UPDATE t SET s = s + 1 WHERE p = 1 AND c = 1; }
step a_commit	{ COMMIT; }

session b
step b_static	{ UPDATE t SET s = s + 10 WHERE p = 1 AND c = 2; }
step b_row		{ UPDATE t SET v = 5 WHERE p = 1 AND c = 2; }
step b_read		{ SELECT * FROM t; }

permutation a_static b_static a_commit b_read
permutation a_static b_row a_commit b_read
