# Writers race over a few rows of every table, and each denormalized view must equal its query in
# every snapshot: a reader's, a writer's own, and the last.  SEED repeats the clients' choices.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $seed = $ENV{SEED} // int(rand(1_000_000));
my $transactions = $ENV{TRANSACTIONS} // 100;
note "seed $seed";

my $node = PostgreSQL::Test::Cluster->new('race');
$node->init;
$node->append_conf('postgresql.conf', 'deadlock_timeout = 5ms');
$node->start;

# Each is [query, partition key, clustering key].  Keys have columns that change, so rows move.
my %views = (
	star => [
		'SELECT c.name, l.id, p.name AS product, o.v FROM lines l JOIN orders o ON o.id = l.parent
		 JOIN customers c ON c.id = o.parent JOIN products p ON p.id = l.product WHERE l.v > 1',
		'name', 'v DESC, id'
	],
	chain => [
		'SELECT c.id, coalesce(o.id, 0) AS o, coalesce(l.id, 0) AS l, c.name, o.v, l.v AS w
		 FROM customers c LEFT JOIN orders o ON o.parent = c.id AND o.v > c.v
		 LEFT JOIN lines l ON l.parent = o.id',
		'id', 'o, l'
	],
	nested => [
		'SELECT o.id, coalesce(l.id, 0) AS l, p.name FROM orders o
		 LEFT JOIN (lines l JOIN products p ON p.id = l.product AND p.v > 3) ON l.parent = o.id',
		'id', 'l'
	],
	self => [
		'SELECT c.id, coalesce(k.id, 0) AS kid, c.name, up.name AS up, k.v FROM customers c
		 LEFT JOIN customers up ON up.id = c.parent LEFT JOIN customers k ON k.parent = c.id',
		'id', 'kid'
	],
	many => [
		'SELECT o.v, o.id, p.id AS p, p.name FROM orders o JOIN products p ON p.v = o.v + 1',
		'v', 'id, p'
	]);

