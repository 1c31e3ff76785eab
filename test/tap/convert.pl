# wide.convert() beside racing writers, and through a cancel, a crash and a dump.
use strict;
use warnings;

use IPC::Run ();
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster('main', 'wide.log_size = 64kB');

sub query
{
	return $node->safe_psql('postgres', shift);
}

sub in_background
{
	my ($sql, $errors) = @_;

	return IPC::Run::start([ 'psql', '-XAtq', '-d', $node->connstr('postgres'), '-c', $sql ],
		'>', \my $output, '2>', $errors);
}

sub await
{
	return $node->poll_query_until('postgres', shift) || die 'timed out';
}

sub is_whole
{
	my ($when) = @_;

	is(digest_of($node, 't'), digest_of($node, 'twin'), "t equals its twin $when");
	is(query('SELECT wide.verify(name) FROM wide.tables'), '', "all is sound $when");
	return;
}

# Each write goes to both tables. gate() holds a conversion up while lock 1 is taken.
query(
	q{CREATE TABLE t (id int PRIMARY KEY, p int NOT NULL, n int NOT NULL, body text);
	INSERT INTO t SELECT id, id % 20, 0, md5(id::text) FROM generate_series(1, 3000) id;
	CREATE TABLE twin (LIKE t INCLUDING ALL);
	INSERT INTO twin TABLE t;
	CREATE FUNCTION gate(v int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
		IF v = 1 THEN PERFORM pg_advisory_lock_shared(1), pg_advisory_unlock_shared(1); END IF;
		RETURN v;
	END $$;
	CREATE INDEX by_n ON t (n) WHERE gate(id) > 0;
	CREATE TABLE stop ();
	CREATE FUNCTION write(tbl text, id int, dice float8) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
		EXECUTE format(CASE WHEN dice < 0.4 THEN 'UPDATE %1$s SET n = n + 1 WHERE id = $1'
							WHEN dice < 0.6 THEN 'UPDATE %1$s SET p = p + 1 WHERE id = $1'
							WHEN dice < 0.8 THEN 'DELETE FROM %1$s WHERE id = $1'
							ELSE 'INSERT INTO %1$s SELECT $1, 0, 0 WHERE NOT EXISTS (SELECT FROM %1$s WHERE id = $1)' END,
					   tbl) USING id;
	END $$;
	CREATE PROCEDURE writer(me int) LANGUAGE plpgsql AS $$ DECLARE id int; dice float8; BEGIN
		PERFORM setseed(me / 10.0);
		WHILE NOT EXISTS (TABLE stop) LOOP
			id := 3 * (1 + floor(random() * 1100)) + me;
			dice := random();
			PERFORM write('t', id, dice), write('twin', id, dice);
			IF random() < 0.1 THEN ROLLBACK; ELSE COMMIT; END IF;
			PERFORM pg_sleep(0.002);
		END LOOP;
	END $$});

my $leftovers = q{SELECT count(*) FROM pg_class WHERE relname LIKE 'wide\_convert%'};

for my $interruption (qw(cancel crash))
{
	my $holder = in_background('SELECT pg_advisory_lock(1), pg_sleep(600)', \my $ignored);

	await(q{SELECT count(*) = 1 FROM pg_locks WHERE locktype = 'advisory'});

	my $converter = in_background(q{CALL wide.convert('t', 'p', 'id')}, \my $errors);

	await(q{SELECT count(*) = 1 FROM wide.progress WHERE job = 'convert' AND unit = 'views'});
	query(q{SELECT write('t', 7, 0), write('twin', 7, 0)});
	if ($interruption eq 'cancel')
	{
		query(q{SELECT pg_cancel_backend(pid) FROM wide.progress WHERE job = 'convert'});
		$converter->finish;
		like($errors, qr/canceling statement/, 'the conversion is cancelled');
		query(q{SELECT pg_cancel_backend(pid) FROM pg_locks WHERE locktype = 'advisory'});
	}
	else
	{
		$node->stop('immediate');
		$converter->finish;
		$node->start;
	}
	$holder->finish;

	my $log = query(q{SELECT 'wide_convert_' || 't'::regclass::oid});
	my $logged = query("SELECT count(*) FROM $log");

	query(q{SELECT write('t', 8, 0), write('twin', 8, 0)});
	is(query("SELECT count(*) FROM $log"), $logged, "the log stops growing after a $interruption");
	is(query($leftovers), 1, 'and is all that is left');
	is(query(q{SELECT relkind FROM pg_class WHERE relname = 't'}), 'r', 'the table is still ordinary');
	is_whole("after a $interruption");
}

my @errors = ('') x 3;
my @writers = map { in_background("CALL writer($_)", \$errors[$_]) } 0 .. 2;

for my $key (q{'p', 'id'}, q{'id'}, q{'p', 'n DESC, id'})
{
	my $before = query('SELECT sum(n) FROM twin');

	await("SELECT sum(n) > $before + 5 FROM twin");
	query("CALL wide.convert('t', $key)");
}
query('INSERT INTO stop DEFAULT VALUES');
$_->finish for @writers;
is(join('', @errors), '', 'no writer has failed');
is(query($leftovers), 0, 'nothing is left over');
is_whole('after three conversions beside writers');

$node->stop('immediate');
$node->start;
is_whole('after recovery');

my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump.sql';

query('CREATE DATABASE restored');
$node->command_ok([ 'pg_dump', '-f', $dump, 'postgres' ], 'dump');
$node->command_ok([ 'psql', '-Xq', '-v', 'ON_ERROR_STOP=1', '-f', $dump, 'restored' ], 'restore');
is($node->safe_psql('restored', 'SELECT count(*), sum(hashtextextended(r::text, 0)) FROM t r'),
	digest_of($node, 'twin'), 'a dump has the rows');

query(q{CALL wide.revert('t')});
$node->stop('immediate');
$node->start;
is_whole('after a revert and recovery');

done_testing();
