# Random writes and keyed reads give the same rows on a wide table as on an ordinary
# one: in the memtable, after a flush, after compaction and after a crash.
use strict;
use warnings;

use Test::More;
use WideCluster;

seed_random();
my $node = start_cluster('main', "wide.log_size = 32kB\nwide.batch_memory = 64kB");

$node->safe_psql(
	'postgres', q{
	CREATE FOREIGN TABLE wide (p int, c text COLLATE "C", d int, n bigint, f float8, s text)
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c, d DESC');
	CREATE TABLE heap (p int, c text COLLATE "C", d int, n bigint, f float8, s text,
		PRIMARY KEY (p, c, d))});

sub pick { return $_[ rand @_ ] }
sub partition { return int rand 6 }
sub word { return pick("''", "'a'", "'ab'", "'b'", "'zebra crossing the road'") }

my %value_of = (
	n => sub { pick('NULL', int rand 100, -(1 << 62), 1 << 62) . '::bigint' },
	f => sub { pick('NULL', int(rand 1000) / 10, rand, "'NaN'", "'-0'") . '::float8' },
	s => sub { pick('NULL', "''", "md5('" . rand . "')", "repeat('long', " . int(rand 3000) . ')') },
);

sub condition
{
	my $where = 'p = ' . partition();

	return $where if rand() < 0.15;
	return "$where AND c " . pick('<', '>=') . ' ' . word() if rand() < 0.2;
	return "$where AND c = " . word() . ' AND d ' . pick('=', '=', '<', '>') . ' ' . int rand 20;
}

# Each kind of write gives the statement for the wide table and that for the heap.
sub insert
{
	my @columns = rand() < 0.5 ? qw(n f s) : grep { rand() < 0.5 } qw(n f s);
	my $count = pick(1, 1, 1, 5, 150);
	my $rows = sprintf '(%s) SELECT %s FROM generate_series(1, %d) i',
	  join(', ', qw(p c d), @columns),
	  join(', ',
		'(i + ' . partition() . ') % 6',
		word(),
		'i / 6 + ' . int rand 20,
		map { $_ eq 's' && $count > 5 ? 'md5(i::text)' : $value_of{$_}->() } @columns),
	  $count;
	my $update = 'DO UPDATE SET ' . join ', ', map { "$_ = excluded.$_" } 'p', @columns;

	return map { "INSERT INTO $_ $rows ON CONFLICT DO NOTHING" } qw(wide heap) if rand() < 0.2;
	return "INSERT INTO wide $rows", "INSERT INTO heap $rows ON CONFLICT (p, c, d) $update";
}

sub update
{
	my $column = pick(qw(n f s));
	my $change = "SET $column = " . $value_of{$column}->() . ' WHERE ' . condition();

	return map { "UPDATE $_ $change" } qw(wide heap);
}

my $moves = 0;

sub move
{
	my $change = sprintf 'SET d = d + %d WHERE %s AND d < 1000', 1000 * ++$moves, condition();

	return map { "UPDATE $_ $change" } qw(wide heap);
}

sub remove
{
	my $where = condition();

	return map { "DELETE FROM $_ WHERE $where" } qw(wide heap);
}

sub read_rows
{
	my $rest = sprintf 'WHERE %s ORDER BY %s LIMIT %d', condition(),
	  pick('c, d DESC', 'c DESC, d'), pick(1, 5, 1000);

	return map { "SELECT count(*), md5(string_agg(r::text, '')) FROM (SELECT * FROM $_ $rest) r" }
	  qw(wide heap);
}

# Runs pairs of statements, and compares what the two of each pair print.
sub compare
{
	my ($when, @steps) = @_;
	my @pairs = grep { ref } @steps;
	my $script = join '', map {
		ref $_
		  ? join '', map { "$_;\n\\echo :ROW_COUNT;\n" } @$_
		  : "$_\n"
	} @steps;
	my @answers = split /;\n?/, $node->safe_psql('postgres', $script);
	my @differing = grep { $answers[ 2 * $_ ] ne $answers[ 2 * $_ + 1 ] } 0 .. $#pairs;

	is(scalar @answers, 2 * @pairs, "every statement ran $when");
	is_deeply([ map { $pairs[$_][0] } @differing ], [], "the tables agree $when");
	return;
}

sub transaction
{
	my @steps = map { [ pick(\&insert, \&insert, \&update, \&move, \&remove, \&read_rows)->() ] } 0 .. rand 4;

	@steps = ('SAVEPOINT s;', @steps, pick('ROLLBACK TO s;', 'RELEASE s;'), [ read_rows() ])
	  if rand() < 0.2;
	return 'BEGIN;', @steps, rand() < 0.15 ? 'ROLLBACK;' : 'COMMIT;';
}

my @stages = (
	[ 'in the memtable', sub { } ],
	[ 'after a flush', sub { $node->safe_psql('postgres', "SELECT wide.flush('wide')") } ],
	[ 'after compaction', sub { $node->safe_psql('postgres', "SELECT wide.compact('wide')") } ],
	[ 'after a crash', sub { $node->stop('immediate'); $node->start } ],);

for my $stage ((@stages) x ($ENV{ROUNDS} // 2))
{
	my ($when, $action) = @$stage;

	compare('while written to', map { transaction() } 1 .. 60);
	$action->();
	compare($when, map { [ read_rows() ] } 1 .. 40);
	is(digest_of($node, 'wide'), digest_of($node, 'heap'), "whole tables agree $when");
	is_sound($node, 'wide', $when);
}

done_testing();
