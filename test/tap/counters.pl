# Six connections at the same rows: no increment or attribute is lost, and a claim has one winner.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $clients = 6;
my $rounds = 150;

my $node = PostgreSQL::Test::Cluster->new('counters');
$node->init;
$node->start;
$node->safe_psql(
	'postgres', q{
	CREATE EXTENSION wide_fdw;
	CREATE FOREIGN TABLE views (page int, day int, hits wide.counter,
	                            total wide.counter OPTIONS (static 'true'))
	    SERVER wide OPTIONS (partition_key 'page', clustering_key 'day');
	CREATE FOREIGN TABLE claims (name int, owner int) SERVER wide OPTIONS (partition_key 'name');
	CREATE FOREIGN TABLE items (id int, attrs jsonb OPTIONS (attributes 'true'))
	    SERVER wide OPTIONS (partition_key 'id');
	CREATE TABLE told (name int, value bigint);
});

# Every client runs the script once a round, with the round's number in :n.
sub race
{
	my ($name, $script) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$node->safe_psql('postgres', 'TRUNCATE views, told');
	$node->pgbench(
		"--no-vacuum --client=$clients --transactions=$rounds --define=n=0",
		0, [qr{processed: (\d+)/\1\b}], [qr{^$}], $name, { $name => "\\set n :n + 1\n$script" });
	return;
}

sub query
{
	return $node->safe_psql('postgres', shift);
}

my $all = $clients * $rounds;

race(
	'increment', q{
	INSERT INTO told SELECT :n / 3,
	    wide.increment('views', jsonb_build_object('page', :n / 3, 'day', 1), 'hits');
	SELECT wide.flush('views') WHERE :n % 50 = 0;});
is(query('SELECT sum(hits) FROM views'), $all, 'no increment is lost, while rows are created and flushed');
is(query('SELECT count(DISTINCT (name, value)) FROM told'), $all, 'each is told a value of its own');

race(
	'update', q{
	INSERT INTO views VALUES (1, 1, 0) ON CONFLICT DO NOTHING;
	UPDATE views SET hits = hits + 1 WHERE page = 1 AND day = 1;});
is(query('SELECT hits FROM views'), $all, 'nor is one by UPDATE');

race('static_increment',
	q{SELECT wide.increment('views', jsonb_build_object('page', 1, 'day', :n + :client_id), 'total');});
is(query('SELECT DISTINCT total FROM views'), $all, 'nor one of a static, through different rows');

race(
	'static_update', q{
	INSERT INTO views (page, day) VALUES (1, :client_id);
	UPDATE views SET total = coalesce(total, 0) + 1 WHERE page = 1 AND day = :client_id;});
is(query('SELECT DISTINCT total FROM views'), $all, 'nor one of a static by UPDATE');

race(
	'claim', q{
	WITH won AS (INSERT INTO claims VALUES (:n, :client_id) ON CONFLICT DO NOTHING RETURNING *)
	INSERT INTO told SELECT * FROM won;});
is(query('SELECT count(*), count(DISTINCT name) FROM told'), "$rounds|$rounds", 'one claim of a key wins');
is(query('TABLE told EXCEPT TABLE claims'), '', 'and it is the one that is stored');

race('put', q{SELECT wide.put('items', jsonb_build_object('id', :n, 'by' || :client_id, true));});
is(query('SELECT count(*) FROM (SELECT jsonb_object_keys(attrs) FROM items) k'), $all, 'no attribute is lost');

$node->stop;
done_testing();
