# The native protocol, frame by frame: what it allows, and what it does not.
use strict;
use warnings;

use Test::More;
use WideCluster;
use WideCql;

seed_random();
my $node = start_cluster('main', '', extra => ['--encoding=UTF8']);
my $port = start_listener($node, 'anonymous => current_user::text::regrole');
my $client = WideCql->connect($port);

sub sql { return $node->safe_psql('postgres', @_) }
sub kind_of { return $client->ask(@_)->{kind} }

subtest 'handshake' => sub {
	for my $version (1, 2, 3, 5, 66)
	{
		my $stranger = WideCql->dial($port)->write(frame('OPTIONS', '', version => $version, stream => 7));

		is_deeply([ @{ $stranger->receive }{qw(version stream kind message)} ],
			[ 0x84, 0, 'ProtocolError',
				"Invalid or unsupported protocol version ($version); supported versions are (4/v4)" ],
			"version $version is refused");
		is($stranger->receive->{kind}, 'CLOSED', 'and its connection closed');
	}

	my $new = WideCql->dial($port);

	like($new->ask([ 'OPTIONS', '' ])->{body}, qr/COMPRESSION\x00\x01\x00\x03lz4/, 'OPTIONS may come first');
	is($new->ask(query('USE public'))->{kind}, 'ProtocolError', 'a query may not');
	is($new->start_up(COMPRESSION => 'snappy')->{kind}, 'ProtocolError', 'unknown compression');
	is($new->start_up(DRIVER_NAME => "test\n", DRIVER_VERSION => '1.2')->{kind}, 'READY', 'STARTUP');
	is($new->start_up->{kind}, 'ProtocolError', 'but only once');
	is($new->ask([ 'OPTIONS', '' ])->{kind}, 'SUPPORTED', 'a heartbeat');
	is($new->text('USE public'), 'public', 'USE');
	is(sql("SELECT address, role::text = current_user, keyspace, requests, tls FROM wide.cql_clients"
			  . " WHERE driver = 'test? 1.2'"),
		'127.0.0.1|t|public|1|f', 'wide.cql_clients');
};

subtest 'schema changes' => sub {
	my $watcher = WideCql->connect($port);
	my $keyspace = "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";
	my $event_is = sub { is($watcher->await(-1)->{text}, "SCHEMA_CHANGE $_[0]", "event: $_[0]") };

	is($watcher->ask([ 'REGISTER', pack 'n n/a', 1, 'SCHEMA_CHANGE' ])->{kind}, 'READY', 'REGISTER');
	for (
		[ $keyspace, 'CREATED KEYSPACE ks' ],
		[ 'CREATE TABLE ks.t (k int, c int, v text, PRIMARY KEY (k, c))', 'CREATED TABLE ks t' ],
		[ "ALTER TABLE ks.t WITH comment = 'new'", 'UPDATED TABLE ks t' ])
	{
		is($client->text($_->[0]), $_->[1], "result: $_->[1]");
		$event_is->($_->[1]);
	}
	is_deeply([ @{ $client->ask(query($keyspace)) }{qw(kind rest)} ], [ 'AlreadyExists', "\0\2ks\0\0" ], 'twice');
	is($client->ask(query('CREATE TABLE ks.t (k int PRIMARY KEY)'))->{rest}, "\0\2ks\0\1t", 'a table twice');
	is(kind_of(query('CREATE TABLE IF NOT EXISTS ks.t (k int PRIMARY KEY)')), 'Void', 'no change');

	sql("CREATE FOREIGN TABLE ks.s (k int) SERVER wide OPTIONS (partition_key 'k')");
	$event_is->('CREATED TABLE ks s');
	sql('ALTER FOREIGN TABLE ks.s ADD v int');
	$event_is->('UPDATED TABLE ks s');
	sql('DROP FOREIGN TABLE ks.s');
	$event_is->('DROPPED TABLE ks s');
};

like($client->ask(query('SELECT * FROM t'))->{message}, qr/no keyspace/, 'a name needs a keyspace');
$client->run('USE ks');
my $insert = $client->prepare('INSERT INTO t (k, c, v) VALUES (?, ?, ?)');

