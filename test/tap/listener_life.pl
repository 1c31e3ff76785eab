# Starting and stopping the listener, and its return after a crash, after a restart and on a standby.
use strict;
use warnings;

use IO::Socket::INET;
use PostgreSQL::Test::Cluster;
use Test::More;
use Time::HiRes 'sleep';
use WideCluster;
use WideCql;

my $node = start_cluster('main', 'restart_after_crash = on', allows_streaming => 1);
my $anonymous = 'anonymous => current_user::text::regrole';

sub sql { return $node->safe_psql('postgres', @_) }
sub error_of { return ($node->psql('postgres', "SELECT wide.start_cql($_[0])"))[2] }
sub pid_of { return sql("SELECT min(pid) FROM pg_stat_activity WHERE backend_type = 'wide_fdw CQL $_[0]'") }

sub is_gone
{
	ok( $node->poll_query_until('postgres', "SELECT count(*) = 0 FROM pg_stat_activity WHERE backend_type ~ 'CQL'")
		  && !glob($node->data_dir . '/wide_fdw_cql.*'),
		$_[0]);
	return;
}

sub serves_again
{
	my ($port, $when) = @_;

	for (1 .. 1800)
	{
		last if WideCql->dial($port);
		sleep 0.1;
	}
	is(WideCql->connect($port)->text('SELECT k FROM public.t'), 1, "it serves on its port $when");
	return;
}

sql("CREATE FOREIGN TABLE t (k int) SERVER wide OPTIONS (partition_key 'k'); INSERT INTO t VALUES (1)");
$node->backup('base');

my $taken = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 1);

like(error_of($taken->sockport), qr/could not listen on 127.0.0.1, port \d+: Address already in use/, 'a port in use');
like(error_of(-1), qr/port must be between/, 'a bad port');
like(error_of("0, 'no address'"), qr/not an address/, 'a bad address');
like(error_of('0, workers => 0'), qr/workers must be between/, 'too few workers');
like(error_of('0, workers => 20'), qr/could not start .* 22 background workers/, 'too many for the server');
is_gone('a failed start leaves nothing');
sql('SELECT wide.stop_cql()');

my $port = start_listener($node, "address => ' LocalHost ', $anonymous");

like(error_of(0), qr/already has a CQL listener, on port $port/, 'a database has one');

my $client = WideCql->connect($port);

sql('SELECT wide.stop_cql()');
is($client->receive->{kind}, 'CLOSED', 'stopping closes the connections');
ok(!WideCql->dial($port), 'and the port');
is(sql("SELECT wide.start_cql($port, $anonymous, workers => 1)"), $port, 'which can be used again at once');

sql("SELECT pg_terminate_backend(@{[ pid_of('listener') ]}, 100000)");
serves_again($port, 'after it is terminated');

my $log_size = -s $node->logfile;

kill 'KILL', pid_of('worker') || die 'there is no worker';
$node->wait_for_log(qr/ready to accept connections/, $log_size);
serves_again($port, 'after a crash');

$node->restart;
ok(!WideCql->dial($port), 'a restart ends it, if the library is not preloaded');
$node->append_conf('postgresql.conf', 'shared_preload_libraries = wide_fdw');
$node->restart;
serves_again($port, 'after a restart, if it is');
sql('SELECT wide.stop_cql()');
$node->restart;
is_gone('one that was stopped stays so');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->start;
$client = WideCql->connect(start_listener($standby, $anonymous));
sql('INSERT INTO t VALUES (2)');
$node->wait_for_catchup($standby, 'replay', $node->lsn('flush'));
is($client->text('SELECT count(*) FROM public.t'), 2, 'a standby serves reads');
like($client->ask(query('INSERT INTO public.t (k) VALUES (3)'))->{message}, qr/read-only/, 'and refuses writes');
$standby->promote;
is($client->run('INSERT INTO public.t (k) VALUES (3)')->{kind}, 'Void', 'until it is promoted');
$standby->stop;

for my $drop ([ 'other', 'DROP EXTENSION wide_fdw CASCADE' ], [ 'postgres', 'DROP DATABASE other (FORCE)' ])
{
	sql('DROP DATABASE IF EXISTS other; CREATE DATABASE other');
	$node->safe_psql('other', 'CREATE EXTENSION wide_fdw; SELECT wide.start_cql(0)');
	$node->safe_psql(@$drop);
	is_gone("$drop->[1] ends it");
}

done_testing();
