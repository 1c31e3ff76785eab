# Maintenance cancels or blocks no more of a standby's queries than it must.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $primary = start_cluster('primary', "wide.log_size = 32kB\nautovacuum = off", allows_streaming => 1);

sub sql { return $primary->safe_psql('postgres', shift) }

sub rows { return "INSERT INTO t SELECT i % 40, i, md5(i::text) FROM generate_series($_[0], $_[1]) i;" }

sub settle
{
	$primary->poll_query_until('postgres',
		"SELECT count(*) = 0 FROM pg_stat_activity WHERE backend_type = 'wide_fdw maintenance'");
	return;
}

sql(q{
	CREATE TABLE unrelated AS SELECT 1 AS one;
	CREATE FOREIGN TABLE t (p int, c int, body text)
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c')});
$primary->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($primary, 'base', has_streaming => 1);
$standby->append_conf('postgresql.conf',
	"max_standby_streaming_delay = 0\nwal_receiver_status_interval = 1");
$standby->start;

sub replay { return replay_all($primary, $standby) }

sub open_snapshot
{
	my ($table) = @_;

	replay();

	my $session = $standby->background_psql('postgres', on_error_stop => 0);

	$session->query_safe("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM $table");
	return $session;
}

sub survives
{
	my ($session, $count, $what) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	settle();
	replay();
	unlike(slurp_file($standby->logfile), qr/conflict with recovery/, "no query is cancelled by $what")
	  or BAIL_OUT('the session is gone');
	is($session->query_safe('SELECT count(*) FROM t; COMMIT'), $count, 'the snapshot keeps its rows');
	$session->quit;
	return;
}

sub frozen { return sql("SELECT bool_and(frozen) FROM wide.runs('t')") }

sub size { return sql("SELECT wide.size('t')") }

# Leaves the file long and all but empty, once it has been compacted.
sub fill_and_empty
{
	sql(rows(1, 20000) . 'DELETE FROM t WHERE p IN (' . join(',', 0 .. 39) . ')');
	settle();
	return;
}

my $session = open_snapshot('unrelated');
sql(join('', map { rows(20 * $_ - 19, 20 * $_) } 1 .. 300) . rows(6001, 9000));
sql('BEGIN;' . rows(9001, 12000) . "ROLLBACK; SELECT wide.flush('t'); VACUUM t_store");
survives($session, 0, 'plain inserts, without feedback');
is(frozen(), 'f', 'the rows are not yet frozen');
is(digest_of($standby, 't'), digest_of($primary, 't'), 'the standby has them');

sql("LOAD 'wide_fdw'; ALTER SYSTEM SET wide.freeze_delay = '1s'; SELECT pg_reload_conf()");
for (1 .. 300)
{
	sql('VACUUM t_store; SELECT pg_sleep(0.1)');
	last if frozen() eq 't';
}
is(frozen(), 't', 'a vacuum freezes them after the delay');
sql("LOAD 'wide_fdw'; ALTER SYSTEM RESET wide.freeze_delay; SELECT pg_reload_conf();" . rows(9001, 9010));
sql('VACUUM FREEZE t_store');
is(frozen(), 't', 'VACUUM FREEZE does not wait for it');

fill_and_empty();
my $size = size();
sql("ALTER TABLE t_store SET (vacuum_truncate = off); SELECT wide.compact('t'); VACUUM t_store");
cmp_ok(size(), '>=', $size, 'vacuum_truncate = off keeps the length of the file');
sql('ALTER TABLE t_store RESET (vacuum_truncate); VACUUM (TRUNCATE false) t_store');
cmp_ok(size(), '>=', $size, 'so does VACUUM (TRUNCATE false)');

my $compactor = $primary->background_psql('postgres');
$compactor->query_safe("BEGIN; SELECT wide.compact('t')");
replay();
cmp_ok($standby->safe_psql('postgres', "SET lock_timeout = '5s'; SELECT wide.size('t')"),
	'<', $size, 'a standby reads a table that an open transaction has shrunk');
$compactor->quit;

fill_and_empty();
$size = size();
$standby->append_conf('postgresql.conf', 'hot_standby_feedback = on');
$standby->restart;
replay();

my $next = sql('SELECT pg_snapshot_xmax(pg_current_snapshot())');

$primary->poll_query_until('postgres', "SELECT backend_xmin::text::int >= $next FROM pg_stat_replication");
$session = open_snapshot('t');
sql("SELECT wide.compact('t');" . join '', map { rows(20 * $_ - 19, 20 * $_) } 1 .. 50);
survives($session, 0, 'shrinking, with feedback');
sql('VACUUM t_store');
cmp_ok(size(), '<', $size, 'VACUUM still gives the space back');

done_testing();
