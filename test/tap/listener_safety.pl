# Who gets in through the listener, what they may do, and that none is held up or failed by another.
use strict;
use warnings;

use IPC::Run ();
use PostgreSQL::Test::Utils;
use Test::More;
use Time::HiRes 'sleep';
use WideCluster;
use WideCql;

my $node = start_cluster(
	'main', q{
	max_prepared_transactions = 2
	max_worker_processes = 11
	wide.allow_filtering = on},
	allows_streaming => 1);

sub sql { return $node->safe_psql('postgres', @_) }

sql(q{
	REVOKE CONNECT ON DATABASE postgres FROM PUBLIC;
	CREATE ROLE ann LOGIN PASSWORD 'secret';
	SET password_encryption = md5;
	CREATE ROLE bob LOGIN PASSWORD 'secret';
	CREATE ROLE barred PASSWORD 'secret';
	CREATE ROLE expired LOGIN PASSWORD 'secret' VALID UNTIL '2001-01-01';
	CREATE ROLE outsider LOGIN PASSWORD 'secret';
	CREATE ROLE bare LOGIN;
	GRANT CONNECT ON DATABASE postgres TO ann, bob, barred, expired, bare;

	CREATE FOREIGN TABLE t (k int, v int CHECK (v >= 0)) SERVER wide OPTIONS (partition_key 'k');
	SELECT wide.create_view('by_v', 't', 'v');
	CREATE FOREIGN TABLE counts (k int, n wide.counter) SERVER wide OPTIONS (partition_key 'k');

	-- Runs the SQL that it is given, as a trigger; the row gets the result.
	CREATE FOREIGN TABLE probe (k int, command text, result text) SERVER wide OPTIONS (partition_key 'k');
	CREATE FUNCTION obey() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
		IF NEW.command LIKE 'SELECT%' THEN EXECUTE NEW.command INTO NEW.result; ELSE EXECUTE NEW.command; END IF;
		RETURN NEW;
	END $$;
	CREATE TRIGGER obey BEFORE INSERT ON probe FOR EACH ROW EXECUTE FUNCTION obey();
	CREATE SEQUENCE numbers;
	CREATE TABLE parent (id int PRIMARY KEY);
	CREATE TABLE child (id int REFERENCES parent DEFERRABLE INITIALLY DEFERRED);
	GRANT ALL ON t, counts, probe, numbers, parent, child TO ann;
	GRANT ALL ON probe, numbers TO bob;
	GRANT SELECT (k) ON t TO bob;
	ALTER ROLE CURRENT_USER SET synchronous_commit = off;
	ALTER ROLE CURRENT_USER SET work_mem = '5MB'});

my $port = start_listener($node);
my ($ann, $bob) = map { WideCql->connect($port, $_) } qw(ann bob);
my $idler = WideCql->dial($port);
my $probes = 0;

$_->run('USE public') for $ann, $bob;

sub probe { return query('INSERT INTO probe (k, command) VALUES (?, ?)', [ int4(++$probes), shift ]) }
sub put { return query("INSERT INTO public.t (k, v) VALUES ($_[0], $_[1])") }
sub kinds { return join ' ', map { $_->{kind} } @_ }

sub result_of
{
	my ($client, $command) = @_;

	return $client->ask(probe($command))->{message} // $client->text("SELECT result FROM probe WHERE k = $probes");
}

sub await_worker
{
	my ($condition) = @_;

	$node->poll_query_until('postgres',
		"SELECT count(*) > 0 FROM pg_stat_activity WHERE backend_type = 'wide_fdw CQL worker' AND $condition")
	  or die "no worker has $condition";
	return;
}

subtest 'logins' => sub {
	for (
		[ 'ann', 'wrong', qr/^password authentication failed/ ],
		[ 'ann', "\xcc\x81" x 30000, qr/^password authentication failed/ ],
		[ 'nobody', 'secret', qr/^password authentication failed/ ],
		[ 'expired', 'secret', qr/^password authentication failed/ ],
		[ 'bare', 'secret', qr/^password authentication failed/ ],
		[ 'bare', '', qr/password are required/ ],
		[ 'ann', "secret\0more", qr/password are required/ ],
		[ 'barred', 'secret', qr/not permitted to log in/ ],
		[ 'outsider', 'secret', qr/CONNECT/ ])
	{
		my $client = WideCql->dial($port);
		my $response = $client->log_in(@$_[ 0, 1 ]);

		like($response->{message}, $_->[2], "$_->[0] is refused");
		is(kinds($response, $client->receive), 'BadCredentials CLOSED', 'and has no second try');
	}

	my $client = WideCql->dial($port);

	like($client->start_up->{body}, qr/PasswordAuthenticator$/, 'a password is asked for');
	is(kinds($client->ask(put(0, 0))), 'ProtocolError', 'and nothing runs without one');
	is(sql('SET ROLE bob; SELECT role FROM wide.cql_clients'), 'bob', 'a role sees only its own connections');
	like(($node->psql('postgres', "SET ROLE ann; SELECT wide.$_"))[2], qr/must be superuser/, "only a superuser calls $_")
	  for 'start_cql(0)', 'stop_cql()';
};

