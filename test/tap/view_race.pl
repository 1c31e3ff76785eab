# Views equal their base in every snapshot: beside racing writers, through concurrent
# builds, and after a crash in one.  ROUNDS says how many crashes.
use strict;
use warnings;

use IPC::Run ();
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $WRITERS = 3;
my $TRANSACTIONS = 120;

seed_random();
my $node = start_cluster(
	'main', q{
	deadlock_timeout = 10ms
	wide.log_size = 32kB
	wide.allow_filtering = on});

# The arguments of each view, its columns, and the query that it must equal.
my %views = (
	by_a => [ q{'a'}, 'p, c, a, b, body, s', 'p, c, a, b, body, s FROM t WHERE a IS NOT NULL' ],
	by_a_b => [ q{'a', 'b DESC', '{}'}, 'p, c, a, b', 'p, c, a, b FROM t WHERE a + b IS NOT NULL' ],
	by_s => [ q{'s', NULL, '{a}'}, 'p, c, s, a', 'p, c, s, a FROM t WHERE s IS NOT NULL' ],
	by_tag => [
		q{'unnest(coalesce(tags, ARRAY[-1])) AS tag', NULL, '{a}'},
		'p, c, a, tag',
		'DISTINCT p, c, a, tag FROM t, unnest(coalesce(tags, ARRAY[-1])) tag WHERE tag IS NOT NULL' ],
	no_a => [
		q{'coalesce(b, -1) % 3 AS k', NULL, '{body}', 'a IS NULL'},
		'p, c, body, k',
		'p, c, body, coalesce(b, -1) % 3 FROM t WHERE a IS NULL' ]);
my @names = sort keys %views;

sub query
{
	return $node->safe_psql('postgres', shift);
}

