# Running short of something gives a clear error or a slower success, and loses nothing.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster(
	'main', q{
	wal_level = minimal
	max_wal_senders = 0
	max_worker_processes = 0
	autovacuum = off
	shared_buffers = 4MB
	work_mem = 16MB
	wide.shared_memory = 512kB
	wide.batch_memory = 1MB});

sub sql { return $node->safe_psql('postgres', shift) }

sub create
{
	return "CREATE FOREIGN TABLE $_[0] (p int, c int, body text)"
	  . " SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');";
}

sub rows { return "SELECT i % 100, i, md5(i::text) FROM generate_series($_[0], $_[1]) i" }

sub trickle
{
	my ($table, $statements) = @_;

	return join '', map { "INSERT INTO $table " . rows(100 * $_ - 99, 100 * $_) . ';' } 1 .. $statements;
}

sub holds
{
	my ($table, $count, $when) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	is(digest_of($node, $table), digest_of($node, '(' . rows(1, $count) . ')'), "$table is whole $when");
	is_sound($node, $table, $when);
	return;
}

# With wal_level minimal, a table that is loaded as it is created is synced rather than logged.
sql('BEGIN;' . create('t') . trickle('t', 2) . 'INSERT INTO t ' . rows(1, 20000) . '; COMMIT');
$node->stop('immediate');
$node->start;
holds('t', 20000, 'after a crash under wal_level minimal');

sql(create('no_worker') . "SET wide.log_size = '16kB';" . trickle('no_worker', 100));
holds('no_worker', 10000, 'with no worker to be had');
cmp_ok(sql("SELECT count(DISTINCT tier) FROM wide.runs('no_worker')"),
	'<=', 16, 'the writer compacts for itself');

sql(join '', map { create("crowd$_") . trickle("crowd$_", 20) } 1 .. 8);
holds("crowd$_", 2000, 'though the memtables do not fit') for 1, 8;
cmp_ok(sql('SELECT evictions FROM wide.stats'), '>', 0, 'memtables were evicted');

my ($status, undef, $error) = $node->psql('postgres',
	"INSERT INTO t SELECT 1, i, pg_cancel_backend(pg_backend_pid() * (i = 90000)::int * nullif(i / 90000, 0))"
	  . ' FROM generate_series(1, 100000) i');
like($error, qr/canceling statement due to user request/, 'a load can be cancelled');
holds('t', 20000, 'after that');

# A limit on the size of files stands in for a full disk.  Segments of WAL stay under it.
my $session = $node->background_psql('postgres', on_error_stop => 0);
my $pid = $session->query_safe('SELECT pg_backend_pid()');
my $load = 'INSERT INTO t ' . rows(1, 100000);

system_or_bail('prlimit', "--pid=$pid", '--fsize=1200000:');
for my $case ([ '1MB', 'could not write to file' ], [ '64MB', 'could not extend file' ])
{
	$session->query("SET wide.batch_memory = '$case->[0]'; $load");
	like($session->{stderr}, qr/ERROR:  $case->[1]/, "with no room, $case->[1]");
	$session->{stderr} = '';
	holds('t', 20000, 'after that');
}
system_or_bail('prlimit', "--pid=$pid", '--fsize=unlimited:');
$session->query_safe($load);
holds('t', 100000, 'once there is room again');

# Memory does not grow with the number of tables, nor with the size of a load.
my $tables = $ENV{TABLES} // 30;
my $each = $ENV{ROWS} // 8000;
sql(join '', map { create("many$_") } 1 .. $tables);
my ($kilobytes) = slurp_file("/proc/$pid/status") =~ /VmData:\s+(\d+)/;

system_or_bail('prlimit', "--pid=$pid", '--data=' . ($kilobytes + 32 * 1024) * 1024 . ':')
  unless $ENV{ASAN};
$session->query_safe("SET wide.batch_memory = '1MB'; SET wide.log_size = '1MB'; BEGIN;"
	  . join('', map { "INSERT INTO many$_ " . rows(1, $each) . ';' } 1 .. $tables)
	  . "INSERT INTO t SELECT 1, -i, repeat(md5(i::text), 300) FROM generate_series(1, 8000) i; COMMIT");
is(sql(join(' UNION ', map { "SELECT count(*) FROM many$_" } 1 .. $tables)),
	$each, 'one transaction loads many tables under a cap on memory');

$session->query("INSERT INTO t VALUES (1, 1, repeat('x', 16 * 1024 * 1024 + 1))");
like($session->{stderr}, qr/row is too big/, 'a row past the limit is refused under that cap');
$session->quit;

done_testing();
