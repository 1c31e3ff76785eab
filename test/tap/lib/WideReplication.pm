# Publishers and subscribers.
package WideReplication;

use strict;
use warnings;

use Exporter 'import';
use WideCluster;

our @EXPORT = qw(start_logical best_streaming connection_to subscribe wait_until_ready records_of);

sub start_logical
{
	my ($name) = @_;

	return start_cluster(
		$name, q{
		logical_decoding_work_mem = 64kB
		max_prepared_transactions = 4
		max_replication_slots = 20
		max_worker_processes = 16
		max_logical_replication_workers = 8
		shared_buffers = 16MB
		wal_retrieve_retry_interval = 100ms
		wide.log_size = 256kB
		work_mem = 64kB},
		allows_streaming => 'logical',
		extra => [ '--encoding=UTF8', '--locale=C' ]);
}

sub best_streaming
{
	my ($node) = @_;

	return $node->safe_psql('postgres', 'SHOW server_version_num') >= 160000 ? 'parallel' : 'on';
}

sub connection_to
{
	my ($publisher) = @_;

	return "CONNECTION '" . $publisher->connstr . " dbname=postgres'";
}

sub wait_until_ready
{
	my ($node, $database) = @_;

	$node->poll_query_until($database, q{SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel})
	  or die 'the first copy did not end';
	return;
}

sub subscribe
{
	my ($node, $database, $publisher, $name, $publication, $options) = @_;

	$node->safe_psql($database,
		    "CREATE SUBSCRIPTION $name "
		  . connection_to($publisher)
		  . " PUBLICATION $publication"
		  . ($options ? " WITH ($options)" : ''));
	wait_until_ready($node, $database);
	return;
}

# For each table, the number of its live records and a hash of their values, write times and expiries.
sub records_of
{
	my ($node, $database, @tables) = @_;

	return $node->safe_psql($database,
		join ';', map { "SELECT '$_', count(*), sum(hashtextextended(record, 0)) FROM ${_}_store" } @tables);
}

1;
