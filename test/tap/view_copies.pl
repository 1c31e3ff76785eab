# Views go on being kept in a restored database and on a promoted standby.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $primary = start_cluster('primary', '', allows_streaming => 1);

$primary->safe_psql(
	'postgres', q{
	CREATE ROLE app;
	CREATE SCHEMA app AUTHORIZATION app;
	CREATE SCHEMA "A side" AUTHORIZATION app;
	SET ROLE app;
	CREATE FUNCTION app.half(int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1 / 2; END';
	CREATE FOREIGN TABLE app.t (gone int, p int, v int, w int, note text)
		SERVER wide OPTIONS (partition_key 'p', default_ttl '10 days');
	ALTER FOREIGN TABLE app.t DROP COLUMN gone;
	INSERT INTO app.t SELECT i, i % 5, i % 3, md5(i::text) FROM generate_series(1, 300) i;
	SELECT wide.put('app.t', '{"p": 1, "w": 7}', '1 day');
	SELECT wide.create_view('app.by_v', 'app.t', 'v'),
		wide.create_view('"A side".halves', 'app.t', 'app.half(v)', columns => '{}'),
		wide.create_view('app.by_either', 'app.t', 'unnest(ARRAY[v, w]) AS k', columns => '{}'),
		wide.create_view('app.one_note', 'app.t', 'note', is_unique => true),
		wide.create_view('app.no_w', 'app.t', 'v', filter => 'w IS NULL'),
		wide.create_view('app.manual', 'app.t', 'w', refresh => 'manual');
	DELETE FROM app.t WHERE p = 2});

# The row whose w is 7 stops this build.
$primary->psql('postgres',
	q{CALL wide.create_view_concurrently('app.unbuilt', 'app.t', '7 / (w - 7) AS k')});

my $contents = q{
	SELECT name, base, partition_key, clustering_key, columns, filter, refresh, state, last_refresh, is_unique
	FROM wide.views ORDER BY name::text;
	SELECT r.*, wide.writetime(r, 'note') FROM app.by_v r ORDER BY p;
	SELECT * FROM "A side".halves ORDER BY p;
	SELECT * FROM app.manual ORDER BY p;
	SELECT p FROM app.t WHERE v = 2 ORDER BY p;
	SELECT p FROM app.t WHERE 2 = ANY (ARRAY[v, w]) ORDER BY p;
	SELECT count(*) FROM app.no_w;
	SET wide.clock_offset = '2 days';
	SELECT p FROM app.no_w;
	SET wide.clock_offset = '11 days';
	SELECT count(*) FROM app.by_v};
my $expected = $primary->safe_psql('postgres', $contents);

like($expected, qr/app.unbuilt\|.*\|building\|.*\n0\n1\n0\z/s, 'the original is as meant');

sub goes_on
{
	my ($node, $database, $what) = @_;

	is($node->safe_psql($database, $contents), $expected, "$what has the same views");
	is( $node->safe_psql(
			$database, q{
			SET ROLE app;
			INSERT INTO app.t (p, v, w) VALUES (1, 40, 1), (400, 40, NULL);
			SELECT p FROM app.t WHERE v = 40;
			SELECT p FROM app.t WHERE app.half(v) = 20;
			SELECT p FROM app.by_either WHERE k = 40;
			SELECT p FROM app.no_w;
			SELECT FROM wide.refresh_view('app.manual');
			CALL wide.finish_view('app.unbuilt');
			SELECT wide.verify(name) FROM wide.views}),
		"1\n400\n1\n400\n1\n400\n400",
		"$what keeps them in step");
	like(($node->psql($database, q{INSERT INTO app.t (p, note) VALUES (401, md5('1'))}))[2],
		qr/violates unique constraint "one_note"/, "$what keeps a key unique");
	is( $node->safe_psql(
			$database, q{
			DROP FOREIGN TABLE app.t CASCADE;
			SELECT relname FROM pg_class WHERE relowner = 'app'::regrole}),
		'',
		"$what drops them with their base");
	return;
}

my $dump = $primary->basedir . '/dump';
my %restores = (
	'a plain dump' => [ 'plain', qw(psql -Xq -v ON_ERROR_STOP=1 -f) ],
	'a parallel restore' => [ 'custom', qw(pg_restore --exit-on-error -j 3) ],
	'a restore without owners' => [ 'custom', qw(pg_restore --exit-on-error -1 --no-owner) ]);

for my $what (sort keys %restores)
{
	my ($format, @command) = @{ $restores{$what} };

	$primary->safe_psql('postgres', 'DROP DATABASE IF EXISTS copy; CREATE DATABASE copy');
	$primary->command_ok([ 'pg_dump', '-F', $format, '-f', $dump, 'postgres' ], "$what is dumped");
	$primary->command_ok([ @command, $dump, '-d', 'copy' ], "$what is restored");
	$primary->safe_psql(
		'copy', q{
		ALTER SCHEMA app OWNER TO app;
		ALTER SCHEMA "A side" OWNER TO app;
		ALTER FOREIGN TABLE app.t OWNER TO app}) if $what =~ /without owners/;
	goes_on($primary, 'copy', $what);
}

$primary->safe_psql('postgres', 'DROP DATABASE copy');
$primary->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($primary, 'base', has_streaming => 1);
$standby->start;
$primary->safe_psql(
	'postgres', q{
	CALL wide.create_view_concurrently('app.by_note', 'app.t', 'note');
	UPDATE app.t SET note = 'replayed' WHERE p = 7});
$expected = $primary->safe_psql('postgres', $contents);
$primary->wait_for_catchup($standby);
is($standby->safe_psql('postgres', "SELECT p FROM app.t WHERE note = 'replayed'"),
	7, 'a standby is routed to a new view');
is($standby->safe_psql('postgres', "SELECT wide.verify('app.by_note')"), '', 'and can verify it');

$primary->stop('immediate');
$standby->promote;
goes_on($standby, 'postgres', 'a promoted standby');

done_testing();
