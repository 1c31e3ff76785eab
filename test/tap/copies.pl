# Copies of a database's files carry wide tables: template copies, and a base backup recovered
# to a point in time.  Data checksums are on throughout.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use Test::More;
use WideCluster;
use WideSample;

my $node = start_cluster(
	'main', "wide.log_size = 64kB\nautovacuum = off",
	allows_streaming => 1,
	has_archiving => 1,
	extra => [qw(--data-checksums --encoding=UTF8)]);

fill_sample($node, 'postgres');

my $contents = contents_of($node, 'postgres');

# Each side then writes, into logs that were the same and memtables that must not be.
for my $strategy (qw(wal_log file_copy))
{
	$node->safe_psql('template1', "CREATE DATABASE $strategy TEMPLATE postgres STRATEGY $strategy");
	is_copy($node, $strategy, $contents, "template copy by $strategy");
	$node->safe_psql($_, "INSERT INTO app.early VALUES (9, 1000, length('$_'))") for ($strategy, 'postgres');
	is($node->safe_psql($_, 'DELETE FROM app.early WHERE day = 9 AND n = 1000 RETURNING value'),
		length, "$_ sees its own write")
	  for ($strategy, 'postgres');
}
$node->safe_psql('postgres', 'DROP DATABASE wal_log');

$node->backup('base');

# What is replayed: the log, a flush, a load, a compaction, new files, and a copied database.
$node->safe_psql(
	'postgres', q{
	UPDATE app.events SET note = 'after the backup' WHERE device = 5;
	SELECT wide.flush('app.events');
	TRUNCATE app.early;
	INSERT INTO app.readings SELECT n % 10, n, n FROM generate_series(1, 1000) n;
	SELECT wide.compact('app.by_kind');
	VACUUM FULL app.events_store;
	DELETE FROM app.events WHERE device = 6;
	SELECT wide.refresh_view('app.by_note')});
$node->safe_psql('template1', 'CREATE DATABASE replayed TEMPLATE postgres');
$contents = contents_of($node, 'postgres');

# The target falls inside a transaction, whose rows are on the pages by then.
my $segment = $node->safe_psql(
	'postgres', q{
	BEGIN;
	UPDATE app.events SET note = 'too late' WHERE device = 7;
	INSERT INTO app.readings SELECT 1, -n, n FROM generate_series(1, 1000) n;
	DO $$ BEGIN PERFORM pg_create_restore_point('target'); END $$;
	COMMIT;
	DROP SCHEMA app CASCADE;
	SELECT pg_walfile_name(pg_switch_wal())});
$node->poll_query_until('postgres', "SELECT last_archived_wal >= '$segment' FROM pg_stat_archiver")
  or die 'the WAL was not archived';
$node->stop;

my $restored = PostgreSQL::Test::Cluster->new('restored');
$restored->init_from_backup($node, 'base', has_restoring => 1, standby => 0);
$restored->append_conf('postgresql.conf', "recovery_target_name = target\nrecovery_target_action = promote");
$restored->start;
$restored->poll_query_until('postgres', 'SELECT NOT pg_is_in_recovery()') or die 'recovery did not end';
is_copy($restored, 'postgres', $contents, 'point-in-time recovery');
is_copy($restored, 'replayed', $contents, 'replayed template copy');
$restored->stop;

$restored->command_like([ 'pg_checksums', '--check', '-D', $restored->data_dir ],
	qr/Bad checksums:\s+0$/m, 'every page has its checksum');

done_testing;
