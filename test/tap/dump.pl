# pg_dump, pg_restore and psql carry wide tables and their views, in each of their modes.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;
use WideSample;

my $node = start_cluster('main', "wide.log_size = 64kB\nautovacuum = off", extra => ['--encoding=UTF8']);
my $dir = PostgreSQL::Test::Utils::tempdir;
my @psql = qw(psql -X -q -v ON_ERROR_STOP=1);

$node->safe_psql(
	'postgres', q{
	CREATE ROLE alice LOGIN;
	CREATE DATABASE original OWNER alice;
	\c original
	CREATE EXTENSION wide_fdw});
fill_sample($node, 'original', extra_params => [qw(-U alice)]);

my $contents = contents_of($node, 'original');
like($contents, qr/^\(50,1\.50,lasting,/m, 'the sample has rows');

sub run_ok
{
	my (@command) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$node->command_checks_all(\@command, 0, [], [qr/\A(?!.*error)/is], "@command" =~ s/\Q$dir\E.//gr);
	return;
}

sub new_database
{
	my ($name, $options) = @_;

	$node->safe_psql('postgres', "CREATE DATABASE $name OWNER alice TEMPLATE template0 STRATEGY file_copy " . ($options // ''));
	return;
}

# Settings that would spoil a dump which followed them.
{
	local $ENV{PGOPTIONS} = '-c wide.clock_offset=P40D -c TimeZone=Asia/Kolkata -c bytea_output=escape';
	run_ok('pg_dump', '-f', "$dir/plain.sql", 'original');
}
new_database('plain');
run_ok(@psql, '-f', "$dir/plain.sql", 'plain');
is($node->safe_psql('plain', "SELECT DISTINCT kind FROM wide.runs('app.events') WHERE records > 0"),
	'run', 'COPY loads in bulk');
is_copy($node, 'plain', $contents, 'plain dump');

run_ok('pg_dump', '-Fd', '-j2', '--no-sync', '-f', "$dir/archive", 'original');
new_database('parallel', 'ENCODING LATIN1 LOCALE "C"');
run_ok('pg_restore', '-j2', '-d', 'parallel', "$dir/archive");
is_copy($node, 'parallel', $contents, 'parallel restore into another encoding');

for my $flags ([qw(--clean --if-exists -j2)], [qw(--clean --single-transaction)])
{
	$node->safe_psql('plain', 'DELETE FROM app.events WHERE device = 1');
	run_ok('pg_restore', @$flags, '-d', 'plain', "$dir/archive");
	is_copy($node, 'plain', $contents, "@$flags");
}

# The triggers of the denormalized view are there, and fill it a second time.
new_database('pieces');
run_ok('pg_restore', '--schema-only', '-d', 'pieces', "$dir/archive");
run_ok('pg_dump', '--data-only', '-f', "$dir/data.sql", 'original');
run_ok(@psql, '-f', "$dir/data.sql", 'pieces');
is_copy($node, 'pieces', $contents, 'schema, then data');

$node->command_checks_all(
	[ 'pg_restore', '--data-only', '-t', 'events_store', '-d', 'pieces', "$dir/archive" ],
	1, [], [qr/duplicate key value in wide table "events"/], 'rows are not restored twice');

$node->safe_psql('pieces', 'TRUNCATE app.early');
run_ok('pg_restore', qw(--data-only --disable-triggers -t early_store -d pieces), "$dir/archive");
is_copy($node, 'pieces', $contents, 'one table\'s data');

# The owner needs a superuser only to create the extension.
new_database('owned');
$node->safe_psql('owned', 'CREATE EXTENSION wide_fdw');
run_ok('pg_dump', qw(-U alice -n app --rows-per-insert=100 -f), "$dir/inserts.sql", 'original');
run_ok(@psql, qw(-U alice --single-transaction -f), "$dir/inserts.sql", 'owned');
is_copy($node, 'owned', $contents, 'INSERTs by an ordinary owner');

done_testing;
