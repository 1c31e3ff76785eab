# Writers race over a few rows of every table, and each denormalized view must equal its query in
# every snapshot: a reader's, a writer's own, and the last.  They race with its build too.  SEED
# repeats the clients' choices, TRANSACTIONS makes the race longer, and SHAPES picks by a pattern.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $seed = $ENV{SEED} // int(rand(1_000_000));
my $transactions = $ENV{TRANSACTIONS} // 40;
my $shapes = $ENV{SHAPES} // '.';
note "seed $seed";

my $node = PostgreSQL::Test::Cluster->new('race');
$node->init;
$node->append_conf(
	'postgresql.conf', qq{
	deadlock_timeout = 5ms
	statement_timeout = ${PostgreSQL::Test::Utils::timeout_default}s
	wide.allow_filtering = on});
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
	],
	totals => [
		'SELECT parent, v % 2 AS odd, count(*), sum(v * 1.5), avg(v), min(v), max(id) FROM orders
		 GROUP BY 1, 2', 'parent', 'odd'
	],
	joined_totals => [
		'SELECT c.tier, count(l.id), sum(l.v), max(o.v), min(c.name) FROM customers c
		 LEFT JOIN orders o ON o.parent = c.id LEFT JOIN lines l ON l.parent = o.id
		 GROUP BY 1 HAVING count(*) > 1', 'tier'
	],
	tags => [
		'SELECT DISTINCT tag, l.id, p.name FROM products p, unnest(p.tags) tag, lines l
		 WHERE l.product = p.id', 'tag', 'id'
	],
	exists => [
		'SELECT c.tier, c.id FROM customers c WHERE EXISTS (SELECT FROM orders o WHERE o.parent = c.id
		 AND NOT EXISTS (SELECT FROM lines l WHERE l.parent = o.id AND l.v > 4))', 'tier', 'id'
	],
	among => [
		'SELECT o.id, o.v, (SELECT count(*) FROM lines l WHERE l.parent = o.id) AS lines FROM orders o
		 WHERE o.parent IN (SELECT id FROM customers WHERE v > 2)
		 AND o.id NOT IN (SELECT id FROM products WHERE v > 6)', 'v', 'id'
	],
	viewed => [
		'SELECT c.id, coalesce(s.line, 0) AS line, s.one FROM customers c
		 LEFT JOIN sold s ON s.customer = c.id', 'id', 'line'
	],
	wide => [ 'SELECT v % 3 AS v, count(*), sum(parent), min(v), max(name) FROM events GROUP BY 1', 'v' ]);

# These race over partitioned tables too, whose partitions come and go.
my @partitioned = qw(star joined_totals exists);

