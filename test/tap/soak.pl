# Transfers between rows, bulk loads, flushes and compactions, with kill -9 at random moments.
# KILLS says how many.  Statics and views must follow the rows, and a standby all of it.
# Meanwhile the listener takes batches, of which none that it acknowledges is lost or applied twice.
use strict;
use warnings;

use IO::Select;
use IPC::Run ();
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes 'sleep';
use WideCluster;
use WideCql;

my $ACCOUNTS = 200;
my $LOADED = 3000;

seed_random();
my $node = start_cluster(
	'main', q{
	fsync = on
	restart_after_crash = on
	max_worker_processes = 11
	shared_buffers = 2MB
	max_wal_size = 8MB
	wide.log_size = 32kB
	wide.batch_memory = 128kB},
	allows_streaming => 1,
	extra => ['--data-checksums']);

$node->safe_psql(
	'postgres', qq{
	CREATE FOREIGN TABLE accounts (branch int, id int, balance bigint, note text,
								   total bigint OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'branch', clustering_key 'id');
	CREATE FOREIGN TABLE ledger (teller int, serial int, payer int, payee int, amount int)
		SERVER wide OPTIONS (partition_key 'teller', clustering_key 'serial DESC');
	CREATE FOREIGN TABLE loaded (p int, c int, serial int, filler text, latest int OPTIONS (static 'true'))
		SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
	CREATE FOREIGN TABLE tallies (serial int, half int, n wide.counter CHECK (n > 0))
		SERVER wide OPTIONS (partition_key 'serial', clustering_key 'half');
	INSERT INTO accounts SELECT i % 10, i, 0, NULL, 0 FROM generate_series(0, $ACCOUNTS - 1) i;
	SELECT wide.create_view('by_balance', 'accounts', 'balance');
	SELECT wide.create_view('by_account', 'accounts', 'id', columns => '{balance,total}');
	SELECT wide.create_view('by_serial', 'loaded', 'serial');
	SELECT pg_create_physical_replication_slot('standby', true)});
my @tables = qw(accounts ledger loaded tallies by_balance by_account by_serial);

$node->backup('base');

my $standby = PostgreSQL::Test::Cluster->new('standby');

$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->append_conf('postgresql.conf',
	"primary_slot_name = standby\nwal_retrieve_retry_interval = 50ms\nwal_receiver_status_interval = 1");
$standby->start;

# Each gives a row for a fault, under any snapshot.
my $invariants = qq{
	SELECT 'a transfer is half there: account ' || id
	FROM (SELECT id, balance FROM accounts
		  UNION ALL SELECT payer, amount FROM ledger
		  UNION ALL SELECT payee, -amount FROM ledger) entries
	GROUP BY id HAVING sum(balance) <> 0;
	SELECT 'the ledger has a gap' FROM ledger GROUP BY teller HAVING count(*) <> max(serial);
	SELECT 'an account is missing' FROM accounts HAVING count(*) <> $ACCOUNTS;
	SELECT 'a total is wrong: branch ' || branch FROM accounts
	GROUP BY branch, total HAVING sum(balance) IS DISTINCT FROM total;
	SELECT 'a view differs: account ' || id
	FROM (SELECT id, balance, total FROM accounts UNION ALL SELECT id, balance, total FROM by_account) copies
	GROUP BY id, balance, total HAVING count(*) <> 2;
	SELECT 'a batch is torn or repeated: ' || serial FROM tallies GROUP BY serial HAVING count(*) <> 2 OR sum(n) <> 2;
	SELECT 'a load is half there' FROM loaded GROUP BY serial HAVING count(*) <> $LOADED;
	SELECT 'a load and its statics differ' FROM loaded HAVING bool_or(latest IS DISTINCT FROM serial);};
my $verify = "SELECT wide.verify(name) FROM unnest('{@{[ join ',', @tables ]}}'::regclass[]) name;";

sub transfer
{
	my ($teller, $serial) = @_;
	my $one = int rand $ACCOUNTS;

	# Taking two branches in their order leaves no deadlock but the extension's own.
	my ($payer, $payee) = sort { $a % 10 <=> $b % 10 } $one, ($one + 1 + int rand 9) % $ACCOUNTS;
	my $amount = int(rand 200) - 100;
	my $change = sub {
		sprintf 'UPDATE accounts SET balance = balance + %d, total = total + %d,'
		  . ' note = repeat(md5(balance::text), 5) WHERE branch = %d AND id = %d;',
		  $_[1], $_[1], $_[0] % 10, $_[0];
	};

	return join ' ', 'BEGIN;', $change->($payer, -$amount), $change->($payee, $amount),
	  "INSERT INTO ledger VALUES ($teller, $serial, $payer, $payee, $amount); COMMIT;";
}

