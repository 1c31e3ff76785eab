# Every shape of denormalized view goes on following in a restored database and on a promoted standby.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $primary = start_cluster('primary', 'wide.allow_filtering = on', allows_streaming => 1);

$primary->safe_psql(
	'postgres', q{
	CREATE ROLE app;
	CREATE SCHEMA app AUTHORIZATION app;
	SET ROLE app;
	CREATE TYPE rating AS ENUM ('G', 'R');
	ALTER TYPE rating ADD VALUE 'PG' BEFORE 'R';
	CREATE TABLE films (gone int, id int PRIMARY KEY, title text, rating rating, tags text[]);
	ALTER TABLE films DROP gone;
	CREATE TABLE rentals (id int, month int, film int NOT NULL, amount numeric) PARTITION BY LIST (month);
	CREATE TABLE a_january PARTITION OF rentals FOR VALUES IN (1);
	CREATE TABLE z_later PARTITION OF rentals DEFAULT PARTITION BY HASH (id);
	CREATE TABLE z_all PARTITION OF z_later FOR VALUES WITH (MODULUS 1, REMAINDER 0);
	CREATE FOREIGN TABLE plays (film int, id int, seconds int)
		SERVER wide OPTIONS (partition_key 'film', clustering_key 'id');
	CREATE VIEW takings AS SELECT f.id, f.title, sum(amount) FROM films f JOIN rentals ON film = f.id GROUP BY f.id;
	INSERT INTO films VALUES (1, 'Box', 'G', '{cats,fun}'), (2, 'Laser', 'PG', '{cats}'), (3, 'Stick', 'R', '{}');
	INSERT INTO rentals VALUES (1, 1, 1, 2.5), (2, 2, 1, 4), (3, 2, 2, 1);
	INSERT INTO plays VALUES (1, 1, 30), (1, 2, 45), (2, 1, 5);

	SELECT wide.denormalize(name, query, partition_key, clustering_key) FROM (VALUES
		('by_film', 'SELECT f.id, f.title, count(r.id), max(amount) FROM films f
		             LEFT JOIN rentals r ON film = f.id GROUP BY f.id', 'id', NULL),
		('by_rating', 'SELECT rating, avg(amount) FROM films f JOIN rentals ON film = f.id
		               GROUP BY 1 HAVING count(*) > 1', 'rating', NULL),
		('by_tag', 'SELECT unnest(tags) AS tag, rating, id FROM films', 'tag', 'rating, id'),
		('unrented', 'SELECT id FROM films WHERE id NOT IN (SELECT film FROM rentals)', 'id', NULL),
		('earners', 'SELECT * FROM takings WHERE sum > 2', 'id', NULL),
		('watched', 'SELECT film, count(*), min(seconds) FROM plays GROUP BY 1', 'film', NULL)
	) copy (name, query, partition_key, clustering_key);
	SELECT wide.create_view('top_films', 'by_film', '0 AS chart', 'count DESC'),
		wide.create_view('most_watched', 'watched', '0 AS chart', 'count DESC')});

my $contents = join('',
	map { "SELECT string_agg(c::text, ' ' ORDER BY c::text) FROM app.$_ c;" }
	  qw(by_film by_rating by_tag unrented earners watched))
  . q{
	SELECT string_agg(title, ' ') FROM app.top_films WHERE chart = 0;
	SELECT string_agg(film::text, ' ') FROM app.most_watched WHERE chart = 0;
	SELECT name, wide.verify(name) FROM wide.views};

my $before = <<'END';
(1,Box,2,4) (2,Laser,1,1) (3,Stick,0,)
(G,3.2500000000000000)
(cats,G,1) (cats,PG,2) (fun,G,1)
(3)
(1,Box,6.5)
(1,2,30) (2,1,5)
Box Laser Stick
1 2
END

my $changes = q{
	SET ROLE app;
	INSERT INTO z_all VALUES (4, 3, 3, 7), (5, 3, 3, 9);
	DELETE FROM rentals WHERE id IN (2, 3);
	UPDATE films SET tags = '{dogs}' WHERE id = 1;
	DELETE FROM plays WHERE film = 1 AND id = 1;
	INSERT INTO plays VALUES (2, 2, 6);};

my $after = <<'END';
(1,Box,1,2.5) (2,Laser,0,) (3,Stick,2,9)
(R,8.0000000000000000)
(cats,PG,2) (dogs,G,1)
(2)
(1,Box,2.5) (3,Stick,16)
(1,1,45) (2,2,5)
Stick Box Laser
2 1
END

sub holds
{
	my ($node, $database, $expected, $what) = @_;
	my (undef, $rows, $errors) = $node->psql($database, $contents);

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	is("$rows\n$errors", $expected, $what);
	return;
}

holds($primary, 'postgres', $before, 'the original is as meant');

my $dump = $primary->basedir . '/dump';
my @psql = qw(psql -Xq -v ON_ERROR_STOP=1 -f);
my %restores = (
	'a plain dump' => [ ['-Fp'], @psql ],
	'a dump of inserts through the root' => [ [qw(--inserts --load-via-partition-root)], @psql ],
	'a parallel restore' => [ ['-Fc'], qw(pg_restore --exit-on-error -j 3) ],
	'a restore in one transaction' => [ ['-Fc'], qw(pg_restore -1) ]);

for my $what (sort keys %restores)
{
	my ($options, @command) = @{ $restores{$what} };

	$primary->safe_psql('postgres', 'DROP DATABASE IF EXISTS copy; CREATE DATABASE copy');
	$primary->command_ok([ 'pg_dump', @$options, '-f', $dump, 'postgres' ], "$what is dumped");
	$primary->command_ok([ @command, $dump, '-d', 'copy' ], "$what is restored");
	holds($primary, 'copy', $before, "$what has the same rows");
	$primary->psql('copy', $changes);
	holds($primary, 'copy', $after, "$what follows changes");
}

$primary->safe_psql('postgres', 'DROP DATABASE copy');
$primary->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($primary, 'base', has_streaming => 1);
$standby->start;
$primary->safe_psql(
	'postgres', q{
	SET ROLE app;
	SELECT wide.drop_view('unrented');
	CALL wide.denormalize_concurrently('unrented',
		'SELECT id FROM films f WHERE NOT EXISTS (SELECT FROM rentals WHERE film = f.id)', 'id');
	ALTER TABLE rentals DETACH PARTITION z_later;
	ALTER TABLE rentals ATTACH PARTITION z_later DEFAULT});
replay_all($primary, $standby);
holds($standby, 'postgres', $before, 'a standby reads and verifies them');

$primary->stop('immediate');
$standby->promote;
$standby->safe_psql('postgres', $changes);
holds($standby, 'postgres', $after, 'and follows changes once promoted');

$standby->stop;
done_testing();
