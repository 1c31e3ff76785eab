# When a changed row of an ordinary table is checked again, the wide row that it was joined to keeps
# its system columns.

setup
{
	CREATE FOREIGN TABLE t (k int) SERVER wide OPTIONS (partition_key 'k');
	CREATE TABLE plain (k int, n int, place tid, origin regclass);
	INSERT INTO t VALUES (1);
	INSERT INTO plain VALUES (1, 0);
}

teardown { DROP FOREIGN TABLE t; DROP TABLE plain; }

session a
setup			{ BEGIN; }
step a_update	{ UPDATE plain SET n = 1; }
step a_commit	{ COMMIT; }

session b
setup			{ BEGIN; }
step b_update	{ UPDATE plain SET place = t.ctid, origin = t.tableoid FROM t WHERE t.k = plain.k; }
step b_read		{ SELECT n, origin, place = (SELECT ctid FROM t) AS same_ctid FROM plain; }
teardown		{ COMMIT; }

permutation a_update b_update a_commit b_read
