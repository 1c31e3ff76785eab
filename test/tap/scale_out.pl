# The example of a front server and three shards, joined by postgres_fdw.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

sub start_server
{
	my $node = PostgreSQL::Test::Cluster->new(shift);

	$node->init(extra => ['--wal-segsize=1']);
	$node->append_conf('postgresql.conf', "log_statement = none\ntimezone = UTC");
	$node->start;
	return $node;
}

sub run_example
{
	my ($node, $file, %variables) = @_;

	return $node->safe_psql(
		'postgres',
		slurp_file("examples/scale-out/$file"),
		extra_params => [ map { "--set=$_=$variables{$_}" } keys %variables ]);
}

my $front = start_server('front');
my @shards = map { start_server("shard$_") } 0 .. 2;

run_example($front, 'front.sql');
for my $i (0 .. 2)
{
	run_example($shards[$i], 'shard.sql', remainder => $i);
	run_example($front, 'attach.sql', remainder => $i, host => $shards[$i]->host, port => $shards[$i]->port);
}

sub query { return $front->safe_psql('postgres', shift); }

sub fails_with
{
	my ($sql, $pattern, $name) = @_;
	my (undef, undef, $error) = $front->psql('postgres', "\\set VERBOSITY verbose\n$sql");

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return like($error, $pattern, $name);
}

like(run_example($front, 'tour.sql'), qr/^42\|edited$/m, 'the tour runs');

# A channel that lives on each shard.
my @channels = map { $_->safe_psql('postgres', 'SELECT max(channel) FROM messages') } @shards;
my ($here, $there) = @channels;

subtest 'reads' => sub {
	my $latest = "SELECT id FROM messages WHERE channel = $here AND sent < '2025-01-01 01:00' ORDER BY sent DESC LIMIT 2";
	my @remote = query("EXPLAIN (VERBOSE) $latest") =~ /Remote SQL: (.*)/g;

	is(scalar @remote, 1, 'a keyed query reaches one shard');
	like(
		$shards[0]->safe_psql('postgres', "EXPLAIN (COSTS OFF) $remote[0]"),
		qr/\AForeign Scan on messages\n +Partition Key: .*\n +Clustering Range: .*\n +Order: sent DESC\z/,
		'which reads a range, in order');
	is(query($latest), join("\n", 3500 + $here, 3400 + $here), 'and gives its rows');
	is( query(
			"SET plan_cache_mode = force_generic_plan;
			PREPARE by_key AS SELECT count(*) FROM messages WHERE channel = \$1;
			EXECUTE by_key ($here); EXECUTE by_key ($there)"),
		"100\n100",
		'a generic plan finds each shard');
	is(query('SELECT count(*) FROM messages'), 9999, 'a whole scan reads all three');
	fails_with("SELECT * FROM messages WHERE author = 'user 1'", qr/0A000: cannot filter/, 'the guard holds');
};

subtest 'writes' => sub {
	my $rows = join '', map { "$_\t2026-01-01\t1\tann\tcopied\n" } @channels;

	like(query("EXPLAIN (VERBOSE) INSERT INTO messages0 VALUES ($here)"), qr/Batch Size: 1000/, 'inserts are batched');
	query("COPY messages FROM STDIN;\n$rows\\.\n");
	is($_->safe_psql('postgres', "SET wide.allow_filtering = on; SELECT count(*) FROM messages WHERE body = 'copied'"),
		1, 'COPY gives ' . $_->name . ' its row')
	  for @shards;

	my $row = "channel = $here AND sent = '2026-01-01'";

	query("INSERT INTO messages VALUES ($here, '2026-01-01', 1, 'bob', 'ignored') ON CONFLICT DO NOTHING");
	is(query("SELECT author, body FROM messages WHERE $row"), 'ann|copied', 'DO NOTHING keeps a row');
	query("INSERT INTO messages (channel, sent, id, body) VALUES ($here, '2026-01-01', 1, 'again')");
	is(query("SELECT author, body FROM messages WHERE $row"), '|again', 'an upsert clears what it does not list');
	is(query("UPDATE messages SET author = 'cy' WHERE $row RETURNING author, body"), 'cy|again', 'UPDATE');
	query("BEGIN; DELETE FROM messages WHERE channel IN ($here, $there); ROLLBACK");
	query("DELETE FROM messages WHERE channel IN ($here, $there) AND sent = '2026-01-01'");
	is(query('SELECT count(*) FROM messages'), 10000, 'DELETE, and its rollback');
};

# postgres_fdw reads the rows with their ctids, and then sends a statement for each.
subtest 'writes that cannot be sent whole' => sub {
	my $channel = 42;
	my @statements = (
		"UPDATE %s SET body = current_setting('timezone') WHERE channel = $channel",
		"UPDATE %s SET author = 'any', id = id + 1 WHERE channel IN ($channel, 43) AND id < 3000 + 0 * random()",
		"UPDATE %s m SET body = body || '?' FROM banned b WHERE channel = $channel AND m.id = b.id",
		"DELETE FROM %s m USING banned b WHERE channel = $channel AND m.id = b.id",
		"DELETE FROM %s WHERE channel = $channel AND sent < now() - (now() - '2025-01-01 01:00')",
		"DELETE FROM %s WHERE channel = $channel AND sent < now() - interval '30 days'");

	query('CREATE TABLE banned AS SELECT generate_series(1, 500) AS id FROM generate_series(1, 2)');
	query('CREATE TABLE plain AS TABLE messages');
	for my $statement (@statements)
	{
		my $count = "WITH changed AS ($statement RETURNING 1) SELECT count(*) FROM changed";
		my $expected = query(sprintf $count, 'plain');

		cmp_ok($expected, '>', 0, $statement);
		is(query(sprintf $count, 'messages'), $expected, 'changes as many rows as in an ordinary table');
		is(digest_of($front, 'messages'), digest_of($front, 'plain'), 'and the same');
	}
	fails_with("UPDATE messages SET channel = $there WHERE channel = $here", qr/23514: .*"belongs_here"/, 'a key of another shard');
};

subtest 'racing writers' => sub {
	my $session = $front->background_psql('postgres', on_error_stop => 0);
	my $update = "UPDATE messages SET body = body || '!' WHERE channel = $here AND id = $here";

	$session->query_safe("BEGIN; SELECT count(*) FROM messages WHERE channel = $here");
	query($update);
	like($session->query("$update;\n\\echo :SQLSTATE"), qr/40001/, 'the later one must retry');
	$session->quit;
	is(query("$update RETURNING body"), "message $here!!", 'and then succeeds');
};

subtest 'a shard that is down' => sub {
	$shards[1]->stop('immediate');
	is(query("SELECT count(*) FROM messages WHERE channel = $here"), 100, 'other keys can be read');
	is(query("INSERT INTO messages VALUES ($here, '2027-01-01', 7) RETURNING id"), 7, 'and written');
	fails_with("SELECT * FROM messages WHERE channel = $there", qr/08001: could not connect/, 'its own keys fail');
	$shards[1]->start;
	is(query("SELECT count(*) FROM messages WHERE channel = $there"), 100, 'until it is back');
};

is_sound($_, 'messages', 'on ' . $_->name) for @shards;
done_testing();