$node->safe_psql(
	'postgres', q{
	CREATE EXTENSION wide_fdw;
	CREATE TABLE customers (id int PRIMARY KEY, parent int, v int, name text, unread int);
	CREATE TABLE products (id bigint PRIMARY KEY, v smallint, name text);
	CREATE TABLE orders (id int PRIMARY KEY, parent int, v int);
	CREATE TABLE lines (id int PRIMARY KEY, parent int REFERENCES orders ON DELETE CASCADE, v int,
	                    product int);

	CREATE PROCEDURE change(kind int, a int, b int, n int) LANGUAGE plpgsql AS $$
	BEGIN
	    CASE kind
	    WHEN 1, 2 THEN INSERT INTO customers VALUES (a, b, n, 'c' || n)
	        ON CONFLICT (id) DO UPDATE SET name = excluded.name, v = n;
	    WHEN 3 THEN UPDATE customers SET parent = nullif(b, 1) WHERE id = a;
	    WHEN 4 THEN DELETE FROM customers WHERE id = a;
	    WHEN 5 THEN INSERT INTO products VALUES (a, n, 'p' || b)
	        ON CONFLICT (id) DO UPDATE SET name = excluded.name, v = n;
	    WHEN 6 THEN DELETE FROM products WHERE id = a AND n > 4;
	    WHEN 7, 8 THEN INSERT INTO orders VALUES (a, b, n)
	        ON CONFLICT (id) DO UPDATE SET parent = b, v = n;
	    WHEN 9 THEN DELETE FROM orders WHERE id = a;
	    WHEN 10, 11 THEN INSERT INTO lines SELECT a + 8 * (n % 2), id, n, 9 - a FROM orders WHERE id = b
	        FOR KEY SHARE ON CONFLICT (id) DO UPDATE SET parent = b, v = n;
	    WHEN 12 THEN DELETE FROM lines WHERE id = a + 8 * (n % 2);
	    WHEN 13 THEN UPDATE customers SET unread = n WHERE id IN (a, b);
	    WHEN 14 THEN
	        WITH c AS (UPDATE customers SET unread = n WHERE id = a),
	             o AS (UPDATE orders SET parent = b WHERE parent = a)
	        UPDATE lines SET product = n WHERE product = b;
	    WHEN 15 THEN
	        BEGIN
	            UPDATE orders SET v = n WHERE parent = a;
	            RAISE 'undone';
	        EXCEPTION WHEN raise_exception THEN
	        END;
	    END CASE;
	END $$;

	CREATE PROCEDURE upkeep(v regclass, n int) LANGUAGE plpgsql AS $$
	BEGIN
	    CASE n
	    WHEN 1 THEN PERFORM wide.refresh_view(v);
	    WHEN 2 THEN PERFORM wide.compact(v);
	    WHEN 3 THEN PERFORM wide.flush(v);
	    ELSE ASSERT NOT EXISTS (SELECT FROM wide.verify(v));
	    END CASE;
	END $$;

	CREATE PROCEDURE check_view(v regclass) LANGUAGE plpgsql AS $$
	DECLARE
	    differences text;
	BEGIN
	    EXECUTE format('SELECT string_agg(d::text, %3$L) FROM ((TABLE %1$s EXCEPT ALL TABLE %2$s)
	                    UNION ALL (TABLE %2$s EXCEPT ALL TABLE %1$s)) d', v, v || '_source', ' ')
	    INTO differences;

	    -- A snapshot has a primary key twice if its transaction reuses one that another has freed.
	    -- The join itself is then undefined: a plan may stop at the first of the two, or not.
	    IF differences IS NOT NULL AND NOT EXISTS (
	        SELECT FROM (SELECT 'c', id FROM customers UNION ALL SELECT 'p', id FROM products UNION ALL
	                     SELECT 'o', id FROM orders UNION ALL SELECT 'l', id FROM lines) k (tbl, id)
	        GROUP BY tbl, id HAVING count(*) > 1)
	    THEN
	        RAISE 'view % differs from its query in %', v, differences;
	    END IF;
	END $$;
});

my $pick = "\\set a random(1, 8)\n\\set b random(1, 8)\n\\set n random(1, 9)\n\\set kind random(1, 15)\n";
my $change = "${pick}CALL change(:kind, :a, :b, :n);\n";

# One view at a time, or the locks of one would stand in for any that another lacks.
foreach my $name (sort keys %views)
{
	my $arguments = join(', ', map { "\$\$$_\$\$" } $name, @{ $views{$name} });
	my $check = "CALL check_view('$name');\n";

	$node->safe_psql('postgres', "SELECT wide.denormalize($arguments)");

	my %scripts = (
		"${name}_single\@3" => $change,
		"${name}_reader\@1" => $check,
		"${name}_upkeep\@1" => "\\set n random(1, 6)\nCALL upkeep('$name', :n);\n",
		"${name}_committed\@3" => "BEGIN;\n$change\\sleep 1 ms\n$change${check}COMMIT;\n",
		"${name}_rolled_back\@1" => "BEGIN;\n$change\\sleep 1 ms\nROLLBACK;\n");
	foreach my $level ('repeatable read', 'serializable')
	{
		$scripts{ "${name}_" . substr($level, 0, 6) . '@2' } =
		  "BEGIN ISOLATION LEVEL $level;\nSELECT 1;\n\\sleep 1 ms\n$change${check}COMMIT;\n";
	}

	# pgbench counts deadlocks and serialization failures, and stops at any other error.
	$node->pgbench(
		"--no-vacuum --client=6 --transactions=$transactions --random-seed=$seed",
		0,
		[qr{processed: [1-9]\d{2,}/}],
		[qr{\A(?!.*error)}is],
		"racing on $name", \%scripts);
	is($node->psql('postgres', $check), 0, "$name equals its query at the end");
	$node->safe_psql('postgres', "SELECT wide.drop_view('$name')");
}

$node->stop;
done_testing();
