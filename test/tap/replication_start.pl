# The first copy hands over to the changes with none lost or repeated, while others write.
use strict;
use warnings;

use IPC::Run;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;
use WideReplication;

my $publisher = start_logical('publisher');
my $subscriber = start_logical('subscriber');

$_->safe_psql(
	'postgres', q{
	CREATE FOREIGN TABLE busy (k int, c int, s int OPTIONS (static 'true'), n int)
	    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
	SELECT wide.create_view('by_n', 'busy', 'n', columns => '{k, c, n}');
	CREATE FOREIGN TABLE late (k int) SERVER wide OPTIONS (partition_key 'k')})
  for $publisher, $subscriber;

sub start
{
	my (@command) = @_;

	return IPC::Run::start([ @command, $publisher->connstr('postgres') ], '>', '/dev/null');
}

sub logged_for_decoding
{
	my ($sql) = @_;

	return $publisher->safe_psql(
		'postgres', qq{
		SELECT FROM pg_create_logical_replication_slot('probe', 'test_decoding', temporary => true);
		$sql;
		SELECT count(*) FROM pg_logical_slot_get_changes('probe', NULL, NULL) WHERE data LIKE 'table%';
		SELECT FROM pg_drop_replication_slot('probe')});
}

is(logged_for_decoding('INSERT INTO busy SELECT i % 50, i / 50, 0, 0 FROM generate_series(0, 4999) i'),
	0, 'nothing is logged for a table that is not published');

# This statement starts before its table is published, and writes after the first copy is made.
$publisher->safe_psql(
	'postgres', q{
	CREATE TABLE signal ();
	CREATE FUNCTION await() RETURNS int LANGUAGE plpgsql AS $$
	BEGIN
	    WHILE NOT EXISTS (SELECT FROM signal) LOOP PERFORM pg_sleep(0.02); END LOOP;
	    RETURN 1;
	END $$});
my $straggler = start('psql', '-Xc', 'INSERT INTO late SELECT await()');
$publisher->poll_query_until('postgres', q{SELECT count(*) = 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'})
  or die;

my $script = $publisher->basedir . '/writes.sql';
append_to_file(
	$script, q{
\set k random(0, 49)
\set c random(0, 120)
\set way random(1, 20)
BEGIN;
SELECT pg_advisory_xact_lock(:k);
INSERT INTO busy (k, c, n) VALUES (:k, :c, :way);
UPDATE busy SET n = n + 1, s = :c WHERE k = :k AND c = :c - 1;
DELETE FROM busy WHERE k = :k AND c = :c + 1;
\if :way = 1
SELECT wide.cql('DELETE FROM busy WHERE k = ' || :k || ' AND c > ' || :c);
\endif
\if :way = 2
ROLLBACK;
\else
COMMIT;
\endif
});
my $writers = start('pgbench', '-n', '-c', 3, '-R', 300, '-T', 600, '-f', $script);

sub let_them_write
{
	my $xid = $publisher->safe_psql('postgres', 'SELECT pg_current_xact_id()');

	$publisher->poll_query_until('postgres',
		"SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint > $xid + 100")
	  or die;
	return;
}

let_them_write();
$publisher->safe_psql('postgres', 'CREATE PUBLICATION some_tables FOR TABLE busy, late');
subscribe($subscriber, 'postgres', $publisher, 'main', 'some_tables');
$publisher->safe_psql('postgres', 'INSERT INTO signal DEFAULT VALUES');
ok($straggler->finish, 'the statement that began before the publication ends');

let_them_write();
$subscriber->stop('immediate');
$subscriber->start;
let_them_write();
$writers->kill_kill;
$publisher->poll_query_until('postgres', q{SELECT count(*) = 0 FROM pg_stat_activity WHERE application_name = 'pgbench'})
  or die;

replay_all($publisher, 'main');
is($subscriber->safe_psql('postgres', 'TABLE late'), 1, 'its row has come');
is(records_of($subscriber, 'postgres', 'busy'), records_of($publisher, 'postgres', 'busy'), 'the busy table is equal');

# A view is not written again for a new write time alone, so only its rows are alike.
is(digest_of($subscriber, 'by_n'), digest_of($publisher, 'by_n'), 'and so is its view');
is_sound($subscriber, 'by_n', 'on the subscriber');

# This DELETE finds all of its first rows gone, and so has written nothing when it would begin to sweep.
$publisher->safe_psql(
	'postgres', q{
	TRUNCATE busy;
	INSERT INTO busy (k, c) SELECT 0, generate_series(1, 2100);
	BEGIN; DELETE FROM busy WHERE k = 0 AND c <= 2048; PREPARE TRANSACTION 'first'});
my $deleter = start('psql', '-Xc', 'DELETE FROM busy WHERE k = 0 AND c > 0');
$publisher->poll_query_until('postgres', 'SELECT count(*) > 0 FROM pg_locks WHERE NOT granted') or die;
$publisher->safe_psql('postgres', q{COMMIT PREPARED 'first'});
$deleter->finish or die;
replay_all($publisher, 'main');
is($subscriber->safe_psql('postgres', 'SELECT count(*) FROM busy'), 0, 'a large DELETE is sent whole');

is(logged_for_decoding('INSERT INTO late VALUES (2), (3)'), 1, 'a statement is logged as one row');

done_testing();