subtest 'rights' => sub {
	my $select = $ann->prepare('SELECT v FROM t');

	is(kinds($ann->ask(put(1, 1), execute($select))), 'Void Rows', 'a role has its privileges');
	is(kinds($bob->ask(put(1, 1), execute($select), query('SELECT k FROM t'), query('DROP TABLE t'))),
		'Unauthorized Unauthorized Rows Unauthorized', "and not another's");
	is(result_of($bob, "SELECT concat_ws(' ', current_user, session_user, current_setting('is_superuser'))"),
		'bob bob off', 'a trigger runs as the client');
	is(result_of($bob, "SELECT current_setting('synchronous_commit')"), 'on', "without the superuser's settings");
	like(result_of($bob, $_), qr/^cannot set parameter/, "$_ fails")
	  for 'RESET SESSION AUTHORIZATION', 'SET ROLE ann', 'RESET ROLE', "SELECT set_config('role', 'ann', true)";

	sql("CREATE ROLE brief LOGIN PASSWORD 'secret' IN ROLE ann");

	my $brief = WideCql->connect($port, 'brief');

	is(kinds($brief->ask(put(1, 1))), 'Void', 'a member has the rights of its role');
	sql('DROP ROLE brief');
	is(kinds($brief->ask(put(1, 1))), 'Unauthorized', 'and none once it is dropped');
};

subtest 'no state passes' => sub {
	my $state = q{SELECT concat_ws(' ', current_setting('work_mem'), to_regclass('pg_temp.mine'),
		(SELECT name FROM pg_prepared_statements), (SELECT name FROM pg_cursors),
		(SELECT mode FROM pg_locks WHERE locktype = 'advisory'))};
	my @commands = ("SET work_mem = '77MB'", 'CREATE TEMP TABLE mine ()', 'PREPARE mine AS SELECT 1',
		'DECLARE mine CURSOR WITH HOLD FOR SELECT 1', 'SELECT pg_advisory_lock(1)', "SELECT nextval('numbers')");

	# While the writers' worker sleeps the others gather, and then share a transaction.
	my @streams = $ann->send(map { probe($_) } 'SELECT pg_sleep(0.01)', @commands);

	is(result_of($bob, $state), '4MB', 'within a transaction');
	is(kinds(map { $ann->await($_) } @streams), join(' ', ('Void') x @streams), 'which ran them all');
	is(result_of($bob, $state), '4MB', 'or after it');
	like(result_of($bob, 'SELECT lastval()'), qr/not yet defined/, 'nor does lastval');
};

subtest 'shared commits' => sub {
	my @responses = $ann->ask(map { put(100 + $_, $_ % 5 ? $_ : -1) } 1 .. 500);

	is(kinds(@responses), join(' ', map { $_ % 5 ? 'Void' : 'Invalid' } 1 .. 500), 'a constraint fails only its request');
	is(sql('SELECT count(*) FROM t WHERE k > 100 UNION ALL SELECT count(*) FROM by_v WHERE k > 100'),
		"400\n400", 'the others are stored, and in the view');

	is( kinds($ann->ask(map { probe("INSERT INTO $_") } 'parent VALUES (1)', 'child VALUES (2)', 'parent VALUES (2)')),
		'Void Invalid Void', "a deferred constraint is checked at its request's end");

	my $increment = query('UPDATE counts SET n = n + 1 WHERE k = 1');
	my $before = sql('SELECT txid_current()');

	$ann->ask(($increment) x 1000);
	cmp_ok(sql('SELECT txid_current()') - $before, '<', 500, 'requests share transactions');
	$ann->ask(map { ($increment, put(1, -1)) } 1 .. 200);
	is(sql('SELECT n FROM counts'), 1200, 'one that is run again counts once');
};