$node->safe_psql(
	'postgres', q{
	CREATE EXTENSION wide_fdw;
	CREATE TYPE tier AS ENUM ('gold', 'silver', 'bronze');
	CREATE TABLE customers (id int PRIMARY KEY, parent int, v int, name text, unread int,
	                        tier tier DEFAULT 'gold');
	CREATE TABLE products (id bigint PRIMARY KEY, v smallint, name text, tags int[]);
	CREATE TABLE orders (id int PRIMARY KEY, parent int, v int);
	CREATE TABLE lines (id int PRIMARY KEY, parent int REFERENCES orders ON DELETE CASCADE, v int,
	                    product int);
	CREATE VIEW sold AS SELECT o.parent AS customer, l.id AS line, 1 AS one
	    FROM orders o JOIN lines l ON l.parent = o.id WHERE l.v > 2;
	CREATE FOREIGN TABLE events (parent int, id int, v int, name text)
	    SERVER wide OPTIONS (partition_key 'parent', clustering_key 'id');

	CREATE SCHEMA parts
	    CREATE TABLE customers (LIKE public.customers INCLUDING ALL) PARTITION BY RANGE (id)
	    CREATE TABLE customers_low PARTITION OF customers FOR VALUES FROM (0) TO (6)
	    CREATE TABLE customers_high PARTITION OF customers FOR VALUES FROM (6) TO (99)
	    CREATE TABLE lines (LIKE public.lines INCLUDING ALL) PARTITION BY RANGE (id)
	    CREATE TABLE lines_low PARTITION OF lines FOR VALUES FROM (0) TO (6)
	    CREATE TABLE lines_high PARTITION OF lines FOR VALUES FROM (6) TO (99);

	-- Attaching and detaching show in every snapshot at once, so whoever compares holds this.
	CREATE TABLE gate ();
	CREATE TABLE built (name text);

	CREATE PROCEDURE change(kind int, a int, b int, n int) LANGUAGE plpgsql AS $$
	BEGIN
	    CASE kind
	    WHEN 1, 2 THEN INSERT INTO customers VALUES (a, b, n, 'c' || n)
	        ON CONFLICT (id) DO UPDATE SET name = excluded.name, v = n,
	                                       tier = (enum_range(NULL::tier))[1 + b % 3];
	    WHEN 3 THEN UPDATE customers SET parent = nullif(b, 1) WHERE id = a;
	    WHEN 4 THEN DELETE FROM customers WHERE id = a;
	    WHEN 5 THEN INSERT INTO products VALUES (a, n, 'p' || b, ARRAY[b % 3, n % 3])
	        ON CONFLICT (id) DO UPDATE SET name = excluded.name, v = n, tags = excluded.tags;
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

	CREATE PROCEDURE change_parts(kind int, a int, b int, n int) LANGUAGE plpgsql AS $$
	BEGIN
	    CASE kind
	    WHEN 13 THEN UPDATE lines_high SET v = n WHERE parent = a;
	    WHEN 15 THEN UPDATE lines SET id = b WHERE id = a;
	    ELSE CALL change(kind, a, b, n);
	    END CASE;
	EXCEPTION WHEN check_violation OR unique_violation THEN
	END $$;

	CREATE PROCEDURE attach_or_detach(tbl text) LANGUAGE plpgsql AS $$
	BEGIN
	    LOCK gate;
	    EXECUTE format(CASE WHEN pg_partition_root(tbl || '_high') IS NULL
	                        THEN 'ALTER TABLE %1$s ATTACH PARTITION %1$s_high FOR VALUES FROM (6) TO (99)'
	                        ELSE 'ALTER TABLE %1$s DETACH PARTITION %1$s_high' END, tbl);
	END $$;

	CREATE PROCEDURE change_events(kind int, a int, b int, n int) LANGUAGE plpgsql AS $$
	BEGIN
	    CASE kind % 8
	    WHEN 0, 1 THEN INSERT INTO events VALUES (a % 3, b, n, 'e' || a);
	    WHEN 2 THEN INSERT INTO events (parent, id, v) VALUES (a % 3, b, n), (b % 3, 9, a);
	    WHEN 3 THEN UPDATE events SET v = v + 1 WHERE parent = a % 3 AND id >= b;
	    WHEN 4 THEN DELETE FROM events WHERE parent = a % 3 AND id = b;
	    WHEN 5 THEN PERFORM wide.cql(format('DELETE FROM public.events WHERE parent = %s AND id > %s', a % 3, b));
	    WHEN 6 THEN PERFORM wide.increment('events', jsonb_build_object('parent', a % 3, 'id', b), 'v', n);
	    WHEN 7 THEN UPDATE events SET id = n WHERE parent = a % 3 AND id = b;
	    END CASE;
	EXCEPTION WHEN unique_violation THEN
	END $$;

	CREATE PROCEDURE change_until_built(change text, v text, seed bigint) LANGUAGE plpgsql AS $$
	BEGIN
	    PERFORM setseed(seed / 1e6);
	    WHILE NOT EXISTS (SELECT FROM built WHERE name = v) LOOP
	        BEGIN
	            FOR i IN 1..2 LOOP
	                EXECUTE format('CALL %s(%s, %s, %s, %s)', change, ceil(random() * 15),
	                               ceil(random() * 8), ceil(random() * 8), ceil(random() * 9));
	                PERFORM pg_sleep(0.001);
	            END LOOP;
	        EXCEPTION WHEN deadlock_detected OR serialization_failure THEN
	        END;
	        COMMIT;
	    END LOOP;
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

	CREATE PROCEDURE check_view(v regclass, source text) LANGUAGE plpgsql AS $$
	DECLARE
	    differences text;
	BEGIN
	    EXECUTE format('SELECT string_agg(d::text, %3$L) FROM ((TABLE %1$s EXCEPT ALL TABLE %2$s)
	                    UNION ALL (TABLE %2$s EXCEPT ALL TABLE %1$s)) d', v, source, ' ')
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

# pgbench counts deadlocks and serialization failures, and stops at any other error.
sub run_clients
{
	my ($what, $each, $processed, $scripts) = @_;

	$node->pgbench("--no-vacuum --client=6 --transactions=$each --random-seed=$seed",
		0, [qr{processed: $processed/}], [qr{\A(?!.*error)}is], $what, $scripts);
	return;
}

sub race
{
	my ($name, $view, $procedure) = @_;
	my $arguments = join(', ', map { "\$\$$_\$\$" } $name, @$view);
	my $change = "${pick}CALL $procedure(:kind, :a, :b, :n);\n";
	my $check = "CALL check_view('$name', '${name}_source');\n";
	my $gate = "LOCK gate IN SHARE MODE;\n";

	return if $name !~ /$shapes/;
	run_clients(
		"building $name", 1, 6,
		{
			"${name}_build" => qq{
			\\if :client_id = 0
			    CALL wide.denormalize_concurrently($arguments);
			    INSERT INTO built VALUES ('$name');
			\\else
			    \\set seed random(0, 1000000)
			    CALL change_until_built('$procedure', '$name', :seed);
			\\endif}
		});
	is($node->psql('postgres', $check), 0, "$name equals its query once built");

	if ($view->[0] =~ /GROUP BY/)
	{
		$node->safe_psql('postgres',
			"SELECT wide.create_view('${name}_top', '$name', '0 AS chart', 'count DESC')");
		$check .= "CALL check_view('${name}_top', '${name}_top_source');\n";
	}

	my %scripts = (
		"${name}_single\@3" => $change,
		"${name}_reader\@1" => "BEGIN;\n$gate${check}COMMIT;\n",
		"${name}_upkeep\@1" => "BEGIN;\n$gate\\set n random(1, 6)\nCALL upkeep('$name', :n);\nCOMMIT;\n",
		"${name}_committed\@3" => "BEGIN;\n$gate$change\\sleep 1 ms\n$change${check}COMMIT;\n",
		"${name}_rolled_back\@1" => "BEGIN;\n$change\\sleep 1 ms\nROLLBACK;\n");
	foreach my $level ('repeatable read', 'serializable')
	{
		$scripts{ "${name}_" . substr($level, 0, 6) . '@2' } =
		  "BEGIN ISOLATION LEVEL $level;\n${gate}SELECT 1;\n\\sleep 1 ms\n$change${check}COMMIT;\n";
	}
	if ($procedure eq 'change_parts')
	{
		$scripts{"${name}_attach\@1"} =
		  "\\set n random(0, 1)\nCALL attach_or_detach(('{lines,customers}'::text[])[1 + :n]);\n";
		$scripts{"${name}_ungated\@2"} =
		  "BEGIN ISOLATION LEVEL REPEATABLE READ;\nSELECT 1;\n\\sleep 1 ms\n${change}COMMIT;\n";
	}
	run_clients("racing on $name", $transactions, '[1-9]\d{2,}', \%scripts);
	is($node->psql('postgres', $check), 0, "$name equals its query at the end");
	$node->safe_psql('postgres', "DROP FOREIGN TABLE $name CASCADE");
	return;
}

# One view at a time, or the locks of one would stand in for any that another lacks.
race($_, $views{$_}, $_ eq 'wide' ? 'change_events' : 'change') foreach sort keys %views;

$node->safe_psql('postgres', 'ALTER DATABASE postgres SET search_path = parts, public');
race("parts_$_", $views{$_}, 'change_parts') foreach @partitioned;

$node->stop;
done_testing();
