# A denormalized view goes on following its tables after a crash, after a dump and restore, and
# where logical replication writes them.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('origin');
$node->init(allows_streaming => 'logical');
$node->start;

my $tables = q{
	CREATE SCHEMA "My Shop";
	CREATE TABLE "My Shop".customers (id int PRIMARY KEY, name text);
	CREATE TABLE orders (id int PRIMARY KEY, customer int);};
my $view = q{
	CREATE EXTENSION wide_fdw;
	SELECT wide.denormalize('by_name', 'SELECT c.name, coalesce(o.id, 0) AS id
	    FROM "My Shop".customers c LEFT JOIN orders o ON o.customer = c.id', 'name', 'id');};

sub rows
{
	my ($server, $database) = @_;

	return $server->safe_psql($database, q{SELECT string_agg(name || id, ' ' ORDER BY name, id) FROM by_name});
}

sub follows
{
	my ($database, $when) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	is(rows($node, $database), 'ann10 bob0', "the rows are there $when");
	is( $node->safe_psql(
			$database, q{
			BEGIN;
			UPDATE "My Shop".customers SET name = 'anna' WHERE id = 1;
			INSERT INTO orders VALUES (20, 2);
			SELECT name, id FROM by_name ORDER BY name;
			ROLLBACK}),
		"anna|10\nbob|20",
		"changes are followed $when");
	return;
}

$node->safe_psql('postgres', 'CREATE DATABASE shop');
$node->safe_psql(
	'shop', $tables . $view . q{
	INSERT INTO "My Shop".customers VALUES (1, 'ann'), (2, 'bob');
	INSERT INTO orders VALUES (10, 1);});

# The locks of a prepared transaction outlive the server, as its changes do.
$node->append_conf('postgresql.conf', 'max_prepared_transactions = 1');
$node->restart;
$node->safe_psql('shop', q{BEGIN; INSERT INTO orders VALUES (11, 1); PREPARE TRANSACTION 'order'});
$node->stop('immediate');
$node->start;
my (undef, undef, $stderr) =
  $node->psql('shop', q{SET lock_timeout = '50ms'; UPDATE "My Shop".customers SET name = 'x' WHERE id = 1});
like($stderr, qr/lock timeout/, 'a rename waits for a prepared order of that customer');
$node->safe_psql('shop', q{ROLLBACK PREPARED 'order'});
follows('shop', 'after a crash');

my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';

$node->command_ok([ 'pg_dump', '--format=custom', "--file=$dump", 'shop' ], 'dump');
$node->safe_psql('postgres', 'CREATE DATABASE restored');
$node->command_ok([ 'pg_restore', '--exit-on-error', '--jobs=2', '--dbname=restored', $dump ], 'restore');
follows('restored', 'after a restore');
$node->command_ok([ 'pg_restore', '--exit-on-error', '--clean', '--if-exists', '--dbname=restored', $dump ],
	'restore over it');
follows('restored', 'after a restore with --clean');
is( $node->safe_psql(
		'restored', q{
		SELECT FROM wide.drop_view('by_name');
		SELECT count(*) FROM pg_trigger WHERE tgfoid = 'wide._follow_source'::regproc}),
	'0',
	'the restored triggers go with their view');

# What a new database shows of the view after pg_dump's output is run in it, once for each list of options.
sub after_restore
{
	my @dumps = @_;

	$node->safe_psql('postgres', 'DROP DATABASE IF EXISTS part; CREATE DATABASE part');
	$node->safe_psql('part', 'CREATE EXTENSION wide_fdw');
	for my $options (@dumps)
	{
		my ($script) = run_command([ 'pg_dump', @$options, $node->connstr('shop') ]);

		$node->safe_psql('part', $script);
	}

	my $state = $node->safe_psql('part', 'SELECT state FROM wide.views');

	return $state eq 'ready' ? rows($node, 'part') : $state;
}

is(after_restore(['--exclude-table-data=orders']), 'ann0 bob0', 'a view loses the rows that a dump leaves out');
is(after_restore(['--exclude-table-data=by_name_store']), 'ann10 bob0', 'and needs none of its own');
is(after_restore([ '--section=pre-data', '--section=data' ]), 'building', 'it is not used without its triggers');
is(after_restore(['--table=by_name']), 'building', 'nor without its source');
is(after_restore(['--schema-only'], [ '--data-only', '--table=by_name_store' ]), '', 'its rows alone are passed over');
is(after_restore(['--schema-only'], ['--data-only']), 'ann10 bob0', 'data alone is followed');
is(after_restore(['--schema-only'], [ '--data-only', '--disable-triggers', '--exclude-table-data=orders' ]),
	'ann0 bob0', 'even with the triggers disabled');
$node->safe_psql(
	'shop', q{
	CREATE ROLE keeper;
	GRANT USAGE ON SCHEMA "My Shop" TO keeper;
	GRANT SELECT, TRIGGER ON "My Shop".customers, orders TO keeper;
	ALTER FOREIGN TABLE by_name OWNER TO keeper});
is(after_restore([]), 'ann10 bob0', "it waits for its owner's privileges, which come last");
is(after_restore(['--no-privileges']), 'building', 'and is not used without them');

my $subscriber = PostgreSQL::Test::Cluster->new('subscriber');
$subscriber->init;
$subscriber->append_conf('postgresql.conf', 'wal_retrieve_retry_interval = 100ms');
$subscriber->start;
$node->safe_psql('shop', 'CREATE PUBLICATION shop FOR TABLE "My Shop".customers, orders');
$subscriber->safe_psql('postgres',
	$tables . $view . "CREATE SUBSCRIPTION shop CONNECTION '${\$node->connstr}" . " dbname=shop' PUBLICATION shop");
$subscriber->wait_for_subscription_sync($node, 'shop');
is(rows($subscriber, 'postgres'), 'ann10 bob0', "a subscription's first copy is followed");

$node->safe_psql(
	'shop', q{
	BEGIN;
	INSERT INTO orders VALUES (20, 2), (21, 2);
	UPDATE "My Shop".customers SET name = upper(name);
	DELETE FROM orders WHERE id = 10;
	COMMIT});
$node->wait_for_catchup('shop');
is(rows($subscriber, 'postgres'), 'ANN0 BOB20 BOB21', 'and so are its rows');

$node->safe_psql('shop', 'TRUNCATE orders');
$node->wait_for_catchup('shop');
is(rows($subscriber, 'postgres'), 'ANN0 BOB0', 'and its TRUNCATE');

$subscriber->stop;
$node->stop;
done_testing();
