# What takes in every table of a database is not upset by stores: maintenance, publications
# and logical decoding.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;
use WideReplication;
use WideSample;

my $node = start_cluster('main', "wide.log_size = 64kB\nautovacuum = off\nwal_retrieve_retry_interval = 50ms",
	allows_streaming => 'logical', extra => ['--encoding=UTF8']);

fill_sample($node, 'postgres');

my $contents = contents_of($node, 'postgres');

for my $command ('VACUUM', 'VACUUM (FREEZE, ANALYZE)', 'VACUUM FULL',
	'CLUSTER app.users USING users_pkey; CLUSTER', 'ANALYZE', 'REINDEX DATABASE postgres')
{
	my ($status, $out, $err) = $node->psql('postgres', $command);

	is("$status$err", '0', "$command passes in silence");
}
is_copy($node, 'postgres', $contents, 'after maintenance');

# The subscriber has the schema from a dump, as the manual of logical replication advises.
my $dir = PostgreSQL::Test::Utils::tempdir;
my $source = $node->connstr('postgres');

$node->command_ok([ qw(pg_dump --schema-only -f), "$dir/schema.sql", 'postgres' ], 'dump of the schema');
$node->safe_psql('postgres', 'CREATE DATABASE subscriber TEMPLATE template0');
$node->safe_psql('subscriber', "\\i $dir/schema.sql");
$node->safe_psql(
	'postgres', q{
	CREATE PUBLICATION everything FOR ALL TABLES;
	SELECT pg_create_logical_replication_slot('everything', 'pgoutput');
	SELECT pg_create_logical_replication_slot('decoded', 'test_decoding')});
$node->safe_psql('subscriber',
	"CREATE SUBSCRIPTION everything CONNECTION \$\$$source\$\$ PUBLICATION everything WITH (create_slot = false)");
$node->poll_query_until('subscriber', "SELECT bool_and(srsubstate IN ('r', 's')) FROM pg_subscription_rel")
  or die 'the first copy did not end';

$node->safe_psql(
	'postgres', q{
	BEGIN;
	UPDATE app.events SET note = 'changed' WHERE device = 1;
	DELETE FROM app.events WHERE device = 2;
	TRUNCATE app.early;
	INSERT INTO app.readings SELECT 1, n, n FROM generate_series(1, 1000) n;
	INSERT INTO app.users VALUES (6, 'new');
	COMMIT;
	SELECT wide.compact('app.events');
	VACUUM FULL app.events_store;
	INSERT INTO app.orders VALUES (21, 6)});
$node->wait_for_catchup('everything');

my @wide = qw(app.events app.early app.empty);

is($node->safe_psql('subscriber', 'SELECT count(*) FROM app.orders'), 21, 'ordinary tables are replicated');
is(records_of($node, 'subscriber', @wide), records_of($node, 'postgres', @wide), 'and so are wide tables');
is($node->safe_psql('subscriber', 'SELECT count(*) FROM app.purchases'),
	21, 'a denormalized view follows what is replicated');
is( $node->safe_psql(
		'postgres',
		q{SELECT string_agg(substring(data FROM '^table app.(\w+: \w+)'), ', ')
		  FROM pg_logical_slot_get_changes('decoded', NULL, NULL)}),
	'events_store: INSERT, events_store: INSERT, early_store: TRUNCATE, early_store: INSERT, '
	  . 'users: INSERT, orders: INSERT',
	'decoding gives a row for each statement on a wide table, and none for maintenance');

done_testing;
