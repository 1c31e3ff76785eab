# A subscriber's wide tables equal the publisher's, to the last write time and expiry, whatever
# writes them; and so do those of its own subscriber, and of the publisher's standby.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;
use WideReplication;

my $publisher = start_logical('publisher');
my $subscriber = start_logical('subscriber');

$publisher->backup('base');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($publisher, 'base', has_streaming => 1);
$standby->start;

# The publisher's server also holds the end of the cascade.
$publisher->safe_psql('postgres', 'CREATE DATABASE third');
$publisher->safe_psql('third', 'CREATE EXTENSION wide_fdw');

my $schema = q{
	CREATE TABLE plain (k int PRIMARY KEY);
	CREATE FOREIGN TABLE posts (
	    k int, c numeric, topic text OPTIONS (static 'true'), body text, "Odd, ""name'" timestamptz,
	    n int NOT NULL DEFAULT 0 CHECK (n >= 0), twice int GENERATED ALWAYS AS (n * 2) STORED
	) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c DESC');
	SELECT wide.create_view('by_topic', 'posts', 'topic');
	CREATE FOREIGN TABLE users (id int, email text, until timestamptz)
	    SERVER wide OPTIONS (partition_key 'id', ttl_column 'until');
	SELECT wide.create_view('by_email', 'users', 'email', is_unique => true);
	CREATE FOREIGN TABLE empty (k int) SERVER wide OPTIONS (partition_key 'k');
	SELECT wide.cql($$
	    CREATE TABLE things (k int, c int, s int static, tags set<text>, m map<text, int>, v text, PRIMARY KEY (k, c));
	    CREATE TABLE hits (k int PRIMARY KEY, n counter)$$);
	SELECT wide.denormalize('tally', 'SELECT n % 2 AS odd, count(*), sum(n) FROM hits GROUP BY 1', 'odd');
	SELECT wide.create_feed('counted', 'hits');};
my @tables = qw(posts by_topic users by_email empty things hits);

$_->[0]->safe_psql($_->[1], $schema)
  for [ $publisher, 'postgres' ], [ $subscriber, 'postgres' ], [ $publisher, 'third' ];
$publisher->safe_psql(
	'postgres', q{
	INSERT INTO posts (k, c, topic, body) SELECT i % 7, i, 'topic ' || i % 7, 'b' || i FROM generate_series(1, 500) i;
	SELECT wide.put('posts', '{"k": 1, "c": 2.50, "body": "dated"}', ttl => '1 day', writetime => '2001-01-01');
	INSERT INTO users SELECT i, 'u' || i, now() + interval '1 day' FROM generate_series(1, 3000) i;
	CREATE PUBLICATION everything FOR ALL TABLES});
$subscriber->safe_psql('postgres', 'CREATE PUBLICATION everything FOR ALL TABLES');

# The third database has its first copy of empty tables, so the second's reaches it as changes.
subscribe($publisher, 'third', $subscriber, 'onward', 'everything', 'binary, two_phase');
subscribe($subscriber, 'postgres', $publisher, 'main', 'everything', 'streaming = ' . best_streaming($subscriber));

sub all_equal
{
	my ($when) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	replay_all($publisher, 'main');
	replay_all($subscriber, 'onward');

	my $expected = records_of($publisher, 'postgres', @tables);

	is(records_of($subscriber, 'postgres', @tables), $expected, "the subscriber is equal after $when");
	is(records_of($publisher, 'third', @tables), $expected, "its subscriber is equal after $when");
	return;
}

sub carries
{
	my ($what, $sql) = @_;
	my $before = records_of($publisher, 'postgres', @tables);

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	$publisher->safe_psql('postgres', "SET wide.allow_filtering = on; $sql");
	isnt(records_of($publisher, 'postgres', @tables), $before, "$what changed something");
	all_equal($what);
	return;
}

all_equal('the first copy');
is( $subscriber->safe_psql(
		'postgres', q{
		SELECT count(*) FROM posts;
		SELECT c, wide.writetime(posts) = '2001-01-01', wide.ttl(posts) > '23 h' FROM posts WHERE k = 1 AND c = 2.5}),
	"501\n2.50|t|t",
	'the rows are there, with their times');

