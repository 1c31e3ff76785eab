# Clusters with the extension, and checks that several tests share.
package WideCluster;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Cluster;
use Test::More;

our @EXPORT = qw(start_cluster seed_random digest_of is_sound store_file skip_transactions replay_all);

# Takes a name, lines for postgresql.conf, and options for PostgreSQL::Test::Cluster's init.
sub start_cluster
{
	my ($name, $settings, %init) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name);

	$node->init(%init, extra => [ '--wal-segsize=1', @{ $init{extra} // [] } ]);
	$node->append_conf('postgresql.conf', "log_statement = none\n" . ($settings // ''));
	$node->start;
	$node->safe_psql('postgres', 'CREATE EXTENSION wide_fdw');
	return $node;
}

sub seed_random
{
	my $seed = $ENV{SEED} // 1;

	note "SEED=$seed";
	srand($seed);
	return;
}

# Maintenance leaves its WAL unflushed, and wait_for_catchup() alone would not wait for that.
sub replay_all
{
	my ($primary, $standby) = @_;

	$primary->safe_psql('postgres', "SELECT pg_logical_emit_message(true, 'flush', '')");
	$primary->wait_for_catchup($standby);
	return;
}

# The number of a table's rows and a hash of them, in any order.
sub digest_of
{
	my ($node, $table) = @_;

	return $node->safe_psql('postgres',
		"SELECT count(*), sum(hashtextextended(r::text, 0)) FROM $table r");
}

sub is_sound
{
	my ($node, $table, $when) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	return is($node->safe_psql('postgres', "SELECT wide.verify('$table')"),
		'', "$table is sound $when");
}

sub store_file
{
	my ($node, $table) = @_;

	return $node->data_dir . '/'
	  . $node->safe_psql('postgres', "SELECT pg_relation_filepath('${table}_store')");
}

# Restarts a young cluster as if two million transactions had passed.
sub skip_transactions
{
	my ($node) = @_;

	$node->stop;
	open my $segment, '>', $node->data_dir . '/pg_xact/0002' or die $!;
	truncate $segment, 256 * 1024;
	close $segment;
	$node->command_ok([ 'pg_resetwal', '-x', 2 * 1024 * 1024, $node->data_dir ], 'skip transactions');
	$node->start;
	return;
}

1;
