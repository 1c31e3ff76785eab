# User-defined types, frozen keys and the times of elements reach a standby, outlast a crash, and come back from a dump.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

use WideCluster;

my $node = start_cluster('primary', '', allows_streaming => 1);
$node->backup('base');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->start;

sub cql
{
	my ($server, $database, $script) = @_;

	return $server->safe_psql($database, "SELECT wide.cql(\$cql\$ $script \$cql\$)");
}

sub insert
{
	my ($from, $to) = @_;

	return join '', map {
		"INSERT INTO marks (at, path, named, pair, home) VALUES ({x: $_ % 7, y: 2.50}, [$_ % 3],
		    {$_: {name: 'n', tags: {'b', 'a'}}}, ($_ % 5, {x: 1}), {name: 'h$_'});"
	} $from .. $to;
}

# The types are named so that a dump by name would have them in the wrong order.
cql($node, 'postgres', q{
	CREATE KEYSPACE geo; USE geo;
	CREATE TYPE spot (x int, y decimal);
	CREATE TYPE note (name ascii, tags frozen<set<text>>, near frozen<map<int, frozen<spot>>>);
	CREATE TABLE marks (at frozen<spot>, path frozen<list<int>>, named frozen<map<int, frozen<note>>>,
	    pair tuple<int, spot>, home note, PRIMARY KEY (at, path, named)) WITH CLUSTERING ORDER BY (path DESC);
	CREATE MATERIALIZED VIEW by_pair AS SELECT * FROM marks WHERE pair IS NOT NULL AND at IS NOT NULL
	    AND path IS NOT NULL AND named IS NOT NULL PRIMARY KEY (pair, at, path, named);} . insert(1, 200));
$node->safe_psql('postgres', q{SELECT wide.compact('geo.marks')});
cql($node, 'postgres', 'USE geo;' . insert(150, 300) . q{
	ALTER TYPE note RENAME name TO title;
	ALTER TYPE note ADD name int;
	CREATE TABLE note (k int PRIMARY KEY);
	UPDATE marks SET home.name = 4 WHERE at = {x: 1, y: 2.5} AND path = [1] AND named = {1: {title: 'n', tags: {'a', 'b'}}};});

cql($node, 'postgres', q{USE geo;
	CREATE TYPE size (w int);
	CREATE TABLE parts (k int PRIMARY KEY, m map<int, frozen<size>>, s set<int>, u size);
	CREATE INDEX ON parts (s);
	UPDATE parts USING TIMESTAMP 20 AND TTL 150000 SET m[1] = {w: 1}, s = s + {1}, u.w = 1 WHERE k = 1;
	ALTER TYPE size ADD h int;
	UPDATE parts USING TIMESTAMP 10 SET m[2] = {h: 2}, s = s + {2}, u.h = 2 WHERE k = 1;
	DELETE m[3] FROM parts USING TIMESTAMP 30 WHERE k = 1;});

my $parts = q{SELECT writetime(m), writetime(u), ttl(s[1]) / 100000 AS left FROM geo.parts WHERE s CONTAINS 1;};
my $everything = $parts . q{DESCRIBE geo; SELECT token(at), at, path, named, pair, home FROM geo.marks; SELECT * FROM geo.by_pair};
my $expected = cql($node, 'postgres', $everything);

is(cql($node, 'postgres', 'SELECT count(*) FROM geo.marks; SELECT count(*) FROM geo.by_pair'),
	qq{{"count": 300}\n{"count": 300}}, 'a changed type finds its old keys');
like($expected, qr/"home": \{"title": "h1", "tags": null, "near": null, "name": 4\}/, 'the new field was written');
is(cql($node, 'postgres', $parts), '{"writetime(m)": [20, 10], "writetime(u)": [20, 10], "left": 1}', 'elements have their own times');

$node->wait_for_catchup($standby);
is(cql($standby, 'postgres', $everything), $expected, 'a standby has the same');
$standby->stop;

$node->stop('immediate');
$node->start;
is(cql($node, 'postgres', $everything), $expected, 'recovery gives the same');

my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
$node->command_ok([ 'pg_dump', '-Fc', '-f', $dump, 'postgres' ], 'the database is dumped');
$node->safe_psql('postgres', 'CREATE DATABASE copy');
$node->command_ok([ 'pg_restore', '--exit-on-error', '-d', 'copy', $dump ], 'and restored');
is(cql($node, 'copy', $everything), $expected, 'the copy has the same');
is( cql($node, 'copy', q{USE geo;
		UPDATE marks SET pair = (9, null) WHERE at = {x: 1, y: 2.5} AND path = [1] AND named = {1: {title: 'n', tags: {'a', 'b'}}};
		SELECT home.name FROM by_pair WHERE pair = (9, null)}),
	'{"home.name": 4}', 'and its view follows');
is( cql($node, 'copy', q{UPDATE geo.parts USING TIMESTAMP 15 SET m[1] = {w: 9}, m[2] = {w: 9}, m[3] = {w: 9} WHERE k = 1;
		SELECT writetime(m) FROM geo.parts}),
	'{"writetime(m)": [20, 15]}', 'its elements, and those that were removed, still compete one by one');
is_sound($node, 'geo.marks', 'at the end');

done_testing();
