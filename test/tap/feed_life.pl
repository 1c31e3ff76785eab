# A feed through restarts, purges, dumps and pg_upgrade, and the life of its worker.
use strict;
use warnings;

use Cwd ();
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes ();
use WideCluster;

my $node = start_cluster('main', "max_prepared_transactions = 2\nautovacuum = off\nclient_min_messages = error");
my $dir = PostgreSQL::Test::Utils::tempdir;

sub query
{
	my ($sql, $database) = @_;

	return $node->safe_psql($database // 'postgres', $sql);
}

sub changes
{
	my ($feed, $cursor) = @_;

	return "SELECT string_agg(op || ' ' || (key->>'k'), ', ') FROM wide.changes('$feed', "
	  . ($cursor ? "'$cursor')" : 'NULL)');
}

sub last_cursor
{
	return query("SELECT max(cursor) FROM wide.changes('$_[0]')");
}

sub error_of
{
	return ($node->psql($_[1] // 'postgres', $_[0]))[2];
}

query(
	q{CREATE ROLE alice LOGIN;
	CREATE SCHEMA app AUTHORIZATION alice;
	SET ROLE alice;
	CREATE FOREIGN TABLE app.t (k int, v text) SERVER wide OPTIONS (partition_key 'k');
	CREATE FOREIGN TABLE app.unrelated (k int) SERVER wide OPTIONS (partition_key 'k');
	SELECT wide.create_feed('f', 'app.t', '3 days');
	INSERT INTO app.t VALUES (1, 'lasting');
	ALTER FOREIGN TABLE app.t ALTER v TYPE text USING upper(v)});

# With no worker to be had, expiries wait, and nothing purges them.
$node->append_conf('postgresql.conf', 'max_worker_processes = 0');
$node->restart;

my $cursor = last_cursor('f');

like(error_of(q{SET client_min_messages = warning; SELECT wide.put('app.t', '{"k": 2, "v": "last"}', '1 ms')}),
	qr/WARNING:  could not start a worker to add expiries/, 'a writer is told that there is no worker');
$node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM app.t');
query("SELECT wide.compact('app.t'); VACUUM FREEZE app.t_store");
is(query(changes('f', $cursor)), 'insert 2', 'the expiry waits');
$node->append_conf('postgresql.conf', 'max_worker_processes = 8');
$node->stop('immediate');
$node->start;

my $xmax = 'pg_snapshot_xmax(pg_current_snapshot())';
my $xid = query("SELECT $xmax");

query('TABLE app.unrelated');
ok($node->poll_query_until('postgres', "SELECT $xmax > '$xid'"), 'the use of any table starts the worker');
ok( $node->poll_query_until(
		'postgres', "SELECT count(*) = 1 FROM wide.changes('f') WHERE op = 'expire' AND old->>'v' = 'last'"),
	'which gives the expiry with its values');

# A transaction that is prepared for longer than is retained is waited for.  A machine that is too
# slow to use a cursor in time tries again, with a feed that retains more.
my $purge = "SELECT txid_current() * 0 + count(*) FROM wide.compact('brief_feed')";
my ($stale, $given);

for (my $retain = 1; !defined $given; $retain *= 2)
{
	query(
		qq{DROP FOREIGN TABLE IF EXISTS brief;
		CREATE FOREIGN TABLE brief (k int) SERVER wide OPTIONS (partition_key 'k');
		SELECT wide.create_feed('brief', 'brief', '$retain seconds');
		BEGIN; INSERT INTO brief VALUES (1); PREPARE TRANSACTION 'slow'});
	$stale = '';
	$stale = query(q{INSERT INTO brief VALUES (2); SELECT max(cursor) FROM wide.changes('brief')}) until $stale;
	$node->poll_query_until('postgres', "SELECT ($purge) = 1 AND NOT EXISTS (TABLE brief_feed)") or die;

	my $started = Time::HiRes::time();
	my (undef, $keys) = $node->psql(
		'postgres', q{INSERT INTO brief VALUES (3);
		SELECT coalesce(max(cursor), '') AS cursor FROM wide.changes('brief') \gset
		COMMIT PREPARED 'slow';
		SELECT key FROM wide.changes('brief', :'cursor')});

	$given = $keys if Time::HiRes::time() - $started < $retain;
}
is($given, '{"k": 1}', 'an old prepared transaction is not purged, and not missed');
ok( $node->poll_query_until(
		'postgres', "SELECT ($purge) = 1 AND NOT EXISTS (SELECT FROM wide.runs('brief_feed') WHERE records > 0)"),
	'old changes are purged');
like(error_of(changes('brief', $stale)), qr/no longer retained/, 'and a cursor from before is refused');
query('DROP FOREIGN TABLE brief');

# A reader that stays connected through a promotion is use enough to start the worker.
$node->append_conf('postgresql.conf', "wal_level = replica\nmax_wal_senders = 2\nmax_worker_processes = 0");
$node->restart;
query(
	q{CREATE FOREIGN TABLE idle (k int) SERVER wide OPTIONS (partition_key 'k');
	SELECT wide.create_feed('idle', 'idle');
	SELECT wide.put('idle', '{"k": 1}', '1 ms')});
$node->stop;
$node->append_conf('postgresql.conf', 'max_worker_processes = 8');
$node->set_standby_mode;
$node->start;

my $reader = $node->background_psql('postgres');

$reader->query_safe(changes('idle'));
is($reader->query_safe(changes('idle')), 'insert 1', 'a standby adds no expiry');
$node->promote;

my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;

Time::HiRes::sleep(0.1) while $reader->query_safe(changes('idle')) eq 'insert 1' && time < $deadline - 1;
is($reader->query_safe(changes('idle')), 'insert 1, expire 1', 'until it is promoted');
$reader->quit;

# Each round takes a process and an xid, so a row that stays locked must not make them spin.
query(q{BEGIN; SELECT wide.put('idle', '{"k": 2}', '1 ms'); PREPARE TRANSACTION 'held'});

my $since = Time::HiRes::time();

$xid = query('SELECT txid_current()');
$node->poll_query_until('postgres', "SELECT ${xmax}::text::int8 > $xid + 4") or die;
cmp_ok(Time::HiRes::time() - $since, '>=', 1, 'the worker rests between rounds');
query("COMMIT PREPARED 'held'");
query('DROP FOREIGN TABLE idle');

# The worker is not in the way of copying or dropping a database, though it has an alarm to wait for.
query(q{SELECT wide.put('app.t', '{"k": 3}', '1 day')});
query('CREATE DATABASE copied TEMPLATE postgres STRATEGY file_copy', 'template1');
query(q{SELECT wide.put('app.t', '{"k": 4}', '1 ms')}, 'copied');
ok($node->poll_query_until('copied', changes('f', $cursor), 'insert 2, expire 2, insert 3, insert 4, expire 4'),
	'a copy of the database goes on by itself');
query('DROP DATABASE copied');

# A restore brings the changes, adds none for its rows, sets their alarms, and refuses old cursors.
my $history = 'insert 1, insert 2, expire 2, insert 3';

query('ALTER TABLE app.f_feed DISABLE TRIGGER ALL');
$node->command_ok([ qw(pg_dump -Fc -f), "$dir/all.dump", 'postgres' ], 'pg_dump');
$node->command_ok([ qw(pg_dump -U alice -n app -f), "$dir/app.sql", 'postgres' ], 'pg_dump by the owner');

my $contents = (run_command([ qw(pg_restore -lv), "$dir/all.dump" ]))[0];
my ($awaited) = $contents =~ /TRIGGER app f_feed feed .*\n;\s+depends on:(.*)/;

for my $store (qw(t_store f_feed_store))
{
	my ($entry) = $contents =~ /^(\d+);.* TABLE app $store /m;

	like($awaited, qr/\b$entry\b/, "a parallel restore links the feed after it has filled $store");
}

sub check_restored
{
	my ($database) = @_;

	is(query(changes('f'), $database), $history, "$database has the changes");
	is(query('SELECT name, tbl, retain FROM wide.feeds', $database), 'f|app.t|3 days', 'and the feed');
	is(query("SELECT count(*) FROM app.f_feed WHERE shard = 0 AND part = 0", $database), 1, 'and the alarm');
	like(error_of(changes('f', $cursor), $database), qr/invalid cursor for feed/, 'but not its cursors');
	query(q{SELECT wide.put('app.t', '{"k": 1, "v": "brief"}', '1 ms')}, $database);
	ok($node->poll_query_until($database, changes('f'), "$history, update 1, expire 1"), 'and goes on');
	return;
}

query('CREATE DATABASE parallel STRATEGY file_copy');
$node->command_ok([ qw(pg_restore -j 3 -d parallel), "$dir/all.dump" ], 'a parallel restore');
check_restored('parallel');
$node->command_ok([ qw(pg_restore --clean -d parallel), "$dir/all.dump" ], 'a restore over that');
is(query(changes('f'), 'parallel'), $history, 'brings the feed as it was');

query('CREATE DATABASE owned OWNER alice STRATEGY file_copy');
query('CREATE EXTENSION wide_fdw', 'owned');
$node->command_ok([ qw(psql -Xq -v ON_ERROR_STOP=1 -U alice -f), "$dir/app.sql", 'owned' ], 'a restore by the owner');
check_restored('owned');

query('TRUNCATE app.t', 'parallel');
$node->command_ok([ qw(pg_restore --data-only -d parallel), "$dir/all.dump" ], 'a restore of data');
is(query(changes('f'), 'parallel'), "$history, insert 1, insert 3", 'is inserts to a feed that is there');
query("DROP DATABASE $_") for qw(parallel owned);

# pg_upgrade keeps the cursors too.
my $new = PostgreSQL::Test::Cluster->new('new');
my $bindir = (run_command([qw(pg_config --bindir)]))[0];
my $start = Cwd::getcwd();

$node->stop;
$new->init(extra => ['--wal-segsize=1']);
chdir $new->basedir or die $!;
command_ok(
	[ qw(pg_upgrade --no-sync --link -b), $bindir, '-d', $node->data_dir, '-D', $new->data_dir,
	  '-s', $new->host, '-p', $node->port, '-P', $new->port ], 'pg_upgrade');
chdir $start or die $!;
$node = $new;
$node->start;
query(q{SELECT wide.put('app.t', '{"k": 5}', '1 ms')});
ok($node->poll_query_until('postgres', changes('f', $cursor), 'insert 2, expire 2, insert 3, insert 5, expire 5'),
	'a cursor goes on after pg_upgrade');
query('DROP FOREIGN TABLE app.t, app.unrelated');
is(query("SELECT count(*) FROM pg_class WHERE relnamespace = 'app'::regnamespace"), 0, 'the feed goes with its table');

done_testing;
