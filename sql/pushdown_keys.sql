-- The conditions that a scan turns into partitions and ranges.
\set ECHO none
\i sql/include/explain.sql
\set ECHO all
CREATE FOREIGN TABLE t (p int, a int, b text COLLATE "C", v int)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'a, b');
CREATE FOREIGN TABLE two (p int, q varchar(5), v int) SERVER wide OPTIONS (partition_key 'p, q');
INSERT INTO t SELECT p, a, b, a % 2 FROM generate_series(1, 4) p, generate_series(1, 4) a, unnest('{x,xy,y}'::text[]) b;
INSERT INTO two SELECT p, q, p FROM generate_series(1, 3) p, unnest('{x,y}'::text[]) q;
CREATE FUNCTION stable_two() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RETURN 2; END';

-- Which parts of the scan a condition went to, and how many rows it had to throw away.
CREATE FUNCTION pushed(tbl text, condition text, OUT went_to text, OUT rows int, OUT removed int)
LANGUAGE sql AS $$
    SELECT (SELECT string_agg(k, ', ') FROM unnest('{Partition Key,Token Range,Clustering Range,Filter}'::text[]) k
            WHERE scan ? k),
           scan['Actual Rows']::int,
           coalesce(scan['Rows Removed by Filter']::int, 0) + coalesce(scan['Rows Removed by Recheck']::int, 0)
    FROM scan_of(format('SELECT * FROM %s WHERE %s', tbl, condition), 'ANALYZE') scan
$$;

SELECT condition, pushed.* FROM unnest(ARRAY[
    'p = 1', '1 = p', 'p IN (1, 2, 2, 9, NULL)', 'p = ANY (''{}'')', 'p = ANY (''{{1},{2}}'')',
    'p = 1 OR p = 3', 'p = stable_two()', 'p = (SELECT 2)', 'p = 1::int8', 'p = 4294967297',
    'p IN (1, 2) AND p IN (2, 3)', 'p IN (1, 2, 3) AND p > 2',
    'wide.token(p) > wide.token(2)', 'wide.token(p) = wide.token(2)',
    'p = 1 AND a = 2', 'p = 1 AND a IN (2, 4)', 'p = 1 AND a > 2', 'p = 1 AND a BETWEEN 2 AND 3',
    'p = 1 AND a < 4294967297', 'p = 1 AND (a < 2 OR a > 3)', 'p = 1 AND a IN (1, 2) AND b > ''x''',
    'p = 1 AND (a, b) > (3, ''x'')', 'p = 1 AND (a, b) IN ((1, ''x''), (2, ''y''))',
    'p = 1 AND a = 1 AND b LIKE ''x%''', 'p = 1 AND a = 1 AND b ^@ ''x''', 'p = 1 AND a = 1 AND b LIKE ''x_''',
    'p = 1 AND a = 1 OR p = 2 AND a > 2',
    'p = 1 AND b = ''x''', 'p = 1 AND a > 2 AND b = ''x''', 'p = 1 AND a <> 2', 'p = 1 AND v = 0'
]) condition, pushed('t', condition);

SELECT condition, pushed.* FROM unnest(ARRAY[
    'p = 1 AND q = ''x''', '(p, q) = (1, ''x'')', '(p, q) IN ((1, ''x''), (2, ''y''))',
    'p IN (1, 2) AND q IN (''x'', ''y'', ''z'')', 'p = 1 AND q = ''too long for it'''
]) condition, pushed('two', condition);

EXPLAIN (COSTS OFF) SELECT * FROM t WHERE p IN (1, 2) AND a = 1 AND b >= 'xy' AND v > 0;
EXPLAIN (COSTS OFF, VERBOSE) SELECT v FROM t WHERE wide.token(p) BETWEEN 0 AND 1000;
EXPLAIN (COSTS OFF) UPDATE t SET v = 0 WHERE p = 1 AND a < 3;
EXPLAIN (COSTS OFF) SELECT * FROM generate_series(1, 2) i JOIN t ON p = i AND a <= i;
EXPLAIN (COSTS OFF) SELECT (SELECT v FROM two WHERE p = i AND q = 'x') FROM generate_series(1, 2) i;

-- A value is computed only if the scan is run.
SELECT count(*) FROM (SELECT FROM t WHERE p = 1 / (stable_two() - 2) LIMIT 0) nothing;

-- Long lists, and lists that multiply.
SELECT count(*) FROM t WHERE p = ANY (ARRAY(SELECT generate_series(1, 50000)));
SELECT count(*) FROM t WHERE p = 1 AND a = ANY (ARRAY(SELECT generate_series(1, 2000)))
                               AND b = ANY (ARRAY(SELECT generate_series(1, 2000)::text) || '{x}');
SELECT count(*) FROM two WHERE p = ANY (ARRAY(SELECT generate_series(1, 2000)))
                           AND q = ANY (ARRAY(SELECT generate_series(1, 2000)::text));

-- A value too long for any key matches none, and still bounds a range.
SELECT count(*) FROM two WHERE p = 1 AND q = repeat('x', 100000);
SELECT count(*) FROM t WHERE p = 1 AND a = 1 AND b < repeat('x', 100000);
SELECT count(*) FROM t WHERE p = 1 AND a = 1 AND b LIKE repeat('x', 100000) || '%';