subtest 'values' => sub {
	my $v = sub { $client->text('SELECT v FROM t WHERE k = :k AND c = :k', { k => int4(1) }) };

	is_deeply([ $insert->{key}, [ map { $_->{name} } @{ $insert->{markers} } ] ], [ [0], [qw(k c v)] ], 'markers');
	$client->ask(execute($insert, [ int4(1), int4(1), 'first' ], timestamp => 100));
	is($v->(), 'first', 'a value, read by named markers');
	is($client->text('SELECT writetime(v) FROM t WHERE k = 1'), 100, "the client's timestamp");
	$client->ask(execute($insert, [ int4(1), int4(1), 'older' ], timestamp => 99));
	$client->ask(execute($insert, [ int4(1), int4(1), UNSET ], timestamp => 101));
	is($v->(), 'first', 'an older write, and an unset value, change nothing');
	$client->ask(execute($insert, [ int4(1), int4(1), undef ], timestamp => 101));
	is($v->(), '', 'a null does');

	is(kind_of(execute($insert, $_->[1])), 'Invalid', $_->[0])
	  for [ 'too few values', [ int4(1) ] ], [ 'an int of 8 bytes', [ int8(1), int4(1), '' ] ],
	  [ 'bad UTF-8', [ int4(1), int4(1), "\xff" ] ], [ 'a zero byte', [ int4(1), int4(1), "a\0" ] ],
	  [ 'an unset key', [ UNSET, int4(1), '' ] ];
};

# Bytes from the specification, and what each is as JSON.
my @samples = (
	[ 'varint', '00', '0' ], [ 'varint', '0080', '128' ], [ 'varint', '80', '-128' ], [ 'varint', 'ff7f', '-129' ],
	[ 'varint', 'ff' . '00' x 16, '-340282366920938463463374607431768211456' ],
	[ 'decimal', '00000003' . 'fb2e', '-1.234' ], [ 'decimal', '00000004' . '01', '0.0001' ],
	[ 'tinyint', 'ff', '-1' ], [ 'smallint', '8000', '-32768' ], [ 'boolean', '01', 'true' ],
	[ 'float', '3fc00000', '1.5' ], [ 'double', 'c004000000000000', '-2.5' ],
	[ 'timestamp', 'ffffffffffffffff', '"1969-12-31 23:59:59.999Z"' ], [ 'date', '80000001', '"1970-01-02"' ],
	[ 'time', '000000003b9aca00', '"00:00:01.000000000"' ], [ 'inet', '7f000001', '"127.0.0.1"' ],
	[ 'duration', '0204' . 'c3e800', '"1mo2d128us"' ], [ 'duration', '0100' . 'fc068c61713fff' , '"-1mo1h"' ],
	[ 'set<int>', '00000002' . '00000004ffffffff' . '0000000400000001', '[-1, 1]' ],
	[ 'map<text, blob>', '00000001' . '0000000161' . '00000000', '{"a": "0x"}' ],
	[ 'tuple<int, text>', 'ffffffff' . '0000000161', '[null, "a"]' ]);

