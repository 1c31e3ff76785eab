# What release 1.0.0 stored opens whole under this build, before the update and after it,
# whether its server was stopped or killed. So does its dump.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes 'sleep';

plan skip_all => 'release 1.0.0 is not in the history' unless $ENV{OLD_RELEASE_BIN};

sub run_file
{
	my ($node, $database, $name) = @_;

	return $node->safe_psql($database, slurp_file("test/release/$name.sql"));
}

sub version_of
{
	my ($node) = @_;

	return $node->safe_psql('postgres', "SELECT extversion FROM pg_extension WHERE extname = 'wide_fdw'");
}

# The server does not restart, so it ends with no checkpoint, and with a transaction open.
sub kill_server
{
	my ($node) = @_;

	$node->psql('postgres', q{
		BEGIN;
		DELETE FROM events WHERE device = 2;
		SELECT pg_backend_pid() AS pid \gset
		\setenv VICTIM :pid
		\! psql -Xq -c 'INSERT INTO users VALUES (6, NULL)' postgres && kill -9 "$VICTIM"});
	for (1 .. 100 * $PostgreSQL::Test::Utils::timeout_default)
	{
		last unless -e $node->data_dir . '/postmaster.pid';
		sleep 0.01;
	}
	like(slurp_file($node->logfile), qr/terminated by signal 9/, 'the old server is killed');
	$node->stop('immediate', fail_ok => 1);
	return;
}

# Returns the contents, as 1.0.0 read them.
sub live_under_old_release
{
	my ($node, $end) = @_;
	local $ENV{PATH} = "$ENV{OLD_RELEASE_BIN}:$ENV{PATH}";
	local $ENV{PGPORT} = $node->port;

	$node->init(extra => [qw(--wal-segsize=1 --encoding=UTF8)]);
	$node->append_conf('postgresql.conf', "autovacuum = off\nmax_prepared_transactions = 1\nlog_statement = none");
	$node->start;
	run_file($node, 'postgres', 'fill');
	is(version_of($node), '1.0.0', "$end: the old release is 1.0.0");
	is($node->safe_psql('postgres', "SELECT string_agg(DISTINCT kind, ' ') FROM wide.runs('events') WHERE records > 0"),
		'log run', "$end: there are unflushed rows");

	my $contents = run_file($node, 'postgres', 'contents');

	unlike($contents, qr/^fault/m, "$end: the original is sound");
	$node->command_ok([ 'pg_dump', '-f', $node->basedir . '/dump.sql', 'postgres' ], "$end: dump");
	$node->safe_psql('postgres', "BEGIN; INSERT INTO hits VALUES ('prepared', 1); PREPARE TRANSACTION 'old'");
	$end eq 'kill' ? kill_server($node) : $node->stop;
	return $contents;
}

sub works
{
	my ($node, $database, $contents, $when) = @_;

	is(run_file($node, $database, 'contents'), $contents, "$when: everything reads as it did");
	is(run_file($node, $database, 'use'), '', "$when: a program for 1.0.0 runs");
	return;
}

for my $end (qw(stop kill))
{
	my $node = PostgreSQL::Test::Cluster->new($end);
	my $contents = live_under_old_release($node, $end);

	$node->start;
	is($node->safe_psql('postgres', "COMMIT PREPARED 'old'; DELETE FROM hits WHERE page = 'prepared' RETURNING n"),
		1, "$end: a prepared transaction commits");
	works($node, 'postgres', $contents, "$end, before the update");

	$node->safe_psql('postgres', 'ALTER EXTENSION wide_fdw UPDATE');
	isnt(version_of($node), '1.0.0', "$end: the update is made");
	is($node->safe_psql('postgres', 'SET ROLE reader; SELECT count(*) FROM hits_store'), 1, "$end: a reader can dump");
	works($node, 'postgres', $contents, "$end, after the update");

	$node->safe_psql('postgres', 'SELECT wide.compact(name) FROM wide.tables');
	is(run_file($node, 'postgres', 'contents'), $contents, "$end: a compaction keeps everything");

	if ($end eq 'stop')
	{
		$node->safe_psql('postgres', 'CREATE DATABASE restored');
		$node->safe_psql('restored', slurp_file($node->basedir . '/dump.sql'));
		works($node, 'restored', $contents, 'a restored dump');
	}
	$node->stop;
}

done_testing;
