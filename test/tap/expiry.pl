# Expiries survive a restart and a crash, and the space of what has expired comes back by itself.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = PostgreSQL::Test::Cluster->new('expiry');
$node->init;
$node->append_conf('postgresql.conf', "autovacuum = off\nautovacuum_naptime = 1");
$node->start;

sub query
{
	return $node->safe_psql('postgres', shift);
}

sub names_after
{
	my ($offset) = @_;

	return query(
		"SET wide.clock_offset = '$offset'; SELECT string_agg(name, ', ' ORDER BY id) FROM customers");
}

query(
	q{
	CREATE EXTENSION wide_fdw;
	CREATE FOREIGN TABLE customers (id int, name text) SERVER wide OPTIONS (partition_key 'id');
	INSERT INTO customers VALUES (1, 'lasting'), (2, 'older'), (3, 'older'), (4, 'older'), (5, 'deleted');
	SELECT wide.flush('customers');
	SELECT wide.put('customers', '{"id": 2, "name": "in a run"}', '1 hour');
	SELECT wide.put('customers', '{"id": 4, "name": "expired"}', '1 microsecond');
	DELETE FROM customers WHERE id = 5;
	SELECT wide.flush('customers');
	SELECT wide.put('customers', '{"id": 3, "name": "in the log"}', '1 hour');
	SELECT wide.put('customers', '{"id": 5, "name": "back-dated"}', writetime => '2001-01-01');
});

my $times = 'SELECT id, wide.writetime(c), statement_timestamp() + wide.ttl(c) FROM customers c';
my $before = query($times);

for my $step ([ 'a crash', 'immediate' ], [ 'a restart', 'fast' ], [ 'compaction', 'fast' ])
{
	my ($name, $mode) = @$step;

	query(q{SELECT wide.compact('customers')}) if $name eq 'compaction';
	$node->stop($mode);
	$node->start;
	is(names_after('0'), 'lasting, in a run, in the log', "the living rows, after $name");
	is(names_after('1 hour'), 'lasting', "they expire and uncover nothing, after $name");
	is(query($times), $before, "write times and expiries, after $name");
}

# Three tables whose rows are about to expire: all of them in a run, all of them in the log, and all but one.
sub load
{
	my ($schema) = @_;

	query(
		"CREATE SCHEMA $schema; SET search_path = $schema, public;" . q{
		SELECT format($$CREATE FOREIGN TABLE %I (p int, c int, v text) SERVER wide
		                OPTIONS (partition_key 'p', clustering_key 'c', default_ttl '2')$$, name)
		FROM unnest('{in_runs, in_log, mixed}'::text[]) AS name \gexec

		BEGIN;
		INSERT INTO in_runs TABLE data;
		INSERT INTO mixed TABLE data;
		SELECT wide.put('mixed', '{"p": 1, "c": 0, "v": "lasting"}', '0');
		SELECT wide.flush('in_runs'), wide.flush('mixed');
		DO $$ BEGIN FOR i IN 1..2000 LOOP INSERT INTO in_log VALUES (i, i, repeat(md5(i::text), 8)); END LOOP; END $$;
		INSERT INTO loaded SELECT * FROM sizes WHERE schema = current_schema;
		COMMIT;
	});
	return;
}

# Looks only at the sizes of files, so that the tables stay idle.
sub shrinks
{
	my ($schema, $name) = @_;

	local $Test::Builder::Level = $Test::Builder::Level + 1;
	ok( $node->poll_query_until(
			'postgres', qq{
			SELECT count(*) = 3 FROM sizes s JOIN loaded l USING (schema, name)
			WHERE schema = '$schema' AND s.bytes < l.bytes / 4}),
		"idle tables give up what has expired, $name");
	is(query("SELECT v FROM $schema.mixed"), 'lasting', 'and nothing else');
	return;
}

query(
	q{
	CREATE VIEW data (p, c, v) AS
	SELECT i % 100, i, md5(i::text) || md5((-i)::text) FROM generate_series(1, 10000) AS i;
	CREATE VIEW sizes AS
	SELECT relnamespace::regnamespace::text AS schema, relname AS name, pg_relation_size(c.oid) AS bytes
	FROM pg_class c JOIN pg_am a ON a.oid = relam WHERE amhandler::text LIKE 'wide.%';
	CREATE TABLE loaded AS TABLE sizes WITH NO DATA;
});

query(
	q{
	CREATE FOREIGN TABLE whole (p int, c int, v text) SERVER wide
	    OPTIONS (partition_key 'p', clustering_key 'c', default_ttl '1 microsecond');
	BEGIN;
	INSERT INTO whole TABLE data;
	INSERT INTO whole SELECT p, -c, v FROM data;
	SELECT wide.flush('whole');
	COMMIT;
	SELECT pg_stat_force_next_flush();
});
cmp_ok(query(q{SELECT wide.size('whole') / 8192}), '>', 100, 'expired rows fill many pages');

my ($pages, $wal) = split /\|/, (split /\n/, query(
	q{
	SELECT pg_stat_reset(), pg_current_wal_insert_lsn() AS lsn \gset
	VACUUM whole_store;
	SELECT pg_stat_force_next_flush();
	SELECT pg_stat_get_blocks_fetched('whole_store'::regclass), pg_current_wal_insert_lsn() - :'lsn';
}))[-1];
is(query(q{SELECT count(*) FROM wide.runs('whole')}), 0, 'runs that have wholly expired are dropped');
cmp_ok($pages, '<', 50, 'unread');
cmp_ok($wal, '<', 32768, 'and unwritten');
note "$pages pages, $wal bytes of WAL";

query('ALTER SYSTEM SET autovacuum = on');
$node->reload;

load('analyzed');
query('ANALYZE');
shrinks('analyzed', 'though ANALYZE counted nothing dead');

load('restarted');
$node->restart;
shrinks('restarted', 'after a restart');

# A crash loses the statistics that autovacuum goes by.
load('crashed');
$node->stop('immediate');
$node->start;
names_after('0');
shrinks('crashed', 'after a crash, once any wide table is used');

$node->stop;
done_testing();
