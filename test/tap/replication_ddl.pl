# What replication does not carry is told, what does not fit stops it, and ALTER does not lose it.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;
use WideReplication;

my $publisher = start_logical('publisher');
my $subscriber = start_logical('subscriber');
my $connection = connection_to($publisher);

sub on_both
{
	my ($sql) = @_;

	$_->safe_psql('postgres', $sql) for $subscriber, $publisher;
	return;
}

# The first line of each warning and error.
sub says
{
	my ($node, $sql, @expected) = @_;
	my (undef, undef, $stderr) = $node->psql('postgres', $sql);

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is_deeply([ grep { !/replication slot/ } $stderr =~ /(?:WARNING|ERROR):  (.*)/g ], \@expected, $sql);
}

sub has
{
	my ($query, $expected, $what) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	replay_all($publisher, 'main');
	return is($subscriber->safe_psql('postgres', $query), $expected, $what);
}

sub stops
{
	my ($action, $message) = @_;
	my $offset = -s $subscriber->logfile;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$action->();
	return ok($subscriber->wait_for_log(qr/\Q$message\E/, $offset), "it stops with: $message");
}

sub publisher_runs
{
	my ($sql) = @_;

	return sub { $publisher->safe_psql('postgres', $sql) };
}

sub joins
{
	my ($table) = @_;

	return sub {
		$publisher->safe_psql('postgres', "ALTER PUBLICATION pub ADD TABLE $table");
		$subscriber->safe_psql('postgres', 'ALTER SUBSCRIPTION main REFRESH PUBLICATION');
	};
}

sub leaves
{
	my ($table) = @_;

	$publisher->safe_psql('postgres', "ALTER PUBLICATION pub DROP TABLE $table");
	$subscriber->safe_psql('postgres', 'ALTER SUBSCRIPTION main REFRESH PUBLICATION');
	return;
}

on_both q{
	CREATE ROLE keeper;
	CREATE FOREIGN TABLE t (k int, c int, v int) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
	ALTER FOREIGN TABLE t OWNER TO keeper;
	GRANT CREATE ON SCHEMA public TO keeper;
	SELECT wide.create_view('by_v', 't', 'v'), wide.create_view('nightly', 't', 'c', refresh => 'manual');
	SELECT wide.create_feed('news', 't');
	CREATE TABLE parent (k int) PARTITION BY RANGE (k);
	CREATE FOREIGN TABLE part PARTITION OF parent DEFAULT SERVER wide OPTIONS (partition_key 'k')};
$publisher->safe_psql('postgres', q{INSERT INTO t VALUES (1, 1, 1); SELECT wide.refresh_view('nightly')});

# ---- Warnings ----

my $manual = 'does not carry the refreshes of manual views: public.nightly';
my $partitions = 'publication "p" does not carry wide partitions through their parent: public.part';

