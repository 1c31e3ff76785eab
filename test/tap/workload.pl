# wide.advise_workload takes the costliest reads of pg_stat_statements, each as the role that ran it.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use Test::More;
use WideCluster;

my $node = start_cluster('main', "shared_preload_libraries = 'pg_stat_statements'");

sub run_as
{
	my ($role, $sql) = @_;
	return $node->safe_psql('postgres', $sql, extra_params => [ '-U', $role ]);
}

sub admin { return $node->safe_psql('postgres', shift) }

admin(q{
	CREATE EXTENSION pg_stat_statements;
	CREATE ROLE clerk LOGIN;
	CREATE ROLE manager LOGIN IN ROLE clerk;
	CREATE ROLE outsider LOGIN;
	CREATE SCHEMA shop AUTHORIZATION clerk;
	ALTER ROLE clerk SET search_path = shop;
	CREATE TABLE customers (id int PRIMARY KEY, city int NOT NULL, name text, score int);
	CREATE TABLE orders (id int PRIMARY KEY, customer int NOT NULL, placed timestamp NOT NULL);
	INSERT INTO customers SELECT n, n % 50 FROM generate_series(1, 500) n;
	INSERT INTO orders SELECT n, 1 + n % 500, timestamp '2025-01-01' + n * interval '1 h' FROM generate_series(1, 2000) n;
	ANALYZE;
	SELECT pg_stat_statements_reset()});

admin(q{
	SELECT pg_sleep(0.3) FROM orders WHERE id = 1;
	SELECT id FROM orders WHERE customer = 1 AND placed > now() - interval '1 day';
	SELECT id FROM orders WHERE customer = 2 AND placed > now() - interval '2 days';
	/* report */ SELECT extract(year FROM placed) FROM orders WHERE customer = 1 AND placed > date '2025-01-01';
	PREPARE page (int) AS SELECT c.name, c.score FROM orders o JOIN customers c ON c.id = customer WHERE city = $1;
	EXECUTE page (1);
	SELECT count(*) FROM pg_class;
	SELECT id FROM orders WHERE id = 1 FOR UPDATE;
	UPDATE customers SET score = 1});
admin('CREATE DATABASE other');
$node->safe_psql('other', 'CREATE TABLE orders (id int); SELECT id FROM orders WHERE id = 1');

is( admin(q{SELECT substring(query FROM 'SELECT (\w+)'), calls, verdict FROM wide.advise_workload() ORDER BY 1}),
	"c|1|copy\nextract|1|index\nid|2|index\npg_sleep|1|leave",
	"this database's reads of its tables are judged, though their constants are gone");
like(admin('SELECT query FROM wide.advise_workload(top => 1)'), qr/^SELECT pg_sleep[^\n]*$/, 'the costliest is first');
like(
	admin(q{SELECT notes FROM wide.advise_workload() WHERE verdict = 'copy'}),
	qr/contention: [^.]* customers: score \(updated in 500 rows\)\./,
	'recorded updates tell which column changes');

admin(q{
	SELECT pg_stat_statements_reset();
	SELECT id FROM customers c WHERE city = 1 AND NOT EXISTS (SELECT 1 FROM orders WHERE customer = c.id);
	SELECT name, count(1) FROM customers GROUP BY name;
	SELECT date_trunc('month', placed), sum(id) FROM orders WHERE customer = 1 GROUP BY 1;
	SELECT extract(year FROM placed) FROM orders GROUP BY extract(year FROM placed)});
like(admin(q{SELECT ddl FROM wide.advise_workload() WHERE query LIKE '%EXISTS%'}),
	qr/EXISTS/, 'the constant in EXISTS is no parameter');
like(
	admin(q{SELECT ddl FROM wide.advise_workload() WHERE query LIKE 'SELECT name%'}),
	qr/'customers_totals_by_name'.*count\(\*\)/s,
	'nor is the one that is counted');
like(
	admin(q{SELECT notes FROM wide.advise_workload() WHERE query LIKE 'SELECT date_trunc%'}),
	qr/grouping: [^.]* has a parameter/,
	'a note tells of one that keeps groups out of the copy');
like(
	admin(q{SELECT notes FROM wide.advise_workload() WHERE query LIKE 'SELECT extract%'}),
	qr/refused: .* recorded without its constants/,
	'and a refusal of those without which the query is invalid');

# Its function fails with the name of the role that it runs as, and what that may do.
run_as('clerk', q{
	CREATE TABLE notes (id int PRIMARY KEY, topic int);
	INSERT INTO notes VALUES (1, 1);
	CREATE FUNCTION tell(n int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN n; END';
	SELECT id FROM notes WHERE tell(topic) = 1;
	SELECT topic FROM notes WHERE id = 1;
	CREATE OR REPLACE FUNCTION tell(n int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
	BEGIN
		PERFORM set_config('role', 'none', false);
		RETURN n;
	EXCEPTION WHEN insufficient_privilege THEN
		RAISE 'as %, read-only %', current_user, current_setting('transaction_read_only');
	END $$});

is( admin(q{SELECT notes[1] FROM wide.advise_workload() WHERE query LIKE '%tell(topic)%'}),
	'refused: as clerk, read-only on.',
	"a query's functions run as its role, which they cannot leave");
like(
	admin(q{SELECT ddl FROM wide.advise_workload() WHERE query LIKE 'SELECT topic%'}),
	qr/FROM shop\.notes/,
	"names are looked up as the role's, and written for the caller");
is(run_as('manager', 'SELECT count(*) FROM wide.advise_workload()'), 2, "a member gets the role's queries");
is(run_as('outsider', 'SELECT count(*) FROM wide.advise_workload()'), 0, 'another role gets none');

done_testing();
