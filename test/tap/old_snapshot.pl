# Defaults that are in the catalog, on a standby and in a dump; and a standby's "now".
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $primary = start_cluster('primary', 'autovacuum = off', allows_streaming => 1);

$primary->safe_psql(
	'postgres', q{
	CREATE FOREIGN TABLE t (k int, v int) SERVER wide OPTIONS (partition_key 'k');
	CREATE FOREIGN TABLE brief (k int) SERVER wide OPTIONS (partition_key 'k', default_ttl '2 s');
	ALTER TABLE brief_store SET (vacuum_truncate = off);
	INSERT INTO t VALUES (1, 1), (2, 1);
	SELECT wide.create_view('t_by_v', 't', 'v')});
$primary->backup('backup');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($primary, 'backup', has_streaming => 1);
$standby->append_conf('postgresql.conf', 'hot_standby_feedback = on');
$standby->start;
$primary->poll_query_until('postgres', 'SELECT backend_xmin IS NOT NULL FROM pg_stat_replication') or die 'no feedback';

my $old = $standby->background_psql('postgres', on_error_stop => 0);
my $both = 'SELECT t.z, t_by_v.z FROM t_by_v JOIN t USING (k) WHERE t_by_v.v = 1 ORDER BY k';

$old->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1');
$primary->safe_psql('postgres', 'ALTER FOREIGN TABLE t ADD z int DEFAULT 5; UPDATE t SET z = NULL WHERE k = 2');
$primary->wait_for_catchup($standby);
is($old->query_safe("$both; COMMIT"), "5|5\n5|5", 'an old snapshot on the standby has the default');
is($standby->safe_psql('postgres', $both), "5|5\n|", 'and a new one what became of it');

my ($dump) = run_command([ 'pg_dump', $primary->connstr('postgres') ]);

$primary->safe_psql('postgres', 'CREATE DATABASE restored');
$primary->safe_psql('restored', $dump);
is($primary->safe_psql('restored', $both), "5|5\n|", 'as has a restored dump');

$standby->append_conf('postgresql.conf', 'hot_standby_feedback = off');
$standby->reload;

# The snapshot is taken after the row's commit, so only the purge of its expiry can harm it.
$primary->safe_psql('postgres', 'INSERT INTO brief VALUES (1)');
$primary->wait_for_catchup($standby);
$old->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ');

SKIP:
{
	skip 'the row expired before it could be read', 1 if $old->query_safe('TABLE brief') ne '1';
	$primary->poll_query_until('postgres',
		"SELECT wide.compact('brief') \\gset\nSELECT txid_current() \\gset\nSELECT NOT EXISTS (SELECT FROM wide.runs('brief') WHERE records > 0)")
	  or die 'the row was never purged';
	replay_all($primary, $standby);
	is($old->query("TABLE brief;\n\\echo :SQLSTATE"), '40001', 'a purged row does not just vanish from a snapshot');
}
$old->quit;
done_testing();