subtest 'nobody is held up' => sub {
	my $other = WideCql->connect($port, 'ann');

	sql("BEGIN; UPDATE t SET v = 0 WHERE k = 1; LOCK parent; PREPARE TRANSACTION 'holder'");

	my @waiting = $ann->send((map { put(1, 7) } 1 .. 20), probe(q{DO $$ BEGIN
		INSERT INTO parent VALUES (3); EXCEPTION WHEN OTHERS OR query_canceled THEN END $$}));

	await_worker("wait_event_type = 'Lock'");
	is(kinds($_->ask(put(2, 2), query('SELECT v FROM public.t WHERE k = 1'))), 'Void Rows', 'by requests that wait for locks')
	  for $ann, $other;
	is(kinds($other->ask(query('CREATE TABLE public.more (k int PRIMARY KEY)'))), 'Unauthorized', 'not even DDL');
	ok(!grep({ $ann->{early}{$_} } @waiting), 'which still wait');
	sql("COMMIT PREPARED 'holder'");
	is(kinds(map { $ann->await($_) } @waiting), join(' ', ('Void') x 21), 'and are then run');
	is(sql('SELECT v FROM t WHERE k = 1 UNION ALL SELECT max(id) FROM parent'), "7\n3", 'whole, even one that caught errors');

	my $long = $ann->send(probe('SELECT pg_sleep(1000)'));
	my $sleeper = "state = 'active' AND wait_event = 'PgSleep' AND query LIKE 'INSERT%'";

	await_worker($sleeper);
	is(kinds($ann->ask(put(3, 3), query('SELECT v FROM t'))), 'Void Rows', 'by a long request');
	sql("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE $sleeper");
	is(kinds($ann->await($long)), 'WriteTimeout', 'which can be cancelled');
	$long = $ann->send(probe('SELECT pg_sleep(1000)'));
	await_worker($sleeper);
	sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE $sleeper");
	is(kinds($ann->await($long), $ann->ask(probe('SELECT pg_sleep(0.05)'))), 'WriteTimeout Void', 'or lose its worker');

	$ann->ask(probe("SELECT repeat('x', 100000)"));

	my @unread = $other->send(map { query("SELECT result FROM public.probe WHERE k = $probes") } 1 .. 500);

	sleep 0.2;
	is(kinds($ann->ask(put(4, 4), query('SELECT v FROM t'))), 'Void Rows', 'by a client that does not read');
	is(scalar(grep { length $other->await($_)->{text} == 100000 } @unread), 500, 'which gets all when it does');
};

subtest 'more long requests than workers' => sub {
	my $busy = WideCql->connect($port, 'ann');
	my $sleepers = "FROM pg_stat_activity WHERE state = 'active' AND wait_event = 'PgSleep' AND query LIKE 'INSERT%'";

	$busy->run('USE public');

	my $first = $probes + 1;
	my @long = $busy->send(map { probe('SELECT pg_sleep(1000)') } 1 .. 4);

	$node->poll_query_until('postgres', "SELECT count(*) >= 3 $sleepers") or die 'they do not run';
	is(kinds($busy->ask(query('DROP TABLE IF EXISTS absent'))), 'Void', 'DDL passes them, on their own connection');

	my $response = $busy->receive;

	like("$response->{kind} $response->{message}", qr/^WriteTimeout .* for a worker/, 'the one that made way times out');
	is(sql("SELECT count(pg_cancel_backend(pid)) $sleepers"), 3, 'while the others have gone on');
	is(kinds(map { $busy->await($_) } grep { $_ != $response->{stream} } @long), join(' ', ('WriteTimeout') x 3),
		'until they are cancelled');
	is(sql("SELECT count(*) FROM probe WHERE k BETWEEN $first AND $first + 3"), 0, 'and none has left a trace');
	is(kinds($busy->ask(map { probe('SELECT pg_sleep(0.6)') } 1 .. 6)), join(' ', ('Void') x 6),
		'those that make way are run later');
};

subtest 'CONNECTION LIMIT and ALLOW_CONNECTIONS' => sub {
	my $refusal = sub { WideCql->dial($port)->log_in(shift, 'secret')->{message} };

	sql("CREATE ROLE few LOGIN PASSWORD 'secret' IN ROLE ann CONNECTION LIMIT 1");

	my $only = WideCql->connect($port, 'few');

	is($refusal->('few'), 'too many connections for the role', "a role's limit");
	undef $only;
	$node->poll_query_until('postgres', "SELECT count(*) = 0 FROM wide.cql_clients WHERE role::text = 'few'");
	ok($only = WideCql->connect($port, 'few'), 'counts those that are there');

	sql('ALTER DATABASE postgres CONNECTION LIMIT 3');
	is($refusal->('ann'), 'too many connections for the database', "the database's limit");
	$node->safe_psql('template1', 'ALTER DATABASE postgres CONNECTION LIMIT -1 ALLOW_CONNECTIONS false');
	like($refusal->('ann'), qr/not currently accepting connections/, 'a closed database');
	is(kinds($only->ask(put(9, 9))), 'Void', 'still serves those who are in');
	$node->safe_psql('template1', 'ALTER DATABASE postgres ALLOW_CONNECTIONS true');
};

