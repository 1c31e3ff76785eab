# Racing writers of one key in a strict table, and with ON CONFLICT DO UPDATE.

setup
{
	CREATE FOREIGN TABLE t (k int, n int) SERVER wide OPTIONS (partition_key 'k', on_conflict 'error');
}

teardown { DROP FOREIGN TABLE t; }

session a
setup			{ LOAD 'wide_fdw'; BEGIN; }
step a_insert	{ INSERT INTO t VALUES (1, 1); }
step a_upsert	{ INSERT INTO t VALUES (1, 1) ON CONFLICT (k) DO UPDATE SET n = t.n + 1; }
step a_commit	{ COMMIT; }
step a_rollback	{ ROLLBACK; }

session b
setup			{ LOAD 'wide_fdw'; }
step b_snapshot	{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t; }
step b_insert	{ INSERT INTO t VALUES (1, 10); }
step b_upsert	{ INSERT INTO t VALUES (1, 10) ON CONFLICT (k) DO UPDATE SET n = t.n + 10; }
step b_end		{ ROLLBACK; }
step b_read		{ SELECT * FROM t; }

permutation a_insert b_insert a_commit b_read
permutation a_insert b_insert a_rollback b_read
permutation b_snapshot a_insert a_commit b_insert b_end
permutation a_upsert b_upsert a_commit b_read
permutation a_upsert b_upsert a_rollback b_read
permutation b_snapshot a_upsert a_commit b_upsert b_end