carries 'SQL', q{
	SET DateStyle = 'SQL, DMY'; SET TimeZone = 'Asia/Tokyo';
	INSERT INTO posts VALUES (10, 1, 'new', E'it''s "two"\nlines', '2025-02-03'), (10, 2, 'new', '''', NULL);
	INSERT INTO posts (k, c, n) VALUES (1, 1, 5);
	UPDATE posts SET topic = 'renamed' WHERE k = 2;
	UPDATE posts SET k = 11, c = c + 0.10 WHERE k = 3;
	DELETE FROM posts WHERE k = 4 AND c > 100;
	UPDATE users SET until = now() - interval '1 s' WHERE id = 1;
	SELECT wide.put('posts', '{"k": 12, "c": 1, "body": "brief"}', ttl => '1 hour');
	SELECT wide.increment('posts', '{"k": 10, "c": 1}', 'n', 3);
	SELECT wide.apply_ttl('posts', '2 days')};

carries 'CQL', q{
	SELECT wide.cql(format('INSERT INTO things (k, c, s, tags, v) VALUES (%s, %s, 1, {''a''}, ''v'')', i % 3, i))
	FROM generate_series(1, 30) i;
	SELECT wide.cql($$
	    UPDATE things USING TTL 1000 SET tags = tags + {'b'}, m['x'] = 1 WHERE k = 0 AND c = 3;
	    UPDATE things SET tags = tags - {'a'} WHERE k = 0 AND c = 6;
	    UPDATE things USING TIMESTAMP 9000000000000000 SET v = 'late' WHERE k = 1 AND c = 10;
	    DELETE FROM things WHERE k = 1 AND c > 5;
	    DELETE FROM things WHERE k = 2;
	    DELETE v FROM things WHERE k = 0 AND c = 9;
	    DELETE FROM things USING TIMESTAMP 5000 WHERE k = 7 AND c = 7;
	    BEGIN BATCH
	        INSERT INTO things (k, c, v) VALUES (5, 1, 'gone');
	        DELETE FROM things WHERE k = 0 AND c >= 20;
	        UPDATE things SET s = 9 WHERE k = 6;
	    APPLY BATCH;
	    UPDATE hits SET n = n + 2 WHERE k = 1;
	    UPDATE hits SET n = n - 7 WHERE k = 1$$)};
is( $subscriber->safe_psql(
		'postgres', q{
		BEGIN;
		SELECT wide.cql('INSERT INTO things (k, c) VALUES (7, 7) USING TIMESTAMP 4000');
		SELECT count(*) FROM things WHERE k = 7;
		ROLLBACK}),
	'0',
	'a delete has come with its time');

carries 'large values', q{
	INSERT INTO posts (k, c, body) VALUES (20, 1, repeat(E'é''\n€', 100000));
	UPDATE posts SET n = 1 WHERE k = 20};

# These are larger than logical_decoding_work_mem, and so are streamed.
carries 'a load and a large delete', q{
	BEGIN;
	INSERT INTO things (k, c, v) SELECT 100 + i % 10, i, 'loaded' FROM generate_series(1, 6000) i;
	SAVEPOINT undone;
	INSERT INTO things (k, c, v) SELECT 200, i, 'undone' FROM generate_series(1, 3000) i;
	ROLLBACK TO undone;
	DELETE FROM things WHERE c > 1000;
	COMMIT};
ok($publisher->poll_query_until('postgres', 'SELECT sum(stream_txns) > 0 FROM pg_stat_replication_slots'),
	'the transaction was streamed');

carries 'a statement that passes unique values around', q{UPDATE users SET email = 'u' || (3002 - id)};

carries 'nested statements', q{
	CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
	    UPDATE users SET email = new.email || ' again' WHERE id = new.id;
	    INSERT INTO users VALUES (new.id + 5000, old.email);
	    BEGIN
	        INSERT INTO users VALUES (new.id + 6000, 'undone' || new.id);
	        DELETE FROM users WHERE id = 100;
	        RAISE 'undo';
	    EXCEPTION WHEN raise_exception THEN
	    END;
	    RETURN NULL;
	END $$;
	CREATE TRIGGER meddle AFTER UPDATE ON users FOR EACH ROW WHEN (new.email LIKE '%new') EXECUTE FUNCTION meddle();
	UPDATE users SET email = id || 'new' WHERE id IN (2, 3);
	DROP TRIGGER meddle ON users;

	-- The count writes the outer statement's waiting rows, in a subtransaction that fails.
	CREATE FUNCTION peek(i int) RETURNS int LANGUAGE plpgsql AS $$
	BEGIN
	    PERFORM count(*) FROM hits;
	    RAISE 'undo';
	EXCEPTION WHEN raise_exception THEN
	    RETURN i;
	END $$;
	INSERT INTO hits SELECT i, peek(i) FROM generate_series(10, 15) i;

	CREATE FUNCTION clear(i int) RETURNS int LANGUAGE sql AS $$
	    SELECT wide.cql('DELETE FROM things WHERE k = 300 AND c < 3'); SELECT i $$;
	INSERT INTO things (k, c) SELECT 300, CASE WHEN i = 4 THEN clear(i) ELSE i END FROM generate_series(1, 5) i;
	WITH one AS (INSERT INTO hits VALUES (20, 1)) INSERT INTO hits VALUES (20, 2)};

carries 'TRUNCATE', q{
	BEGIN;
	INSERT INTO posts (k, c) VALUES (30, 1);
	TRUNCATE posts;
	INSERT INTO posts (k, c, topic) VALUES (31, 1, 'after');
	COMMIT;
	TRUNCATE hits_store;
	BEGIN; TRUNCATE users; ROLLBACK};

# With the subscriber away, changes wait in WAL that the publisher then recovers from.
$subscriber->stop('immediate');
$publisher->safe_psql(
	'postgres', q{
	INSERT INTO hits VALUES (1, 1);
	BEGIN; UPDATE hits SET n = 2 WHERE k = 1; PREPARE TRANSACTION 'kept';
	BEGIN; INSERT INTO empty VALUES (2); PREPARE TRANSACTION 'dropped'});
$publisher->stop('immediate');
$publisher->start;
$subscriber->start;
carries 'crashes', q{COMMIT PREPARED 'kept'; ROLLBACK PREPARED 'dropped'; VACUUM things_store};

is_sound($subscriber, $_, 'on the subscriber') for @tables, 'tally';
is($subscriber->safe_psql('postgres', 'TABLE tally'), '0|1|2', 'a summary has followed');
is( $subscriber->safe_psql(
		'postgres', q{SELECT string_agg(concat(op, ' ', new->>'n'), ', ') FROM wide.changes('counted') WHERE key = '{"k": 1}'}),
	'insert 2, update -5, insert 1, update 2',
	"the subscriber's feed has the changes");

replay_all($publisher, $standby);
is( records_of($standby, 'postgres', @tables),
	records_of($publisher, 'postgres', @tables),
	'a standby is not disturbed by what is logged for decoding');
is_sound($standby, 'things', 'on the standby');

done_testing();
