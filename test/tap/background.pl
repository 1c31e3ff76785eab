# Nobody has to ask for maintenance: workers flush and compact, space is used again, and
# autovacuum keeps an idle table from wraparound.
use strict;
use warnings;

use Test::More;
use WideCluster;

my $node = start_cluster('main', "wide.log_size = 128kB\nautovacuum_naptime = 1\nautovacuum = off");

sub sql { return $node->safe_psql('postgres', shift) }

sql(q{CREATE FOREIGN TABLE t (p int, body text) SERVER wide OPTIONS (partition_key 'p')});

# The same 5,000 rows, twenty times over.
sql(join '',
	map { "INSERT INTO t SELECT $_ % 100 * 50 + i, md5(($_ * i)::text) FROM generate_series(1, 50) i;" }
	  0 .. 1999);
ok( $node->poll_query_until(
		'postgres',
		"SELECT count(*) = 0 FROM pg_stat_activity WHERE backend_type = 'wide_fdw maintenance'"),
	'idle workers exit');
is(sql('SELECT count(*) FROM t'), 5000, 'every row is there');
cmp_ok(sql("SELECT sum(records) FROM wide.runs('t')"), '<', 20000, 'most old versions are gone');
cmp_ok(sql("SELECT wide.size('t')"), '<', 2 * 1024 * 1024, 'their space was used again');
is_sound($node, 't', 'after that');

# Two tiers are no reason to compact, nor is a tenth of the rows deleted, until reads pay for them.
sub read_often
{
	my ($times, $condition) = @_;
	sql(qq{SET wide.tombstone_warn_threshold = -1;
		DO \$\$ BEGIN FOR i IN 1..$times LOOP PERFORM FROM r WHERE $condition; END LOOP; END \$\$});
}
my $shape = "SELECT count(DISTINCT tier), sum(tombstones) FROM wide.runs('r') WHERE kind = 'run'";

sub reads_merge
{
	my ($condition, $times) = @_;
	for (1 .. 200)
	{
		read_often($times, $condition);
		return 1 if sql($shape) eq '1|0';
	}
	return 0;
}

sql(q{CREATE FOREIGN TABLE r (p int, c int) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	INSERT INTO r SELECT i % 2, i FROM generate_series(1, 40000) i; SELECT wide.compact('r');
	INSERT INTO r VALUES (0, 0); SELECT wide.flush('r')});
read_often(1000, 'p = 0 AND c < 3');
is(sql($shape), '2|0', 'a few reads of two tiers leave them apart');
ok(reads_merge('p = 0 AND c < 3', 1000), 'many have them merged');

sql(q{DELETE FROM r WHERE p = 1 AND c % 10 = 1 AND c < 20000; SELECT wide.flush('r')});
like(sql($shape), qr/\|2000$/, 'scattered tombstones stay');
ok(reads_merge('p = 1', 20), 'until reads have passed them often');
is(sql('SELECT count(*) FROM r'), 38001, 'and the rows are all there');

# The log names a committed and an aborted transaction when the table falls idle.
sql("INSERT INTO t VALUES (-1, 'committed'); BEGIN; INSERT INTO t VALUES (-2, 'aborted'); ROLLBACK");
my $digest = digest_of($node, 't');
$node->append_conf('postgresql.conf', "autovacuum = on\nautovacuum_freeze_max_age = 100000");
skip_transactions($node);

ok( $node->poll_query_until('postgres',
		"SELECT age(relfrozenxid) < 100000 FROM pg_class WHERE relname = 't_store'"),
	'autovacuum freezes an idle table');
is(sql("SELECT bool_and(frozen) FROM wide.runs('t')"), 't', 'no run names a transaction');
is(digest_of($node, 't'), $digest, 'the rows are as they were');

done_testing();
