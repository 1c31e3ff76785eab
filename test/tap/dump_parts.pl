# Dumps and restores of some relations only, and by a role that may only read.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster('main', "wide.log_size = 64kB\nautovacuum = off");
my $dir = PostgreSQL::Test::Utils::tempdir;

sub sql { return $node->safe_psql('postgres', shift) }

sub run_shell
{
	my ($command) = @_;
	local $ENV{PGPORT} = $node->port;
	my (undef, $errors) = run_command([ 'bash', '-eo', 'pipefail', '-c', "cd '$dir'; $command" ]);

	return $errors;
}

sub dump_to
{
	my ($file, @options) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$node->command_ok([ 'pg_dump', '-f', "$dir/$file", @options, 'postgres' ], "dump with @options");
	return slurp_file("$dir/$file");
}

sub new_database
{
	sql('SET client_min_messages = warning; DROP DATABASE IF EXISTS copy; CREATE DATABASE copy STRATEGY file_copy');
	$node->safe_psql('copy', 'CREATE EXTENSION wide_fdw; CREATE SCHEMA "A side"');
	return;
}

sql(q{
	CREATE ROLE reader LOGIN;
	CREATE SCHEMA "A side";
	CREATE FOREIGN TABLE u (k int, c int, email text, team text OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'k', clustering_key 'c', default_ttl '10 days');
	INSERT INTO u SELECT i % 50, i, 'mail ' || i, 'team ' || i % 5 FROM generate_series(1, 2000) i;
	SELECT wide.create_view('by_email', 'u', 'email', columns => '{}'), wide.create_view('"A side"."By.team*"', 'u', 'team');
	CREATE TABLE other AS SELECT 'kept' AS word;
	GRANT SELECT ON u, other TO reader});

my $state = q{
	SELECT (SELECT count(*) FROM u), (SELECT count(*) FROM u WHERE email = 'mail 7'),
	       (SELECT count(*) FROM u WHERE team = 'team 2'), string_agg(state, ' ') FROM wide.views;
	SELECT wide.verify(name) FROM wide.tables};
my $whole = '2000|1|400|ready ready';
my $empty = '0|0|0|ready ready';

is(sql($state), $whole, 'the original');

my $base_rows = dump_to('base', qw(-a -t u -t u_store));
my $base_inserts = dump_to('inserts', qw(-a --rows-per-insert=500 -t u_store));
my $view_rows = dump_to('view', qw(-a -t by_email_store));
my $view = dump_to('definition', '-t', 'by_email*');

is(sql("TRUNCATE u; $view_rows RESET ALL; $state") =~ s/^\n//r, $empty, 'a view takes no rows that its base lacks');
sql($base_rows);
is(sql($state), $whole, 'views follow the restore of their base');
sql("TRUNCATE u; $base_inserts");
is(sql($state), $whole, 'and of its INSERTs');

sql("SELECT wide.drop_view('by_email'); UPDATE u SET email = 'changed' WHERE k = 8; $view");
is(sql($state), $whole, 'a view that is restored beside a newer base equals it');

my $storeless = dump_to('storeless', qw(-t by_email -t by_email_source));
my (undef, undef, $warning) = $node->psql('postgres', "SELECT wide.drop_view('by_email'); $storeless");

like($warning, qr/"by_email" has no store, and will not be used/, 'one without its store says so');
is(sql("SELECT state FROM wide.views WHERE name = 'by_email'::regclass"), 'building', 'and is not ready');
sql("SELECT wide.drop_view('by_email'); $view");

for my $case ([ $whole, qw(-U reader) ], [ $whole, '--exclude-table-data=by_email_store' ],
	[ $empty, '--exclude-table-data=u_store' ])
{
	my ($expected, @options) = @$case;

	sql('GRANT USAGE ON SCHEMA "A side" TO reader');
	dump_to('archive', '-Fc', @options);
	sql('SET client_min_messages = warning; DROP DATABASE IF EXISTS copy; CREATE DATABASE copy STRATEGY file_copy');
	$node->command_ok([ qw(pg_restore --exit-on-error -j 3 -d copy), "$dir/archive" ], "restore with @options");
	is($node->safe_psql('copy', $state), $expected, "views equal their base with @options");
}

# The manual's own command.
my ($pattern) = slurp_file('docs/operations.md') =~ /^(psql .*wide\.relations.*)$/m;

$pattern =~ s/-d app/-d postgres/g;
$pattern =~ s/'events'/'u'/;

sub dump_by_pattern
{
	my ($option) = @_;

	is(run_shell($pattern =~ s/--table=/$option/r), '', "the pattern runs with $option");
	new_database();
	$node->safe_psql('copy', slurp_file("$dir/events.sql") =~ s/^CREATE SCHEMA .*//mr);
	return $node->safe_psql('copy', "SELECT count(*), to_regclass('other') FROM pg_class WHERE relname ~* '^(u|u_store|by.*)\$'");
}

is(dump_by_pattern('--table='), '8|', 'it takes a table with all that serves it, and no more');
is($node->safe_psql('copy', $state), $whole, 'and its rows');
is(dump_by_pattern('--exclude-table='), '0|other', 'it leaves them all');
is(dump_by_pattern('--exclude-table-data='), '8|other', 'it leaves only the rows');
unlike(slurp_file("$dir/events.sql"), qr/mail 7|team 2/, 'which are nowhere in the dump');

done_testing;
