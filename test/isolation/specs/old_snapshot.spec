# What a snapshot sees of columns that are added, and of rows that expire, while it lasts.

setup
{
	CREATE FOREIGN TABLE t (k int, c int, v int) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
	INSERT INTO t VALUES (1, 1, 1), (2, 1, 1);
	SELECT FROM wide.create_view('t_by_v', 't', 'v');
}

teardown { DROP FOREIGN TABLE t_by_v; DROP FOREIGN TABLE t; }

session old
step begin	{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS snapshot; }
step read	{ SELECT * FROM t ORDER BY k; }
step view	{ SELECT * FROM t_by_v WHERE v = 1; }
step others	{ SELECT k, v FROM t ORDER BY k; }
step dump	{ SELECT count(*) AS records, count(*) FILTER (WHERE s::text LIKE '% z=%') AS with_z FROM t_store s; }
step update	{ UPDATE t SET v = z WHERE k = 1 RETURNING *; }
step brief	{ SELECT wide.put('t', jsonb_build_object('k', 3, 'c', 1, 'v', 1), ttl => '3 seconds'); }
step first	{ BEGIN ISOLATION LEVEL REPEATABLE READ; SAVEPOINT s; SELECT count(*) FROM t; ROLLBACK TO s; }
step workers
{
	SET LOCAL parallel_setup_cost = 0;
	SET LOCAL parallel_tuple_cost = 0;
	SET LOCAL min_parallel_table_scan_size = 0;
	SET LOCAL parallel_leader_participation = off;
	SELECT k FROM t ORDER BY k;
}
step write
{
	SELECT FROM wide.put('t', jsonb_build_object('k', 4, 'c', 1), ttl => '1 hour');
	SELECT wide.writetime(t) = statement_timestamp() AS written_now, wide.ttl(t) > '1 hour' AS ends_from_now
	FROM t WHERE k = 4;
}
step declare
{
	BEGIN;
	SELECT FROM wide.put('t', jsonb_build_object('k', 3, 'c', 1), ttl => '10 ms');
	DECLARE rows CURSOR FOR SELECT k FROM t WHERE k = 1 UNION ALL SELECT k FROM t WHERE k = 3;
}
step fetch	{ FETCH rows; }
step commit	{ COMMIT; }

session new
step constant	{ ALTER FOREIGN TABLE t ADD z int NOT NULL DEFAULT 5; }
step static		{ ALTER FOREIGN TABLE t ADD s int OPTIONS (static 'true') NOT NULL DEFAULT 6; }
step volatile	{ ALTER FOREIGN TABLE t ADD r float8 NOT NULL DEFAULT random(); }
step change		{ UPDATE t SET z = 7 WHERE k = 2; }
step expire		{ SELECT FROM pg_sleep(3); }
step pause		{ SELECT FROM pg_sleep(0.02); }
step purge		{ SELECT FROM wide.compact('t'); SELECT count(*) FROM t; }

permutation begin constant change purge read view dump update commit dump
permutation begin static read view commit
permutation begin volatile others read commit
permutation begin volatile view commit
permutation brief first expire purge read view workers write commit read
permutation declare fetch pause fetch commit
