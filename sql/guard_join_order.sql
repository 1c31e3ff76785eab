-- The planner finds a keyed plan wherever there is one.
CREATE FOREIGN TABLE t (a int, b int, v int) SERVER wide OPTIONS (partition_key 'a, b');
INSERT INTO t SELECT i % 10, i / 10, i FROM generate_series(0, 99) i;
CREATE TABLE x AS SELECT generate_series(5, 104) AS a;
CREATE TABLE y AS SELECT generate_series(8, 107) AS b;
ANALYZE t, x, y;

-- Counts the rows of a query under every order of its FROM list.
CREATE FUNCTION in_every_order(condition text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    tables text;
BEGIN
    FOREACH tables IN ARRAY '{"t, x, y", "t, y, x", "x, t, y", "x, y, t", "y, t, x", "y, x, t"}'::text[] LOOP
        RETURN QUERY EXECUTE format('SELECT count(*)::text FROM %s WHERE %s', tables, condition);
    END LOOP;
END $$;

-- A key from two tables takes their cross product, though a hash join is cheaper.
SELECT in_every_order('t.a = x.a AND t.b = y.b');
SELECT count(*) FROM t JOIN x USING (a) JOIN y USING (b);
SELECT count(*) FROM x JOIN t USING (a) JOIN y USING (b);
SELECT count(*) FROM t WHERE a IN (SELECT a FROM x) AND b IN (SELECT b FROM y);
SELECT count(*) FROM t JOIN x USING (a) WHERE b IN (SELECT b FROM y);
SELECT count(*) FROM t WHERE (a, b) IN (SELECT a, a + 1 FROM x);
SELECT count(v) FROM x CROSS JOIN y LEFT JOIN t USING (a, b);
SELECT count(*) FROM t, x, y WHERE t.a = x.a - y.b AND t.b = 0;
SELECT * FROM t, x, y WHERE t.a = x.a;

-- The same key for two wide tables.
SELECT count(*) FROM t t1 JOIN t t2 USING (a, b) JOIN x USING (a) JOIN y USING (b);

-- A key from three tables, and from a wide one.
CREATE FOREIGN TABLE three (a int, b int, c int) SERVER wide OPTIONS (partition_key 'a, b, c');
INSERT INTO three VALUES (5, 8, 1), (5, 8, 2), (6, 9, 3);
CREATE TABLE z AS SELECT generate_series(2, 3) AS c;
ANALYZE z;
SELECT count(*) FROM three JOIN x USING (a) JOIN y USING (b) JOIN z USING (c);
SELECT count(*) FROM three JOIN t ON three.a = t.v JOIN z USING (c) WHERE three.b = 8 AND t.a = 5 AND t.b = 0;

-- A chain longer than join_collapse_limit and geqo_threshold, written from its far end.
CREATE FOREIGN TABLE link (id int, next int) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO link SELECT i, i + 1 FROM generate_series(1, 20) i;
CREATE FUNCTION chain(length int, joins bool) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
    result int;
BEGIN
    EXECUTE (SELECT format('SELECT l%s.next FROM link l%1$s %s WHERE l1.id = 1 %s', length,
                           string_agg(format(CASE WHEN joins THEN 'JOIN link l%s ON l%1$s.next = l%s.id'
                                                  ELSE ', link l%s' END, i, i + 1), ' '),
                           string_agg(format('AND l%s.next = l%s.id', i, i + 1), ' ') FILTER (WHERE NOT joins))
             FROM generate_series(length - 1, 1, -1) i) INTO result;
    RETURN result;
END $$;
SELECT chain(8, true), chain(12, true), chain(9, false), chain(14, false);
SET join_collapse_limit = 1;
SELECT chain(4, true);
SELECT count(*) FROM t JOIN x USING (a) JOIN y USING (b);
RESET join_collapse_limit;

-- Partitions are judged as their parent is used.
CREATE TABLE parent (p int, c int) PARTITION BY HASH (p);
CREATE FOREIGN TABLE part0 PARTITION OF parent FOR VALUES WITH (MODULUS 2, REMAINDER 0)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
CREATE FOREIGN TABLE part1 PARTITION OF parent FOR VALUES WITH (MODULUS 2, REMAINDER 1)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO parent SELECT i % 10, i FROM generate_series(1, 100) i;
SELECT count(*) FROM parent;
SELECT count(*) FROM parent JOIN x ON p = a;
SELECT count(*) FROM parent JOIN x ON c = a AND p = a;
SET enable_partitionwise_join = on;
SELECT count(*) FROM parent l JOIN parent r USING (p) WHERE l.p IN (1, 2, 3);
CREATE TABLE keys (k int) PARTITION BY HASH (k);
CREATE TABLE keys0 PARTITION OF keys FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE keys1 PARTITION OF keys FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO keys VALUES (1), (2), (3), (11);
ANALYZE keys;
SELECT c FROM parent JOIN keys ON c = k AND p = k ORDER BY c;

-- A join of partitions takes each key from the matching one.
CREATE TABLE by_c (p int, c int) PARTITION BY HASH (c);
CREATE FOREIGN TABLE by_c0 PARTITION OF by_c FOR VALUES WITH (MODULUS 2, REMAINDER 0)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
CREATE FOREIGN TABLE by_c1 PARTITION OF by_c FOR VALUES WITH (MODULUS 2, REMAINDER 1)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO by_c TABLE parent;
EXPLAIN (COSTS OFF) SELECT c FROM by_c JOIN keys ON c = k AND p = k;
SELECT c FROM by_c JOIN keys ON c = k AND p = k ORDER BY c;

\set VERBOSITY terse
SELECT count(*) FROM parent JOIN x ON c = a;
SELECT count(*) FROM parent WHERE c = 1;
