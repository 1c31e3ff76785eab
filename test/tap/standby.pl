# A hot standby follows writes, flushes and compactions, and can be promoted; a base backup
# recovers to a point in time.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use Test::More;
use WideCluster;

my $primary = start_cluster(
	'primary', "wide.log_size = 32kB\nwal_consistency_checking = generic\nautovacuum = off",
	allows_streaming => 1,
	has_archiving => 1,
	extra => ['--data-checksums']);

sub write_rows
{
	my ($node, $count, $version) = @_;

	$node->safe_psql('postgres',
		"INSERT INTO t SELECT i % 40, i, $version, md5((i * $version)::text) FROM generate_series(1, $count) i"
	);
	return;
}

$primary->safe_psql(
	'postgres', q{
	CREATE FOREIGN TABLE t (p int, c int, version int, body text)
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c')});
write_rows($primary, 10, 1);
$primary->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($primary, 'base', has_streaming => 1);
$standby->append_conf('postgresql.conf', 'max_standby_streaming_delay = 0');
$standby->start;

my $digest = 'SELECT count(*), sum(hashtextextended(t::text, 0)) FROM t';
my $session = $standby->background_psql('postgres', on_error_stop => 0);

for my $step (
	[ 'an insert', sub { write_rows($primary, 20, 2) } ],
	[ 'a load', sub { write_rows($primary, 5000, 3) } ],
	[ 'a delete', "DELETE FROM t WHERE p IN (1, 2, 3)" ],
	[ 'a rollback', "BEGIN; UPDATE t SET version = 0 WHERE p = 4; ROLLBACK" ],
	[ 'a range delete', "SELECT wide.cql('DELETE FROM t WHERE p = 5 AND c > 100')" ],
	[ 'a long delete', "SET wide.allow_filtering = on; DELETE FROM t WHERE p >= 20" ],
	[ 'a row put among the deleted', "INSERT INTO t VALUES (5, 200, 0, 'a'), (21, 2021, 0, 'b')" ],
	[ 'a large value', "UPDATE t SET body = repeat(body, 100) WHERE p = 6 AND c = 6" ],
	[ 'an update beside it', "UPDATE t SET version = 9 WHERE p = 6 AND c = 6" ],
	[ 'a flush', "SELECT wide.flush('t')" ],
	[ 'a compaction', "SELECT wide.compact('t')" ],
	[ 'a truncation', "TRUNCATE t; INSERT INTO t VALUES (1, 1, 4)" ],
	[ 'another load', sub { write_rows($primary, 5000, 5) } ])
{
	my ($name, $action) = @$step;

	ref $action ? $action->() : $primary->safe_psql('postgres', $action);
	$primary->wait_for_catchup($standby);
	is($session->query_safe($digest), digest_of($primary, 't'), "one connection follows $name");
}
is_sound($standby, 't', 'on the standby');

my $digest_at_point = digest_of($primary, 't');
$primary->safe_psql('postgres', "SELECT pg_create_restore_point('point')");

sub rewrite_under_open_cursor
{
	my ($version) = @_;

	$session->query_safe('BEGIN; DECLARE open CURSOR FOR SELECT version FROM t; FETCH open');
	for (1 .. 2)
	{
		write_rows($primary, 5000, $version);

		# An open table is not cut shorter, which would take a lock that the standby replays.
		my $holder = $primary->background_psql('postgres');
		$holder->query_safe('BEGIN; SELECT count(*) FROM t');
		$primary->safe_psql('postgres', "SELECT wide.compact('t')");
		$holder->quit;
	}
	replay_all($primary, $standby);
	return;
}

# With feedback, a cursor reads its snapshot although the pages under it have been reused.
$standby->append_conf('postgresql.conf', "hot_standby_feedback = on\nwal_receiver_status_interval = 1");
$standby->reload;
$primary->poll_query_until('postgres', 'SELECT backend_xmin IS NOT NULL FROM pg_stat_replication');
rewrite_under_open_cursor(6);
is($session->query_safe('FETCH ALL open'), join("\n", (5) x 4999), 'an old snapshot keeps its rows');
$session->query_safe('COMMIT');

# Without, it is cancelled rather than given other rows.
$standby->append_conf('postgresql.conf', 'hot_standby_feedback = off');
$standby->reload;
$primary->poll_query_until('postgres', 'SELECT backend_xmin IS NULL FROM pg_stat_replication');
my $log_size = -s $standby->logfile;
rewrite_under_open_cursor(7);
ok($standby->wait_for_log(qr/might have needed to see row versions that must be removed/, $log_size),
	'a snapshot that compaction has overtaken is cancelled');
$session->{run}->kill_kill;

write_rows($primary, 10, 8);
$primary->wait_for_catchup($standby);
$standby->promote;
write_rows($_, 30, 9) for $primary, $standby;
$standby->safe_psql('postgres', "SELECT wide.compact('t')");
is(digest_of($standby, 't'), digest_of($primary, 't'), 'a promoted standby takes writes');
is_sound($standby, 't', 'after promotion');
$standby->stop;

$primary->safe_psql('postgres', 'SELECT pg_switch_wal()');
$primary->stop;

my $restored = PostgreSQL::Test::Cluster->new('restored');
$restored->init_from_backup($primary, 'base', has_restoring => 1, standby => 0);
$restored->append_conf('postgresql.conf',
	"recovery_target_name = 'point'\nrecovery_target_action = promote\nrecovery_target_timeline = current\narchive_mode = off"
);
$restored->start;
$restored->poll_query_until('postgres', 'SELECT NOT pg_is_in_recovery()');
is(digest_of($restored, 't'), $digest_at_point, 'a base backup recovers to a point in time');
is_sound($restored, 't', 'after that');

done_testing();
