# The cumulative statistics, EXPLAIN and the planner's statistics tell the truth with no manual step.
use strict;
use warnings;
use Test::More;
use WideCluster;

my $node = start_cluster('main', "autovacuum_naptime = 1s\nshared_preload_libraries = pg_stat_statements");

sub sql { return $node->safe_psql('postgres', shift) }

sub comes_to
{
	my ($query, $expected, $name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return ok($node->poll_query_until('postgres', $query, $expected), $name);
}

sql(q{
	CREATE EXTENSION pg_stat_statements;
	CREATE FOREIGN TABLE t (k int, c int, v text, s int OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
	CREATE TABLE parent (k int, v text) PARTITION BY HASH (k);
	CREATE FOREIGN TABLE part PARTITION OF parent FOR VALUES WITH (MODULUS 1, REMAINDER 0)
		SERVER wide OPTIONS (partition_key 'k')});
is(sql(q{SELECT last_flush, last_compaction FROM wide.tables WHERE name = 't'::regclass}),
	'|', 'a new table has had no maintenance');

# Each row has 16 bytes that do not compress.
for my $insert ('t SELECT i % 100, i, md5(i::text), 0', 'parent SELECT i, md5(i::text)')
{
	my ($bytes) =
	  sql("EXPLAIN (ANALYZE, WAL) INSERT INTO $insert FROM generate_series(1, 20000) i") =~
	  /WAL:.* bytes=(\d+)/;
	cmp_ok($bytes, '>', 16 * 20000, "EXPLAIN shows the WAL of INSERT INTO $insert");
}
is( sql(q{SELECT count(*) FROM pg_stat_statements
		  WHERE query LIKE '%INSERT INTO%' AND wal_bytes > 16 * 20000}),
	2, 'and so does pg_stat_statements');

comes_to(q{SELECT n_distinct FROM pg_stats WHERE tablename = 't' AND attname = 'k'},
	100, 'the planner gets its statistics');

my $reads = sql(q{SELECT reads FROM wide.tables WHERE name = 't'::regclass});
sql(q{
	UPDATE t SET v = 'changed' WHERE k = 1 AND c < 1000;
	DELETE FROM t WHERE k = 2;
	SELECT * FROM t WHERE k = 3 AND c = 3});
comes_to(
	qq{SELECT n_tup_ins, n_tup_upd, n_tup_del, n_live_tup, seq_scan >= $reads + 3, seq_tup_read > 0
	   FROM pg_stat_user_tables WHERE relname = 't_store'},
	'20000|10|200|19800|t|t', 'rows and scans are counted');

sql(q{INSERT INTO part SELECT i, 'again' FROM generate_series(1, 20000) i});
comes_to(q{SELECT live_rows, writes FROM wide.tables WHERE name = 'part'::regclass},
	'20000|40000', 'rows that were overwritten unread are soon counted once');

sql(q{VACUUM t_store; SELECT wide.compact('t')});
is( sql(q{SELECT live_rows, last_flush <= last_compaction, last_compaction <= now()
		  FROM wide.tables WHERE name = 't'::regclass}),
	'19800|t|t', 'maintenance keeps the count, and notes its times');

done_testing();
