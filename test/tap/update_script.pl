# ALTER EXTENSION UPDATE leaves the catalog of a fresh install, from every release.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster('main');
my @releases = map { /--([\d.]+)\.sql$/ } grep { !/--.*--/ } glob 'extension/released/*.sql';

# For pg_upgrade, pg_dump spells out each member of an extension, with its comment and privileges.
sub save_catalog
{
	my ($database) = @_;
	my $file = $node->basedir . "/$database.sql";
	my ($dump, $errors) = run_command([ 'pg_dump', '--binary-upgrade', $node->connstr($database) ]);

	die $errors if $errors;
	$dump =~ s/^(\\(un)?restrict|SET relfrozenxid|SELECT pg_catalog.binary_upgrade_set_next).*\n//mg;
	$dump =~ s/(binary_upgrade_create_empty_extension.*?)'\{[\d,]+\}'.*/$1/;
	append_to_file($file, $dump);
	append_to_file($file, $node->safe_psql($database, q{
		SELECT tbl::regclass, condition
		FROM pg_extension, unnest(extconfig, extcondition) AS config (tbl, condition)
		ORDER BY tbl::regclass::text;

		SELECT oid::regclass, query_to_xml(format('SELECT t::text FROM %s t ORDER BY 1', oid::regclass), true, true, '')
		FROM pg_class WHERE relnamespace = 'wide'::regnamespace AND relkind = 'r' ORDER BY relname}));
	return $file;
}

my $fresh = save_catalog('postgres');

like(slurp_file($fresh), qr/^ALTER EXTENSION wide_fdw ADD FUNCTION wide\.put\(/m, 'the dump shows the members');
ok(@releases > 0, 'there are released scripts');
for my $release (@releases)
{
	$node->safe_psql('postgres', qq{CREATE DATABASE "$release"});
	$node->safe_psql($release, "CREATE EXTENSION wide_fdw VERSION '$release'");
	$node->safe_psql($release, 'ALTER EXTENSION wide_fdw UPDATE');

	my ($difference) = run_command([ 'diff', '-u', $fresh, save_catalog($release) ]);

	is($difference, '', "updating $release gives a fresh install's catalog");
}

done_testing;