query(
	q{CREATE FOREIGN TABLE t (p int, c int, a int, b int, body text, tags int[],
			s int OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c')});
query("SELECT wide.create_view('$_', 't', $views{$_}[0])") for @names;

sub pick
{
	return $_[ rand @_ ];
}

sub number
{
	return int rand shift;
}

# Some cells of a row, perhaps back-dated, and perhaps with a TTL of their own.
sub put
{
	my ($p, $c) = @_;
	my $cells = join '', map { qq{, "$_": } . pick(0 .. 5, 'null') } grep { rand() < 0.5 } qw(a b);
	my $ttl = pick('NULL', "'1 day'", "'" . (1 + number(300)) . " ms'");
	my $time = pick('NULL', 'NULL', "now() - interval '" . number(500) . " ms'");

	$cells .= ', "tags": [' . join(', ', map { pick(0 .. 5, 'null') } 1 .. number(5)) . ']' if rand() < 0.5;
	$cells .= ', "s": ' . number(4) if rand() < 0.1;
	return qq{SELECT FROM wide.put('t', '{"p": $p, "c": $c$cells}', $ttl, $time);};
}

sub statement
{
	my ($p, $c, $n) = (number(12), number(8), number(6));

	return pick(
		(put($p, $c)) x 6,
		"INSERT INTO t (p, c, a, b, body) VALUES ($p, $c, $n, $c, md5('$n'));",
		"INSERT INTO t (p, c, body) VALUES ($p, $c, 'new') ON CONFLICT DO NOTHING;",
		"INSERT INTO t (p, c, b) SELECT $p, i, $n FROM generate_series(0, 7) i;",
		"INSERT INTO t (p, c, a, b, body) SELECT nextval('fresh'), $c, i % 6, i, repeat('x', 300)"
		  . ' FROM generate_series(1, 16) i;',
		"UPDATE t SET a = $n WHERE p = $p AND c = $c;",
		"UPDATE t SET b = b + 1 WHERE a = $n AND p < 12;",
		"UPDATE t SET tags = tags[2:] || $n WHERE $n - 1 = ANY (tags) AND p < 12;",
		"UPDATE t SET c = $n WHERE p = $p AND c = $c;",
		"UPDATE t SET s = $n WHERE p = $p AND c = $c;",
		"DELETE FROM t WHERE p = $p AND c = $c;",
		pick("DELETE FROM t WHERE p = $p;", "DELETE FROM t WHERE a = $n AND p >= 12;"));
}

sub transaction
{
	return sprintf "SELECT FROM wide.%s('%s');", pick(qw(flush compact)), pick('t', 'by_a', 'no_a')
	  if rand() < 0.03;
	return join ' ', 'BEGIN ISOLATION LEVEL', pick(('READ COMMITTED') x 3, 'REPEATABLE READ'), ';',
	  statement(), (rand() < 0.2 ? ('SAVEPOINT s;', statement(), 'ROLLBACK TO s;') : ()),
	  (rand() < 0.5 ? statement() : ()), pick(('COMMIT;') x 5, 'ROLLBACK;');
}

# One statement, and so one snapshot, that gives each row on which a view and the base differ.
sub comparison
{
	my ($name, $view) = @_;
	my (undef, $columns, $source) = @$view;

	$source =~ s/FROM t/FROM base/;
	return "WITH base AS MATERIALIZED (TABLE t), wanted AS (SELECT $source),"
	  . " stored AS (SELECT $columns FROM $name)"
	  . " SELECT '$name lacks', * FROM (TABLE wanted EXCEPT ALL TABLE stored) x UNION ALL"
	  . " SELECT '$name has', * FROM (TABLE stored EXCEPT ALL TABLE wanted) x;";
}

sub check
{
	my $name = pick(@names);

	return "SET wide.clock_offset = '" . pick(0, 0, '100 ms', '2 days') . "';"
	  . comparison($name, $views{$name});
}

my $scripts = 0;

sub start_client
{
	my $file = $node->basedir . '/client' . $scripts++ . '.sql';
	my $client = { output => '', errors => '' };

	append_to_file($file, join "\n", @_);
	$client->{process} =
	  IPC::Run::start([ qw(psql -XqAt -v VERBOSITY=verbose -d), $node->connstr('postgres'), '-f', $file ],
		'>', \$client->{output}, '2>', \$client->{errors});
	return $client;
}

sub start_clients
{
	return (map { start_client(map { transaction() } 1 .. $TRANSACTIONS) } 1 .. $WRITERS),
	  start_client(map { check() } 1 .. $TRANSACTIONS / 2);
}

# Writers may deadlock, fail to serialize or move a row onto another, and then go on in vain.
sub faults_of
{
	$_->{process}->finish for @_;
	return map {
		(grep { length } split /\n/, $_->{output}),
		  grep { !/^(40001|40P01|23505|25P02|3B001)/ } $_->{errors} =~ /ERROR:\s+(.*)/g
	} @_;
}

sub differences
{
	my ($late) = @_;

	return query(
		join '', (map { comparison($_, $views{$_}) } @names),
		comparison('late', $late), 'SELECT wide.verify(name) FROM wide.views');
}

query('CREATE SEQUENCE fresh START 12');
for my $round (1 .. $ENV{ROUNDS} // 2)
{
	my $late = $views{ pick(@names) };
	my $build = "CALL wide.create_view_concurrently('late', 't', $late->[0]);";
	my @clients = start_clients();

	push @clients,
	  start_client(map { ($build, comparison('late', $late), "DROP FOREIGN TABLE late;") } 1 .. 5);
	is_deeply([ faults_of(@clients) ], [], "round $round: no snapshot shows a difference");

	# An open transaction keeps the build from ending before the crash.
	my $idler = start_client('BEGIN; DELETE FROM t WHERE p = -1; SELECT FROM pg_sleep(600);');
	$node->poll_query_until('postgres',
		q{SELECT count(*) = 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'})
	  or die 'no idler';
	@clients = (start_clients(), start_client($build), $idler);
	$node->poll_query_until('postgres',
		q{SELECT count(*) = 1 FROM wide.progress WHERE job = 'catch up'})
	  or die 'no build';
	$node->stop('immediate');
	is_deeply([ faults_of(@clients) ], [], "round $round: nor up to the crash");
	$node->start;

	my (undef, undef, $error) = $node->psql('postgres', 'TABLE late');
	like($error, qr/has not been built/, "round $round: the half-built view is not read");

	@clients = (start_clients(), start_client("CALL wide.finish_view('late');", comparison('late', $late)));
	is_deeply([ faults_of(@clients) ], [], "round $round: it is finished beside writers");
	is(differences($late), '', "round $round: every view equals the base");
	query("SELECT wide.drop_view('late')");
}
cmp_ok(query("SELECT count(*) FROM $_"), '>', 0, "$_ has rows") for @names;

done_testing();
