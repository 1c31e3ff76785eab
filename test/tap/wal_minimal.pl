# Under wal_level = minimal a file that its transaction made is written without WAL, and synced
# or logged whole at the commit.  Either way its rows survive a crash.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster(
	'main',
	"wal_level = minimal\nmax_wal_senders = 0\nmax_prepared_transactions = 1\nwide.log_size = 64kB\nautovacuum = off",
	extra => ['--data-checksums']);
my $elsewhere = PostgreSQL::Test::Utils::tempdir_short;

$node->safe_psql('postgres', "CREATE TABLESPACE elsewhere LOCATION '$elsewhere'");

my $create = q{CREATE FOREIGN TABLE t (p int, c int, v text) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c')};
my $load = 'INSERT INTO t SELECT n % 9, n, md5(n::text) FROM generate_series(1, 2000) n';
my $few = q{INSERT INTO t VALUES (1, 1, 'logged'), (20, 1, 'logged')};
my %cases = (
	created => "BEGIN; $create; $load; $few; COMMIT",
	compacted => "BEGIN; $create; $load; $few; $load; $few; SELECT wide.compact('t'); COMMIT",
	appended => "BEGIN; $create; $load; COMMIT; $few",
	truncated => "$create; $few; BEGIN; TRUNCATE t; $load; $few; COMMIT",
	not_truncated => "$create; BEGIN; $load; SAVEPOINT s; TRUNCATE t; $few; ROLLBACK TO s; $few; COMMIT",
	prepared => "BEGIN; $create; $load; $few; PREPARE TRANSACTION 'p'; COMMIT PREPARED 'p'",
	moved => "$create; $load; BEGIN; ALTER TABLE t_store SET TABLESPACE elsewhere; $few; COMMIT",
	rewritten => "$create; $load; $few; VACUUM FULL t_store",
	restored => "$create; $load; $few; CREATE TABLE saved AS TABLE t_store;
		BEGIN; TRUNCATE t_store; INSERT INTO t_store TABLE saved; COMMIT");

$node->safe_psql('postgres', "CREATE TABLE t (p int, c int, v text); $load; DELETE FROM t WHERE c = 1; $few");

my $expected = digest_of($node, 't');

for my $threshold ('0', '1GB')
{
	my $script = "SET wal_skip_threshold = '$threshold'; CHECKPOINT;";

	$script .= qq{CREATE SCHEMA "$_ $threshold"; SET search_path = "$_ $threshold"; $cases{$_};} for sort keys %cases;
	$node->safe_psql('postgres', $script);
	$node->stop('immediate');
	$node->start;
	for my $table (map { qq{"$_ $threshold".t} } sort keys %cases)
	{
		is(digest_of($node, $table), $expected, "$table has its rows after a crash");
		is_sound($node, $table, 'after a crash');
	}
}

done_testing;