subtest 'requests in flight' => sub {
	my $greedy = WideCql->connect($port, 'ann');

	sql("BEGIN; UPDATE t SET v = 0 WHERE k = 1; PREPARE TRANSACTION 'holder'");
	$greedy->send((put(1, 8)) x 32769);
	is(kinds($greedy->receive), 'Overloaded', 'one more than there are streams is refused');
	is(kinds($ann->ask(put(5, 5))), 'Void', 'and others are served');
	undef $greedy;
	$node->poll_query_until('postgres',
		"SELECT count(*) = 0 FROM pg_stat_activity WHERE backend_type ~ 'CQL worker' AND state = 'active'");
	sql("ROLLBACK PREPARED 'holder'");
	is(sql('SELECT v FROM t WHERE k = 1'), 7, 'what a closed connection had waiting is dropped');
};

subtest 'durability' => sub {
	sql("ALTER SYSTEM SET synchronous_standby_names = 'absent'; SELECT pg_reload_conf()");
	$node->poll_query_until('postgres', "SELECT current_setting('synchronous_standby_names') = 'absent'");
	sleep 0.2;

	my $write = $ann->send(put(6, 6));

	await_worker("wait_event = 'SyncRep'");
	sql("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
	$ann->send(put(7, 7));
	is($ann->text('SELECT count(*) FROM t WHERE k = 6'), 0, 'reads go on while a commit waits for a standby');
	ok(!$ann->{early}{$write} && !$ann->receive(0.1), 'and it is not acknowledged, even if cancelled');
	sql('ALTER SYSTEM RESET synchronous_standby_names; SELECT pg_reload_conf()');
	is(kinds($ann->await($write)), 'Void', 'until it need not wait');
};

subtest 'TLS' => sub {
	my $key = $node->data_dir . '/server.key';
	my $certificate = $node->data_dir . '/server.crt';

	IPC::Run::run([ qw(openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=localhost),
			'-keyout', $key, '-out', $certificate ], '2>', \my $noise) or die 'openssl failed';
	chmod 0600, $key;
	sql('ALTER SYSTEM SET ssl = on; SELECT pg_reload_conf()');
	$node->poll_query_until('postgres', "SELECT current_setting('ssl')::bool");
	$ann->ask([ 'OPTIONS', '' ]) for 1 .. 2;

	my $client = WideCql->dial_securely($port, $certificate);

	is(kinds($client->log_in('ann', 'secret')), 'AUTH_SUCCESS', "with the server's certificate");
	is(sql('SELECT count(*) FROM wide.cql_clients WHERE tls'), 1, 'wide.cql_clients says so');
	$client->run('USE public');
	ok(result_of($client, "SELECT '" . 'y' x 2**21 . "'") eq 'y' x 2**21, 'large frames pass both ways');
	is(kinds(WideCql->dial($port)->write("\x16junk" x 10)->await(0)), 'CLOSED', 'a bad handshake');
};

subtest 'connections' => sub {
	is(kinds($idler->receive), 'CLOSED', 'one that does not log in is closed');

	my @crowd = map { WideCql->dial($port) } 1 + sql('SELECT count(*) FROM wide.cql_clients') .. 1000;

	is(kinds(WideCql->dial($port)->receive), 'Overloaded', 'one more than 1000 is refused');
	is(kinds($crowd[-1]->start_up, $ann->ask(put(8, 8))), 'AUTHENTICATE Void', 'and the others are served');
};

subtest 'anonymous clients' => sub {
	sql('SELECT wide.stop_cql()');
	$port = sql("SELECT wide.start_cql(0, anonymous => 'few')");

	my $only = WideCql->connect($port);

	is(kinds(WideCql->dial($port)->start_up), 'Overloaded', 'have the limit of their role');
};

unlike(slurp_file($node->logfile), qr/WARNING|PANIC|TRAP/, 'the log has no complaint');
done_testing();
