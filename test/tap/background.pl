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