sub load
{
	my ($serial) = @_;

	return "INSERT INTO loaded SELECT i % 50, i, $serial, md5((i + $serial)::text), $serial"
	  . " FROM generate_series(1, $LOADED) i;";
}

sub maintain
{
	return sprintf "DO 'BEGIN PERFORM wide.%s(''%s''), pg_sleep(0.03); END';",
	  rand() < 0.5 ? 'flush' : 'compact', $tables[ rand @tables ];
}

# Each client prints the serial number of a transaction once its commit is acknowledged.
my @clients = (
	(   map {
			my $teller = $_;
			{   statement => sub { transfer($teller, @_) },
				stored => "SELECT coalesce(max(serial), 0) FROM ledger WHERE teller = $teller",
				count => 1500
			}
		} 1 .. 2),
	{ statement => \&load, stored => 'SELECT coalesce(max(serial), 0) FROM loaded', count => 100 },
	{ statement => \&maintain, stored => 'SELECT 1000', count => 100, from => 0 });
my $reader = { node => $standby, statement => sub { $invariants }, count => 10 };

sub start_client
{
	my ($client, $index) = @_;
	my $file = $node->basedir . "/client$index.sql";
	my $last = $client->{from} // $client->{serial} // 0;

	unlink $file;
	append_to_file($file, join '',
		map { $client->{statement}->($_) . "\n\\echo $_\n" } $last + 1 .. $last + $client->{count});
	$client->{output} = "$last\n";
	$client->{errors} = '';
	$client->{process} = IPC::Run::start(
		[ qw(psql -XqAt -v ON_ERROR_STOP=1 -d), ($client->{node} // $node)->connstr('postgres'), '-f', $file ],
		'>>', \$client->{output}, '2>', \$client->{errors});
	return;
}

# Many at once, so that they share commits; every tenth breaks a constraint, and the others are run again.
my $BATCHES = 2000;
my $tallied = 0;

sub start_batches
{
	my ($round) = @_;

	$node->safe_psql('postgres', 'SELECT wide.stop_cql()');

	my $client = WideCql->connect(start_listener($node, 'anonymous => current_user::text::regrole'));
	my $add = $client->prepare('UPDATE public.tallies SET n = n + ? WHERE serial = ? AND half = ?');
	my @serials = map { $round * $BATCHES + $_ } 1 .. $BATCHES;

	$client->send(
		map { batch([ [ $add, int8(1), int4($_), int4(0) ], [ $add, int8($_ % 10 ? 1 : -1), int4($_), int4(1) ] ], of_counters => 1) }
		  @serials);

	# Waits until the first answers are on their way.
	IO::Select->new($client->{socket})->can_read($PostgreSQL::Test::Utils::timeout_default);
	return $client;
}

# The first stream was that of STARTUP, and the second that of PREPARE.
sub faults_of_batches
{
	my ($client, $round) = @_;
	my %stored = map { $_ => 1 } split /\n/,
	  $node->safe_psql('postgres', "SET wide.allow_filtering = on; SELECT serial FROM tallies WHERE serial > $round * $BATCHES");
	my @faults = map {"failed batch $_ is stored"} grep { $_ % 10 == 0 } keys %stored;

	while ((my $response = $client->receive)->{kind} ne 'CLOSED')
	{
		my $serial = $round * $BATCHES + $response->{stream} - 2;

		$tallied += $response->{kind} eq 'Void';
		push @faults, "batch $serial is lost" if $response->{kind} eq 'Void' && !$stored{$serial};
		push @faults, "batch $serial: $response->{message}" if $response->{kind} eq 'Invalid' && $serial % 10;
	}
	return @faults;
}

# The engine's locks show in pg_locks as tuple locks on a store.
my %busy_with = (
	'a compaction' => 'tuple = 1 AND page = 0',
	'a flush' => 'tuple = 1 AND page = 1',
	'a bulk load' => q{tuple = 2 AND query LIKE 'INSERT INTO loaded%'},
	'a transaction' => q{locktype = 'transactionid'});
my %killed_in;

# Kills a process of the test's server that was just seen at some kind of work, and returns the kind.
sub kill_one
{
	my $target = (sort keys %busy_with)[ rand keys %busy_with ];
	my $find = "SELECT pid FROM pg_locks JOIN pg_stat_activity USING (pid)"
	  . " WHERE granted AND $busy_with{$target}";
	my (undef, $pid) = $node->psql(
		'postgres', qq{
		CREATE FUNCTION pg_temp.victim() RETURNS int LANGUAGE plpgsql AS \$\$
		DECLARE
			found int;
		BEGIN
			FOR i IN 1 .. 500 LOOP
				PERFORM pg_stat_clear_snapshot(), pg_sleep(0.001);
				found := ($find LIMIT 1);
				EXIT WHEN found IS NOT NULL;
			END LOOP;
			RETURN found;
		END \$\$;
		SELECT pg_temp.victim() AS pid \\gset
		\\if :{?pid}
			\\setenv VICTIM :pid
			\\! kill -9 "\$VICTIM" && echo "\$VICTIM"
		\\endif});

	return $pid ? $target : undef;
}

# Not if the victim had just exited by itself.
sub crash_is_logged
{
	my ($log_size) = @_;

	for (1 .. 200)
	{
		return 1 if slurp_file($node->logfile, $log_size) =~ /terminated by signal 9/;
		sleep 0.01;
	}
	return 0;
}

sub crash
{
	my $log_size = -s $node->logfile;
	my $work = kill_one();

	if ($work && crash_is_logged($log_size))
	{
		$killed_in{$work}++;
		$node->wait_for_log(qr/ready to accept connections/, $log_size);
	}
	else
	{
		$killed_in{'any moment'}++;
		$node->stop('immediate');
		$node->start;
	}
	return;
}

for my $round (1 .. $ENV{KILLS} // 4)
{
	$standby->safe_psql('postgres',
		'ALTER SYSTEM SET hot_standby_feedback = ' . int(rand 2) . '; SELECT pg_reload_conf()');

	my $batches = start_batches($round);

	start_client($clients[$_], $_) for 0 .. $#clients;
	start_client($reader, scalar @clients);
	sleep rand 0.25;
	if ($round % 4 == 0)
	{
		$standby->stop('immediate');
		$standby->start;
	}
	crash();

	my @faults = faults_of_batches($batches, $round);
	for my $client (@clients)
	{
		$client->{process}->finish;

		my ($acknowledged) = $client->{output} =~ /(\d+)\n\z/;

		$client->{serial} = $node->safe_psql('postgres', $client->{stored});
		push @faults, "commit $acknowledged is lost" if $client->{serial} < $acknowledged;
		push @faults, $1 if $client->{errors} =~ /(ERROR:.*)/;
	}
	push @faults, grep { length } $node->safe_psql('postgres', $invariants . $verify);

	$reader->{process}->finish;
	$node->wait_for_catchup($standby, 'replay', $node->lsn('flush'));
	push @faults, map { "on the standby: $_" } $reader->{output} =~ /^(\D.*)/mg,
	  $reader->{errors} =~ /(ERROR:.*)/,
	  grep { length } $standby->safe_psql('postgres', $invariants . $verify);
	push @faults, map { "the standby's $_ differs" }
	  grep { digest_of($standby, $_) ne digest_of($node, $_) } qw(accounts ledger loaded tallies);
	is_deeply(\@faults, [], "nothing is lost or torn by kill $round") or last;

	# Every round reads all that is stored, so only the latest rounds' batches are kept.
	$node->safe_psql('postgres',
		"SET wide.allow_filtering = on; DELETE FROM tallies WHERE serial <= ($round - 1) * $BATCHES");
}
note "killed in $_: $killed_in{$_}" for sort keys %killed_in;
note "transfers: ", $clients[0]{serial} + $clients[1]{serial}, ", loads: $clients[2]{serial}, batches: $tallied";
cmp_ok($clients[0]{serial}, '>', 0, 'transfers were made');
cmp_ok($tallied, '>', 0, 'batches were acknowledged');

$node->safe_psql('postgres', 'SELECT wide.stop_cql()');
$standby->stop;
$node->poll_query_until('postgres', 'SELECT NOT active FROM pg_replication_slots');
$node->safe_psql('postgres', "SELECT pg_drop_replication_slot('standby')");

# A page that had leaked would keep the file from shrinking to its runs.
$node->poll_query_until('postgres',
	"SELECT count(*) = 0 FROM pg_stat_activity WHERE backend_type ~ 'wide_fdw|autovacuum worker'");
for my $table (@tables)
{
	is( $node->safe_psql(
			'postgres', qq{
			SELECT FROM wide.compact('$table');
			SELECT wide.size('$table') / 8192 - 1 - sum(ceil(bytes / 8152.0)) FROM wide.runs('$table')}),
		0,
		"no page of $table has leaked");
}

done_testing();
