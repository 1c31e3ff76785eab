# Readers of a feed, on a primary and its standby, beside racing writers and through crashes.
# Each change must start from the row that the one before it left, and all must add up to the table.
# ROUNDS says how many crashes.
use strict;
use warnings;

use IPC::Run ();
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $WRITERS = 3;
my $TRANSACTIONS = 150;

seed_random();
my $node = start_cluster(
	'main', q{
	deadlock_timeout = 10ms
	max_prepared_transactions = 10
	wide.log_size = 32kB
	wide.allow_filtering = on}, allows_streaming => 1);

sub query
{
	return $node->safe_psql('postgres', shift);
}

query(
	q{CREATE FOREIGN TABLE t (p int, c int, a int, b text, s int OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	SELECT wide.create_view('by_s', 't', 's', NULL, '{a}');
	SELECT wide.create_feed('f', 't')});
$node->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->append_conf('postgresql.conf', "hot_standby_feedback = on\nwal_retrieve_retry_interval = 50ms");
$standby->start;

sub pick
{
	return $_[ rand @_ ];
}

sub number
{
	return int rand shift;
}

sub statement
{
	my ($p, $c, $n) = (number(6), number(8), number(1000));
	my $ttl = pick('NULL', "'" . (1 + number(400)) . " ms'");
	my $cell = pick(qq{"a": $n}, qq{"b": "$n"}, qq{"a": null}, qq{"s": $n});

	return pick(
		"INSERT INTO t (p, c, a, b) VALUES ($p, $c, $n, 'whole');",
		"INSERT INTO t (p, c, a, b) SELECT $p, c, $n, repeat('x', 300) FROM generate_series($c, $c + 20) c;",
		(qq{SELECT FROM wide.put('t', '{"p": $p, "c": $c, $cell}', $ttl);}) x 4,
		qq{SELECT FROM wide.put('t', '{"p": $p, "c": $c, $cell}', $ttl, now() - interval '100 ms');},
		"UPDATE t SET a = a + 1 WHERE p = $p AND c <= $c;",
		"UPDATE t SET c = c + 100 WHERE p = $p AND c = $c;",
		"DELETE FROM t WHERE p = $p AND c = $c;",
		"SELECT FROM wide.cql('DELETE FROM t WHERE p = $p AND c >= $c');",
		pick("SELECT FROM wide.flush('t');", "SELECT FROM wide.compact('t');", "SELECT FROM wide.compact('f_feed');"));
}

my $prepared = 0;

sub transaction
{
	my $name = 'p' . $prepared++;
	my $part = sub { pick((statement()) x 3, 'SAVEPOINT s; ' . statement() . pick('ROLLBACK TO s;', 'RELEASE s;')) };

	return 'TRUNCATE t;' if rand() < 0.005;
	return join "\n",
	  'BEGIN ISOLATION LEVEL ' . pick(('READ COMMITTED') x 3, 'REPEATABLE READ', 'SERIALIZABLE') . ';',
	  'SET LOCAL synchronous_commit = ' . pick('on', 'off') . ';',
	  (map { $part->() } 0 .. number(3)),
	  pick(('COMMIT;') x 4, 'ROLLBACK;',
		map { "PREPARE TRANSACTION '$name'; SELECT FROM pg_sleep(0.02); $_ PREPARED '$name';" } qw(COMMIT COMMIT ROLLBACK));
}

my $clients = 0;

sub start_client
{
	my ($server, @lines) = @_;
	my $file = $node->basedir . '/client' . $clients++;

	append_to_file($file, join "\n", @lines);
	return {
		file => $file,
		process => IPC::Run::start(
			[ qw(psql -XqAt -v VERBOSITY=verbose -d), $server->connstr('postgres'), '-f', $file ],
			'>', "$file.out", '2>', "$file.err") };
}

# Writers may deadlock, fail to serialize or move a row onto another, and then go on in vain.
sub finish
{
	my ($client) = @_;

	$client->{process}->finish;
	return grep { !/^(40001|40P01|23505|25P02|3B001|42704: prepared)/ }
	  slurp_file("$client->{file}.err") =~ /ERROR:\s+(.*)/g;
}

# A reader keeps its place and its copy of the table here, where no crash can take them.
my @readers = map { { server => $_, cursor => '', rows => {}, seen => {}, faults => [] } } $node, $standby;

sub start_reader
{
	my ($reader, @sizes) = @_;
	my $page = q{WITH page AS (SELECT * FROM wide.changes('f', nullif(:'cursor', ''), %d) WITH ORDINALITY)
		SELECT coalesce(string_agg(format('%%s|%%s|%%s|%%s|%%s', cursor, op, key, old, new), E'\n' ORDER BY ordinality), '') AS lines,
			coalesce(max(cursor), :'cursor') AS cursor FROM page, pg_sleep(0.004) \gset
		\echo :lines};

	return start_client($reader->{server}, '\set ON_ERROR_STOP on', "\\set cursor '$reader->{cursor}'",
		map { sprintf $page, $_ } @sizes);
}

sub apply_changes
{
	my ($reader, $client) = @_;

	push @{ $reader->{faults} }, finish($client);
	for my $line (grep { length } split /\n/, slurp_file("$client->{file}.out"))
	{
		my ($cursor, $op, $key, $old, $new) = split /\|/, $line, -1;
		my $had = $reader->{rows}{$key} // '';

		$reader->{cursor} = $cursor;
		$reader->{seen}{$op}++;
		$reader->{seen}{holes}++ if $cursor =~ tr/-// > 4;
		push @{ $reader->{faults} }, "$line came after $had"
		  if $old ne $had || ($op eq 'insert' || $op eq 'truncate') != ($old eq '');
		$reader->{rows}{$key} = $new;
		$reader->{rows} = {} if $op eq 'truncate';
	}
	return;
}

sub start_all
{
	return [ map { start_client($node, map { transaction() } 1 .. $TRANSACTIONS) } 1 .. $WRITERS ],
	  [ map { start_reader($_, map { pick(1, 2, 7, 50, 1000) } 1 .. 2 * $TRANSACTIONS) } @readers ];
}

sub finish_all
{
	my ($writing, $reading) = @_;

	apply_changes($readers[$_], $reading->[$_]) for 0 .. $#readers;
	return map { finish($_) } @$writing;
}

for my $round (1 .. $ENV{ROUNDS} // 1)
{
	my $xid = query('SELECT txid_current()');
	my @clients = start_all();

	$node->poll_query_until('postgres', "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::int8 > $xid + 150");
	$node->stop('immediate');
	finish_all(@clients);
	$node->start;
	apply_changes($_, start_reader($_, 5, 5)) for @readers;
	query(pick('COMMIT', 'ROLLBACK') . " PREPARED '$_'") for split /\n/, query('SELECT gid FROM pg_prepared_xacts');
}
is_deeply([ finish_all(start_all()) ], [], 'the writers meet only the errors of a race');

# The table as items: its rows without their statics, and those by themselves.
my $items = q{SELECT to_jsonb(t) - 's' FROM t WHERE c IS NOT NULL
	UNION SELECT jsonb_build_object('p', p, 's', s) FROM t WHERE s IS NOT NULL};

ok($node->poll_query_until('postgres', 'SELECT NOT EXISTS (SELECT FROM f_feed WHERE shard = 0 AND part = 0)'),
	'every alarm is answered');
replay_all($node, $standby);

my $total = query("SELECT count(*) FROM wide.changes('f', NULL, 10000000)");

for my $reader (@readers)
{
	my $name = $reader->{server}->name;
	my $seen = $reader->{seen};

	apply_changes($reader, start_reader($reader, 10000000));
	note join ' ', map { "$_=$seen->{$_}" } sort keys %$seen;
	is_deeply($reader->{faults}, [], "on $name each change follows from the last");
	is_deeply([ sort grep { length } values %{ $reader->{rows} } ], [ sort split /\n/, query($items) ],
		"on $name the changes add up to the table");
	is(eval(join '+', map { $seen->{$_} // 0 } qw(insert update delete expire truncate)),
		$total, "on $name every change came once");
	ok($seen->{expire} && $seen->{delete} && $seen->{update}, "on $name there were all kinds");
}
is_sound($node, $_, 'at the end') for qw(t by_s f_feed);
unlike(slurp_file($node->logfile), qr/wide_fdw feeds.*ERROR:  (?!deadlock)/, 'the worker met no error');

# A standby that is behind gives nothing, and once promoted refuses what it never had.
$standby->stop;
query("INSERT INTO t VALUES (100, 1)");
apply_changes($readers[0], start_reader($readers[0], 10));
$node->stop;
$standby->start;

my $ahead = "SELECT count(*) FROM wide.changes('f', '$readers[0]{cursor}')";

is($standby->safe_psql('postgres', $ahead), 0, 'a standby waits for a cursor that is ahead of it');
$standby->promote;
$standby->safe_psql('postgres', q{SELECT wide.put('t', '{"p": 101, "c": 1}', '1 ms')});
like(($standby->psql('postgres', $ahead))[2], qr/a transaction that this server does not have/, 'and then refuses it');
ok( $standby->poll_query_until(
		'postgres',
		"SELECT array_agg(op) = '{insert,expire}' FROM wide.changes('f', '$readers[1]{cursor}')"),
	'its own cursor goes on');

done_testing;
