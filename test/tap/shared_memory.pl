# Wide tables work whatever shared memory is left, and unused memtables give way to busy ones.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster('main', "autovacuum = off\nwide.log_size = 1MB\nwide.shared_memory = 4MB");

sub sql { return $node->safe_psql('postgres', shift) }

sub create
{
	return "CREATE FOREIGN TABLE $_[0] (p int, body text) SERVER wide OPTIONS (partition_key 'p');";
}

# Each statement logs about 60 kB.
sub trickle
{
	my ($table, $statements) = @_;

	return join '', map {
		"INSERT INTO $table SELECT $_ * 200 + i, repeat(md5(i::text), 8) FROM generate_series(1, 200) i;"
	} 1 .. $statements;
}

sub works
{
	my ($when) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	is(sql('SELECT count(*) FROM kept'), 200, "a table is read $when");
	sql('TRUNCATE t;' . trickle('t', 20));
	is(sql("SELECT FROM wide.compact('t'); SELECT count(*) FROM t") + 0, 4000, "one is written $when");
	is_sound($node, 't', $when);
	return;
}

sub restart_and_fill_lock_table
{
	$node->restart;

	my (undef, undef, $error) = $node->psql('postgres',
		'SELECT count(pg_advisory_xact_lock(g)) FROM generate_series(1, 100000) g');

	like($error, qr/out of shared memory/, 'locks use up the spare shared memory');
	return;
}

sql(create('t') . create('kept') . trickle('kept', 1));

restart_and_fill_lock_table();
works('with no spare shared memory');

# A limit on the size of files stands in for a small /dev/shm.
sub read_with_segments_up_to
{
	my ($bytes) = @_;
	my $session = $node->background_psql('postgres');
	my $pid = $session->query_safe('SELECT pg_backend_pid()');

	system_or_bail('prlimit', "--pid=$pid", "--fsize=$bytes:");
	is($session->query_safe('SELECT count(*), (SELECT shared_bytes FROM wide.stats) FROM kept'),
		'200|0', "a table is read where no segment may exceed $bytes bytes");
	$session->quit;
	return;
}

restart_and_fill_lock_table();
read_with_segments_up_to(0);
works('beside a process that had no shared memory at all');

$node->restart;
read_with_segments_up_to(1024 * 1024);
like(slurp_file($node->logfile), qr/LOG:  could not resize shared memory.*\n.*wide\.shared_memory/,
	'the log says why');
works('with no pool');

$node->restart;
sql(join '', map { create("idle$_") . trickle("idle$_", 2) } 1 .. 40);
cmp_ok(sql('SELECT used_bytes::float8 / shared_bytes FROM wide.stats'), '>', 0.875, 'idle tables fill the pool');
is(sql('TRUNCATE t;' . trickle('t', 14) . "SELECT count(*), bool_and(kind = 'log') FROM wide.runs('t')"),
	'1|t', 'yet a busy table does not seal its log early');

sql('DROP FOREIGN TABLE ' . join ', ', map { "idle$_" } 1 .. 40);
is(sql('SELECT memtables FROM wide.stats'), 1, 'dropped tables leave the pool');
sql('TRUNCATE t');
is(sql('SELECT memtables FROM wide.stats'), 0, 'so do truncated ones');

# Together, the whole logs of these would need more than the pool.
my $evictions = sql('SELECT evictions FROM wide.stats');

sql(join('', map { create("busy$_") } 1 .. 6) . 'SET wide.max_workers = 0;' . join '',
	map { trickle('busy' . (1 + $_ % 6), 1) } 1 .. 120);
is(sql('SELECT evictions FROM wide.stats'), $evictions, 'busy tables do not evict each other');

done_testing();