says $publisher, "BEGIN; $_->[0]; ROLLBACK", @{$_}[ 1 .. $#$_ ]
  for (
	['CREATE PUBLICATION p FOR TABLE t, by_v, part'],
	[ 'CREATE PUBLICATION p FOR ALL TABLES', qq{publication "p" $manual}, 'publication "p" includes wide tables' ],
	[ 'CREATE PUBLICATION p FOR TABLE parent', $partitions ],
	[ 'CREATE PUBLICATION p FOR TABLE parent WITH (publish_via_partition_root)', $partitions ],
	[   q{CREATE PUBLICATION p FOR TABLE t; ALTER PUBLICATION p SET (publish = 'update')},
		'publication "p" does not carry the changes of wide tables: public.t' ],
	[   q{CREATE PUBLICATION p FOR TABLE t_store WITH (publish = 'insert')},
		'publication "p" cannot leave out the updates and deletes of wide tables: public.t' ],
	[   'CREATE PUBLICATION p FOR TABLE t, by_v; ALTER PUBLICATION p DROP TABLE t',
		'publication "p" does not carry views without their tables: public.by_v' ],
	[   'CREATE PUBLICATION p FOR TABLE news_feed',
		'publication "p" does not carry feeds without their tables: public.news_feed' ],
	[ 'CREATE PUBLICATION p FOR TABLE t WHERE (k > 1)', 'cannot publish only a part of wide table "t"' ],
	[ 'CREATE PUBLICATION p FOR TABLE t (k, c)', 'cannot publish only a part of wide table "t"' ],
	[   'GRANT CREATE ON DATABASE postgres TO keeper; SET ROLE keeper; CREATE PUBLICATION p FOR TABLE t, part',
		'must be owner of table part_store' ],
	[   'GRANT CREATE ON DATABASE postgres TO keeper; SET ROLE keeper; CREATE PUBLICATION p FOR TABLE t, nightly',
		qq{publication "p" $manual} ]);

$publisher->safe_psql('postgres', 'CREATE PUBLICATION pub FOR TABLE t, nightly');
$subscriber->safe_psql(
	'postgres', q{
	CREATE TRIGGER idle BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
	ALTER FOREIGN TABLE t ENABLE ALWAYS TRIGGER idle});
says $subscriber, "CREATE SUBSCRIPTION main $connection PUBLICATION pub",
  'subscription "main" does not carry wide tables: public.part', qq{subscription "main" $manual},
  'subscription "main" does not fire the triggers of wide tables: public.t';
wait_until_ready($subscriber, 'postgres');
has 'SELECT v FROM nightly UNION ALL SELECT v FROM by_v', "1\n1", 'views of both kinds are filled';

leaves 'nightly';
on_both q{SELECT wide.drop_view('nightly')};
$subscriber->safe_psql('postgres', 'DROP TRIGGER idle ON t');
$publisher->safe_psql('postgres', 'INSERT INTO parent VALUES (1); ALTER PUBLICATION pub ADD TABLE part');
says $subscriber, 'ALTER SUBSCRIPTION main REFRESH PUBLICATION';
wait_until_ready($subscriber, 'postgres');
$publisher->safe_psql('postgres', 'INSERT INTO parent VALUES (2)');
has 'SELECT sum(k) FROM parent', 3, 'a partition is carried under its own name';

SKIP:
{
	skip 'origin = none needs PostgreSQL 16', 1 if $subscriber->safe_psql('postgres', 'SHOW server_version_num') < 160000;

	$subscriber->safe_psql('postgres', 'ALTER SUBSCRIPTION main SET (origin = none); CREATE PUBLICATION back FOR TABLE part');
	subscribe($publisher, 'postgres', $subscriber, 'back', 'back', 'origin = none, copy_data = false');
	$publisher->safe_psql('postgres', 'INSERT INTO parent VALUES (10)');
	replay_all($publisher, 'main');
	$publisher->safe_psql('postgres', 'DELETE FROM parent WHERE k = 10');
	$subscriber->safe_psql('postgres', 'INSERT INTO parent VALUES (20)');
	replay_all($publisher, 'main');
	replay_all($subscriber, 'back');
	is($publisher->safe_psql('postgres', 'SELECT sum(k) FROM parent'), 23, 'two servers can publish to each other');
	$publisher->safe_psql('postgres', 'DROP SUBSCRIPTION back');
}

# ---- Changes to the tables ----

$subscriber->safe_psql(
	'postgres', q{
	ALTER FOREIGN TABLE t ADD note text NOT NULL DEFAULT 'none';
	UPDATE t SET note = 'local' WHERE k = 1});
$publisher->safe_psql('postgres', 'INSERT INTO t VALUES (1, 1, 10), (2, 2, 20)');
has 'SELECT v, note FROM t ORDER BY 1', "10|local\n20|none",
  "the subscriber's own column keeps its value, or has its default";

stops publisher_runs(q{ALTER FOREIGN TABLE t ADD w int DEFAULT 7; INSERT INTO t VALUES (3, 3, 30, 8)}),
  'It has no column "w".';
$subscriber->safe_psql('postgres', 'ALTER FOREIGN TABLE t ADD w int DEFAULT 7');
has 'SELECT w FROM t ORDER BY v', "7\n7\n8", 'it goes on once the column is there';

on_both 'ALTER FOREIGN TABLE t ALTER w TYPE text';
$publisher->safe_psql('postgres', q{INSERT INTO t VALUES (3, 3, 30, 'eight')});
has 'SELECT w FROM t ORDER BY v', "7\n7\neight", 'a new store stays published and subscribed';

$subscriber->safe_psql('postgres', 'ALTER FOREIGN TABLE t ADD CONSTRAINT small CHECK (v < 100)');
stops publisher_runs('UPDATE t SET v = 100 WHERE k = 3'), 'violates check constraint "small"';
$subscriber->safe_psql('postgres', 'ALTER FOREIGN TABLE t DROP CONSTRAINT small');
has 'SELECT k FROM by_v WHERE v = 100', 3, 'it goes on without the constraint';

like(($_->[0]->psql('postgres', q{CALL wide.convert('t', 'c', 'k')}))[2], qr/cannot convert.*\Q$_->[1]/s, $_->[1])
  for [ $publisher, 'It is in publication pub.' ], [ $subscriber, 'A subscription writes to it.' ];

# ---- First copies that must not end as ready ----

sub create_differently
{
	my ($name, $there, $here) = @_;
	my $table = "CREATE FOREIGN TABLE $name (k int, c int, until timestamptz) SERVER wide OPTIONS";

	$publisher->safe_psql('postgres', "$table ($there); INSERT INTO $name VALUES (1, 1)");
	$subscriber->safe_psql('postgres', "$table ($here)");
	return;
}

create_differently 'keyed', q{partition_key 'k, c'}, q{partition_key 'k'};
stops joins('keyed'), 'Column "c" is in the key of only one of them.';
leaves 'keyed';

create_differently 'timed', q{partition_key 'k', ttl_column 'until'}, q{partition_key 'k'};
stops joins('timed'), q{It lacks the option ttl_column 'until'.};
$subscriber->safe_psql('postgres', q{ALTER FOREIGN TABLE timed OPTIONS (ADD ttl_column 'until')});
wait_until_ready($subscriber, 'postgres');
has 'SELECT k FROM timed', 1, 'the first copy is made once the table matches';

create_differently 'taken', q{partition_key 'k'}, q{partition_key 'k'};
$subscriber->safe_psql('postgres', 'INSERT INTO taken VALUES (1, 2)');
stops joins('taken'), 'duplicate key value in wide table "taken"';
leaves 'taken';

$publisher->safe_psql('postgres', q{SELECT wide.create_view('derived', 'timed', 'c')});
$subscriber->safe_psql('postgres',
	q{CREATE FOREIGN TABLE derived (k int, c int, until timestamptz) SERVER wide OPTIONS (partition_key 'c')});
stops joins('derived'), 'the publisher does not send the rows of "derived"';
leaves 'derived';

# Release 1.0.0 gives a walsender no rows, just as this table does.
$publisher->safe_psql('postgres', 'CREATE TABLE old_store (record text)');
$subscriber->safe_psql('postgres', q{CREATE FOREIGN TABLE old (k int) SERVER wide OPTIONS (partition_key 'k')});
stops joins('old_store'), 'the publisher does not send the wide table of store "old_store"';
leaves 'old_store';

# ---- Privileges ----

# From 16 on, changes are applied as each table's owner unless the subscription says otherwise.
$subscriber->safe_psql('postgres', 'ALTER SUBSCRIPTION main SET (run_as_owner, password_required = false)')
  if $subscriber->safe_psql('postgres', 'SHOW server_version_num') >= 160000;
$subscriber->safe_psql(
	'postgres', q{
	CREATE ROLE courier SUPERUSER LOGIN;
	ALTER SUBSCRIPTION main OWNER TO courier;
	ALTER ROLE courier NOSUPERUSER;
	GRANT ALL ON ALL TABLES IN SCHEMA public TO courier});
stops publisher_runs('DELETE FROM t WHERE k = 1'), 'must be owner of foreign table t';
$subscriber->safe_psql('postgres', 'GRANT keeper TO courier');
has 'SELECT k FROM t ORDER BY 1', "2\n3", "a member of the table's owner may apply changes";

done_testing();