$client->run('CREATE TABLE typed (k int PRIMARY KEY, ' . join(', ', map {"v$_ $samples[$_][0]"} 0 .. $#samples) . ')');
subtest 'types' => sub {
	for my $i (0 .. $#samples)
	{
		my ($type, $hex, $json) = @{ $samples[$i] };

		$client->run("UPDATE typed SET v$i = ? WHERE k = 0", [ pack 'H*', $hex ]);

		my ($text, $bytes) = @{ $client->run("SELECT toJson(v$i), v$i FROM typed")->{rows}[0] };

		is("$text " . unpack('H*', $bytes), "$json $hex", "$type $json");
	}
	like($client->run("UPDATE typed SET v14 = '00:00:00.000000001' WHERE k = 0")->{warnings}[0],
		qr/cut to whole microseconds/, 'a warning');
};

subtest 'ties' => sub {
	my $v = sub { $client->text('SELECT v FROM t WHERE k = 9') };

	$client->ask(execute($insert, [ int4(9), int4(1), $_ ], timestamp => 7)) for qw(a c b);
	is($v->(), 'c', 'the greater value wins');
	$client->run('DELETE FROM t WHERE k = 9 AND c = 1', undef, timestamp => 7);
	$client->ask(execute($insert, [ int4(9), int4(1), 'd' ], timestamp => 7));
	is($v->(), '', 'and a delete over any');
	$client->ask(batch([ map { [ $insert, int4(9), int4(1), $_ ] } qw(f e) ]));
	is($v->(), 'f', 'in a batch with no timestamp too');
};

subtest 'streams, batches and pages' => sub {
	my @responses = $client->ask(map { execute($insert, [ int4(2), int4($_), $_ % 7 ? "v$_" : "\xff" ]) } 1 .. 3000);

	is_deeply([ grep { $responses[ $_ - 1 ]{kind} ne ($_ % 7 ? 'Void' : 'Invalid') } 1 .. 3000 ],
		[], 'of 3000 at once, only the bad fail');

	my ($state, @pages);

	do
	{
		my $page = $client->run('SELECT c FROM t WHERE k = 2', undef, page_size => 1000, paging_state => $state);

		push @pages, $page->{text};
		$state = $page->{paging_state};
	} while ($state);
	is(scalar @pages, 3, 'they fill three pages');
	is(join("\n", @pages), join("\n", grep { $_ % 7 } 1 .. 3000), 'with every good row');
	is(kind_of(query('SELECT c FROM t WHERE k = 2', undef, paging_state => 'junk')), 'Invalid', 'a bad paging state');

	my @members = ([ $insert, int4(3), int4(1), 'a' ], [ 'INSERT INTO t (k, c) VALUES (3, ?)', int4(2) ]);

	is(kind_of(batch([ @members, [ $insert, int4(3), undef, 'c' ] ])), 'Invalid', 'a batch with a bad member');
	is($client->text('SELECT count(*) FROM t WHERE k = 3'), 0, 'does nothing');
	is(kind_of(batch(\@members, timestamp => 5)), 'Void', 'a good one');
	is($client->text('SELECT count(*), max(writetime(v)) FROM t WHERE k = 3'), '2|5', 'does all');
	is($client->ask(batch([ ['INSERT INTO t (k, c) VALUES (3, 1) IF NOT EXISTS'] ]))->{text}, '0|3|1|a', 'a condition');
};

subtest 'preparing again' => sub {
	my $text = 'SELECT * FROM t WHERE k = 3 AND c = ?';
	my $select = $client->prepare($text);
	my $other = WideCql->connect($port);
	my $request = execute($select, [ int4(1) ], skip_metadata => 1);

	is_deeply($other->ask($request)->{columns}, [], 'any connection runs it, in its own keyspace, without metadata');
	is($client->ask(execute({ id => 'abc' }))->{rest}, "\0\3abc", 'an unknown id is given back');
	is(kind_of(batch([ [ { id => 'x' x 16 } ] ])), 'Unprepared', 'in a batch too');
	is($other->prepare('SELECT * FROM ks.t')->{id}, $client->prepare('SELECT * FROM ks.t')->{id},
		'a qualified statement has one id in every keyspace');

	sql('ALTER FOREIGN TABLE ks.t ADD added int');
	is(kind_of($request), 'Unprepared', 'after a change');
	is($client->prepare($text)->{id}, $select->{id}, 'its id is the same');
	is($client->ask($request)->{text}, '3|1||a', 'and the new columns are sent');
	is($other->ask($request)->{kind}, 'Unprepared', 'every connection is told');
	is(kind_of(execute($insert, [ int4(4), int4(1), 'a' ])), 'Void', 'a statement that is the same goes on');

	my $first = $client->prepare('SELECT c FROM t LIMIT 1');

	$client->ask(map { [ 'PREPARE', pack 'N/a', "SELECT c FROM t LIMIT $_" ] } 2 .. 10001);
	is(kind_of(execute($first)), 'Unprepared', 'the statement longest unused makes room');
	is($client->prepare('SELECT * FROM t' . ' ' x 2**20)->{kind}, 'Invalid', 'a huge one is refused');
	$insert = $client->prepare('INSERT INTO t (k, c, v) VALUES (?, ?, ?)');
};

# LZ4 allows a block that is all literals.
sub stored
{
	my $more = length($_[0]) - 15;

	return pack('N C', length $_[0], 0xF0) . "\xff" x int($more / 255) . chr($more % 255) . $_[0];
}

subtest 'compression and sizes' => sub {
	my $packed = WideCql->dial($port);
	my $large = join '', map { chr 32 + rand 90 } 1 .. 1000;

	$packed->start_up(COMPRESSION => 'LZ4');
	$packed->write(frame('QUERY', stored(query('INSERT INTO ks.t (k, c, v) VALUES (5, 1, ?)', [ $large x 3000 ])->[1]), flags => 1));
	is($packed->receive->{kind}, 'Void', 'a compressed request');
	ok($client->text('SELECT v FROM t WHERE k = 5') eq $large x 3000, 'stores its 3 MB');
	cmp_ok(length $packed->ask(query('SELECT v FROM ks.t WHERE k = 5'))->{body}, '<', 100_000, 'a compressed result');

	for (
		[ 'a frame of 17 MB', pack('C C n C N', 4, 0, 1, 7, 17 << 20), 'Invalid' ],
		[ 'one that inflates to 17 MB', frame('QUERY', int4(17 << 20) . 'x', flags => 1), 'Invalid' ],
		[ 'one that does not inflate', frame('QUERY', int4(100) . 'x', flags => 1), 'ProtocolError' ],
		[ 'a negative stream', frame('OPTIONS', '', stream => -1), 'ProtocolError' ])
	{
		my $rude = WideCql->dial($port);

		$rude->start_up(COMPRESSION => 'lz4');
		is(join(' ', map { $_->{kind} } $rude->write($_->[1])->receive, $rude->receive), "$_->[2] CLOSED", $_->[0]);
	}
	is(WideCql->dial($port)->write(pack 'C C n C N', 4, 0, 1, 1, 65537)->receive->{kind},
		'ProtocolError', 'a large frame before STARTUP');
};

is(kind_of(query($_->[0])), $_->[1], "$_->[1]: $_->[0]")
  for [ 'SELEC 1', 'SyntaxError' ], [ 'SELECT * FROM missing', 'Invalid' ], [ 'USE missing', 'Invalid' ];

# Good requests, with a few bytes changed or lost.  This reaches what the fuzzers cannot: the executor.
subtest 'damaged requests' => sub {
	my $state = $client->run('SELECT * FROM t', undef, page_size => 5)->{paging_state};
	my @good = (
		query('SELECT * FROM t', undef, page_size => 5, paging_state => $state),
		batch([ [ $insert, int4(6), int4(1), 'a' ], [ 'DELETE FROM t WHERE k = ?', int4(7) ] ], timestamp => 1),
		map { execute($client->prepare("UPDATE typed SET v$_ = ? WHERE k = 1"), [ pack 'H*', $samples[$_][1] ]) }
		  0 .. $#samples);
	my %kinds;

	for (1 .. 20)
	{
		my @requests = map {
			my ($opcode, $body) = @{ $good[ rand() < 0.3 ? rand 2 : rand @good ] };

			substr $body, -1 - int(rand() * rand() * length $body), 1, rand() < 0.9 ? chr rand 256 : '' for 0 .. rand 2;
			[ $opcode, $body ];
		} 1 .. 200;

		$kinds{ $_->{kind} }++ for $client->ask(@requests);
	}
	is(join(' ', grep { !/^(Void|Rows|Invalid|ProtocolError|SyntaxError|Unprepared)$/ } keys %kinds),
		'', 'each gets a result or a plain refusal');
	cmp_ok($kinds{$_}, '>', 100, "many are $_") for qw(Void Invalid ProtocolError);
	is(kind_of(query('SELECT * FROM typed')), 'Rows', 'and what they stored can be read');
};

done_testing();
