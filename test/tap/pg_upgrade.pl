# pg_upgrade stops at a column whose values it would spoil, and leaves the old cluster whole.
use strict;
use warnings;

use Cwd ();
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $old = start_cluster('old');
my $new = PostgreSQL::Test::Cluster->new('new');
my $bindir = (run_command([qw(pg_config --bindir)]))[0];

$old->safe_psql('postgres', q{
	CREATE FOREIGN TABLE t (k int, language regconfig) SERVER wide OPTIONS (partition_key 'k');
	INSERT INTO t VALUES (1, 'english')});
$old->stop;
$new->init(extra => ['--wal-segsize=1']);

my $start = Cwd::getcwd();

chdir $new->basedir or die $!;
command_fails(
	[ qw(pg_upgrade --no-sync --link -b), $bindir, '-d', $old->data_dir, '-D', $new->data_dir,
	  '-s', $new->host, '-p', $old->port, '-P', $new->port ], 'pg_upgrade fails');
like(join('', map { slurp_file($_) } glob $new->data_dir . '/pg_upgrade_output.d/*/log/*dump*.log'),
	qr/ERROR:  pg_upgrade cannot carry column "language" of wide table "t"/, 'its log names the column');

chdir $start or die $!;
$old->start;
is($old->safe_psql('postgres', 'TABLE t'), '1|english', 'the old cluster is whole');

done_testing;
