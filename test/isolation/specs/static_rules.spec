# Constraints, views, row locks and RETURNING keep their meaning while statics change.

setup
{
	CREATE FOREIGN TABLE capped (k int, c int, v int, cap int OPTIONS (static 'true'), CHECK (v <= cap))
		SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
	CREATE FOREIGN TABLE plain (k int, c int, v int, s int OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
	CREATE FOREIGN TABLE viewed (k int, c int, v int, s int OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
	INSERT INTO capped VALUES (1, 1, 0, 10), (1, 2, 0, 10);
	INSERT INTO plain VALUES (1, 1, 0, 0), (1, 2, 0, 0);
	INSERT INTO viewed VALUES (1, 1, 0, 0);
	DO $$ BEGIN PERFORM wide.create_view('by_v', 'viewed', 'v'); END $$;
	CREATE FUNCTION pause() RETURNS int LANGUAGE sql
		AS 'SELECT pg_advisory_xact_lock_shared(1); SELECT 1';
}

teardown
{
	DROP FOREIGN TABLE capped, plain, viewed CASCADE;
	DROP FUNCTION pause;
}

session a
step a_begin		{ BEGIN; }
step a_snapshot		{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM plain; }
step a_lower		{ UPDATE capped SET cap = 5 WHERE k = 1 AND c = 1; }
step a_lock			{ SELECT s FROM plain WHERE k = 1 AND c = 1 FOR UPDATE; }
step a_lock_row		{ SELECT v FROM plain WHERE k = 1 AND c = 1 FOR UPDATE; }
step a_returning	{ UPDATE plain SET v = 1 WHERE k = 1 AND c = 1 RETURNING s; }
step a_insert		{ INSERT INTO plain (k, c) VALUES (1, 3) RETURNING s; }
step a_slow_row		{ UPDATE viewed SET v = v + pause() WHERE k = 1 AND c = 1; }
step a_commit		{ COMMIT; }

session b
step b_begin		{ BEGIN; }
step b_add			{ INSERT INTO capped (k, c, v) VALUES (1, 3, 8); }
step b_raise		{ UPDATE capped SET v = 8 WHERE k = 1 AND c = 2; }
step b_static		{ UPDATE plain SET s = s + 10 WHERE k = 1 AND c = 2; }
step b_viewed		{ UPDATE viewed SET s = s + 1 WHERE k = 1 AND c = 1; }
step b_commit		{ COMMIT; }

session gate
step close			{ DO $$ BEGIN PERFORM pg_advisory_lock(1); END $$; }
step open			{ DO $$ BEGIN PERFORM pg_advisory_unlock(1); END $$; }
step read_view		{ SELECT v, s FROM by_v; }

# Whichever comes second fails.
permutation a_begin a_lower b_add a_commit
permutation a_begin a_lower b_raise a_commit
permutation b_begin b_add a_lower b_commit
permutation a_snapshot b_add a_lower a_commit

# A lock covers the statics that the query reads, and only those.
permutation a_begin a_lock b_static a_commit
permutation b_begin b_static a_lock b_commit
permutation a_begin a_lock_row b_static a_commit

# RETURNING shows the snapshot's statics.
permutation a_snapshot b_static a_returning a_insert a_commit

# The writer of a row holds the statics first, so the two cannot deadlock.
permutation close a_slow_row b_viewed open read_view
