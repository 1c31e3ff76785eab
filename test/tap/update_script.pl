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

# What an administrator has built on the old objects, and what they have granted, stays.
$node->safe_psql('postgres', q{
	DROP EXTENSION wide_fdw;
	CREATE EXTENSION wide_fdw VERSION '1.0.0';
	CREATE ROLE app;
	REVOKE EXECUTE ON ALL ROUTINES IN SCHEMA wide FROM PUBLIC;
	GRANT EXECUTE ON ALL ROUTINES IN SCHEMA wide TO app WITH GRANT OPTION;
	REVOKE SELECT ON ALL TABLES IN SCHEMA wide FROM PUBLIC;
	SELECT format('CREATE VIEW %I AS TABLE wide.%1$I', viewname) FROM pg_views WHERE schemaname = 'wide' \gexec
	CREATE TABLE routines AS SELECT proname FROM pg_proc WHERE pronamespace = 'wide'::regnamespace;
	ALTER EXTENSION wide_fdw UPDATE});
is($node->safe_psql('postgres', q{
	SELECT oid::regprocedure FROM pg_proc
	WHERE pronamespace = 'wide'::regnamespace AND proname IN (TABLE routines)
	  AND (has_function_privilege('public', oid, 'EXECUTE')
	       OR NOT has_function_privilege('app', oid, 'EXECUTE WITH GRANT OPTION')
	       OR oid IN (SELECT objoid FROM pg_init_privs));
	SELECT oid::regclass FROM pg_class
	WHERE relnamespace = 'wide'::regnamespace AND has_table_privilege('public', oid, 'SELECT')
	  AND relname IN (SELECT viewname FROM pg_views WHERE schemaname = 'public')}),
	'', 'an update keeps privileges');

done_testing;
