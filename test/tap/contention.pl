# Loads, workers and writers that have none keep out of other transactions' way.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster('main', "autovacuum = off\nwide.log_size = 16kB\nallow_in_place_tablespaces = on");

sub sql { return $node->safe_psql('postgres', shift) }

sub create
{
	return "CREATE FOREIGN TABLE $_[0] (p int, v int) SERVER wide OPTIONS (partition_key 'p');";
}

sub rows { return "INSERT INTO $_[0] SELECT i, $_[3] FROM generate_series($_[1], $_[2]) i;" }

sub wait_until { return $node->poll_query_until('postgres', shift) }

sub start
{
	my ($session, $statement) = @_;

	return $session->query_until(qr/started/, "\\echo started\n$statement\n");
}

my ($first, $second, $loader) = map { $node->background_psql('postgres', on_error_stop => 0) } 1 .. 3;
my $pid = $loader->query_safe('SELECT pg_backend_pid()');
my $loader_waits = "SELECT cardinality(pg_blocking_pids($pid)) > 0";

# Two writers take turns, so that at every instant one of them holds a key of the load.
sql(create('t') . rows('t', 1, 1000, 0));
$first->query_safe('BEGIN; UPDATE t SET v = 1 WHERE p = 1');
start($loader, rows('t', 1, 1000, 2));

my $overtaken = 0;
for my $key (2 .. 1000)
{
	wait_until($loader_waits);
	$second->query("BEGIN; SELECT FROM t WHERE p = $key FOR UPDATE NOWAIT");
	$first->query_safe('COMMIT');
	($first, $second) = ($second, $first);
	last if $first->{stderr} or ++$overtaken == 30;
}
like($first->{stderr}, qr/could not obtain lock/, 'a load that is kept waiting starts to take its keys');
$first->{stderr} = '';
$first->query_safe('ROLLBACK');
is($loader->query_safe('SELECT count(*), min(v) FROM t'), '1000|2', 'and finishes');

# The nested read writes the outer statement's first row, which has to queue for its key.
sql(q{
	CREATE FUNCTION peek(n int) RETURNS int LANGUAGE plpgsql AS $$
	BEGIN
		IF n = 2 THEN
			BEGIN
				SET LOCAL lock_timeout = '10ms';
				PERFORM FROM t WHERE p = 1;
			EXCEPTION WHEN lock_not_available THEN
				RAISE LOG 'caught';
			END;
			PERFORM pg_advisory_xact_lock(1);
		END IF;
		RETURN n;
	END $$});
$first->query_safe('BEGIN; UPDATE t SET v = 3 WHERE p = 1; SELECT pg_advisory_xact_lock(1)');
start($loader, rows('t', 1, 2, 'peek(i)'));
$node->wait_for_log(qr/LOG:  caught/);
is(sql("SELECT count(*) FROM pg_locks WHERE pid = $pid AND locktype = 'tuple'"),
	0, 'an error caught in a nested write leaves none of its locks');
$first->query_safe('COMMIT');
$loader->query('SELECT');
like($loader->{stderr}, qr/could not finish writing/, 'the outer statement fails');
$loader->{stderr} = '';

sql(create('spilled') . "CREATE TABLESPACE scratch LOCATION ''");
my $spill = "SET temp_tablespaces = scratch; SET wide.batch_memory = '64kB'; SET log_temp_files = 0;"
  . ' SET work_mem = 65536;';
my $log_size = -s $node->logfile;

sql($spill . rows('spilled', 1, 20000, 0));
is_deeply([ slurp_file($node->logfile, $log_size) =~ /temporary file: path "(\w+)/g ],
	['pg_tblspc'], 'a load sorts in temp_tablespaces');
my (undef, undef, $error) = $node->psql('postgres', $spill . rows('spilled', 1, 20000, '1 / (20000 - i)'));
like($error, qr/\A[^\n]*division by zero\z/, 'one that fails closes its file quietly');
is(sql("SELECT count(*) FROM pg_tablespace s, pg_ls_tmpdir(s.oid) WHERE spcname = 'scratch'"),
	0, 'and removes it');

sub trickle
{
	my ($table) = @_;

	return join '', map { rows($table, 20 * $_ - 19, 20 * $_, 0) } 1 .. 200;
}

sub runs { return "SELECT count(*) FROM wide.runs('$_[0]') WHERE kind = 'run'" }

sql(create('alone') . "SELECT wide.create_view('alone_by_v', 'alone', 'v')");
$first->query_safe('SET wide.max_workers = 0; BEGIN;' . trickle('alone') . 'COMMIT');
cmp_ok(sql(runs('alone')), '>', 4, 'a writer with no worker flushes, but holding rows does not compact');
cmp_ok(sql(runs('alone_by_v')), '>', 4, 'nor does it compact a view');
$first->query_safe('BEGIN; INSERT INTO t VALUES (0, 0)');
cmp_ok(sql(runs($_)), '<', 4, "its next transaction compacts $_ first") for qw(alone alone_by_v);
is(sql("SELECT count(*) FROM pg_locks WHERE relation::regclass::text ~ 'alone'"), 0, 'and keeps no lock on them');
$first->query_safe('COMMIT');

# The worker has to wait for the catalog, which the writer's session has cached.
sql(create('patient'));
$first->query_safe('RESET wide.max_workers; INSERT INTO patient VALUES (1, 1)');
$second->query_safe('BEGIN; LOCK pg_foreign_table');
$loader->query_safe("ALTER DATABASE postgres SET lock_timeout = '1ms'");
$first->query_safe(join '', map { rows('patient', 20 * $_ - 19, 20 * $_, 0) } 1 .. 40);
ok( wait_until(
		"SELECT count(*) > 0 FROM pg_locks WHERE relation = 'pg_foreign_table'::regclass"
		  . " AND waitstart < clock_timestamp() - interval '100 ms'"),
	'a worker outwaits the lock_timeout of its database');
$second->query_safe('COMMIT');
ok(wait_until('SELECT (' . runs('patient') . ') > 0'), 'and does its work');

$_->quit for $first, $second, $loader;
done_testing();
