-- A query is answered from a view only where the view is sure to hold the answer.
CREATE COLLATION other (locale = 'C.utf8');
CREATE FOREIGN TABLE t (p int, c int, a int, b int, n numeric, word text COLLATE other, note text)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
CREATE TABLE heap AS
SELECT i / 10 AS p, i % 10 AS c, nullif(i % 7, 0) AS a, nullif(i % 5, 0) AS b, round(i % 4 / 2.0, 1 + i % 3) AS n,
       (ARRAY['a', 'B', 'c', NULL])[1 + i % 4] COLLATE other AS word, 'note ' || i AS note
FROM generate_series(0, 299) i;
INSERT INTO t TABLE heap;
CREATE TABLE wanted AS SELECT 1 AS a UNION ALL SELECT 3 UNION ALL SELECT NULL;
ANALYZE wanted;
SET client_min_messages = warning;

-- How a query on t is run, how many rows it gives, and whether the heap gives the same.
CREATE FUNCTION route(query text, OUT via text, OUT rows bigint, OUT same bool) LANGUAGE plpgsql AS $$
DECLARE
    collect text := 'SELECT count(*), array_agg(q::text %s) FROM (%s) q';
    sort text := CASE WHEN query !~ 'ORDER BY' THEN 'ORDER BY q::text' END;
    plan jsonb;
    ours text[];
    theirs text[];
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
    via := coalesce(jsonb_path_query_first(plan, '$.**.View') #>> '{}', 'base')
           || CASE WHEN plan::text ~ '"Sort"' THEN ', sorted' ELSE '' END;
    EXECUTE format(collect, sort, replace(query, 'FROM t', 'FROM heap t')) INTO rows, theirs;
    EXECUTE format(collect, sort, query) INTO rows, ours;
    same := ours IS NOT DISTINCT FROM theirs;
EXCEPTION WHEN feature_not_supported THEN
    via := 'refused';
END
$$;
CREATE FUNCTION routes(VARIADIC queries text[]) RETURNS TABLE (query text, via text, rows bigint, same bool)
    LANGUAGE sql AS 'SELECT query, r.* FROM unnest(queries) query, route(query) r';

-- This view lacks the rows whose b is null.
SELECT wide.create_view('by_a_b', 't', 'a', 'b DESC');
SELECT * FROM routes(
    'SELECT * FROM t WHERE a = 1',
    'SELECT * FROM t WHERE a = 1 AND b IS NULL',
    'SELECT * FROM t WHERE a = 1 AND (b = 2 OR c = 5)',
    'SELECT * FROM t WHERE a = 1 AND b IS NOT NULL',
    'SELECT * FROM t WHERE a = 1 AND b <> 2',
    'SELECT * FROM t WHERE a IN (1, 2, NULL) AND b IN (2, 3)',
    'SELECT b FROM t WHERE a = 1 AND b > 1 ORDER BY b',
    'SELECT b FROM t WHERE a = 1 ORDER BY b DESC LIMIT 3',
    'SELECT * FROM t WHERE a IS NULL AND b = 1',
    'SELECT * FROM t WHERE a > 1 AND b = 1',
    'SELECT * FROM t WHERE p = 3 AND a = 1 AND b = 1');
SELECT * FROM t WHERE a = 1;
SELECT wide.drop_view('by_a_b');

-- This one lacks those that fail its filter.
SELECT wide.create_view('big_b', 't', 'a', filter => 'b >= 3');
SELECT * FROM routes(
    'SELECT * FROM t WHERE a = 1',
    'SELECT * FROM t WHERE a = 1 AND b >= 2',
    'SELECT * FROM t WHERE a = 1 AND b >= 3',
    'SELECT * FROM t WHERE a = 1 AND b = 4');
SELECT * FROM wanted JOIN t USING (a);
SET wide.allow_filtering = on;
SELECT * FROM routes('SELECT * FROM t WHERE a = 1', 'SELECT * FROM t WHERE a = 1 AND b = 4');

-- A generic plan cannot know that its parameter passes the filter.
SET plan_cache_mode = force_generic_plan;
PREPARE count_of(int, int) AS SELECT count(*) FROM t WHERE a = $1 AND b = $2;
EXECUTE count_of(1, 4);
EXECUTE count_of(1, 2);
RESET wide.allow_filtering;
SELECT wide.drop_view('big_b');

-- This one has only keys, and the base gives the other columns. Its filter leaves out nothing more.
SELECT wide.create_view('by_a', 't', 'a', columns => '{}', filter => 'a IS NOT NULL AND p IS NOT NULL');
EXECUTE count_of(1, 2);
EXECUTE count_of(NULL, 2);
RESET plan_cache_mode;
SELECT * FROM routes(
    'SELECT p, c FROM t WHERE a = 1',
    'SELECT t FROM t WHERE a = 1',
    'SELECT note FROM t WHERE a = 1 AND b = 2',
    'SELECT count(*), max(p), sum(b) FROM t WHERE a = 1',
    'SELECT a, count(*) FROM t WHERE a IN (1, 2) GROUP BY a',
    'SELECT note FROM t WHERE a = 2::bigint ORDER BY p DESC, c DESC LIMIT 4',
    'SELECT note FROM t WHERE a = 1 OR a = 2',
    'SELECT note FROM t WHERE a = 1 OR b = 2',
    'SELECT note FROM t WHERE a = 1 FOR UPDATE',
    'SELECT note FROM t JOIN wanted USING (a)',
    'SELECT a, note FROM t RIGHT JOIN wanted USING (a)',
    'SELECT note FROM t WHERE a IN (TABLE wanted)',
    'SELECT (SELECT min(note) FROM t WHERE a = w.a) FROM wanted w');
SELECT DISTINCT tableoid::regclass FROM t WHERE a = 1;

-- Equal keys keep their own spelling, and only a byte-order collation spares the sort.
SELECT wide.create_view('by_n', 't', 'n', 'word'), wide.create_view('by_upper', 't', 'upper(word)');
SELECT * FROM routes(
    'SELECT n FROM t WHERE n = 0.5 AND word IS NOT NULL',
    'SELECT * FROM t WHERE n IN (0, 0.5, 1) AND word > ''a''',
    'SELECT word FROM t WHERE n IN (0, 0.5, 1) AND word < ''z'' ORDER BY word',
    'SELECT * FROM t WHERE upper(word) = ''A''',
    'SELECT * FROM t WHERE lower(word) = ''a''');

-- A row's times are those of the base.
SELECT wide.put('t', '{"p": 99, "c": 0, "a": 99, "note": "brief"}', '1 day', '2020-01-01 UTC');
SELECT wide.writetime(t, 'note') = '2020-01-01 UTC' AS dated, wide.ttl(t) > '23 hours' AS expires FROM t WHERE a = 99;

-- Each partition of a partitioned table is routed to its own view.
CREATE TABLE parent (p int, a int) PARTITION BY RANGE (p);
CREATE FOREIGN TABLE low PARTITION OF parent FOR VALUES FROM (0) TO (10) SERVER wide OPTIONS (partition_key 'p');
CREATE FOREIGN TABLE high PARTITION OF parent FOR VALUES FROM (10) TO (20) SERVER wide OPTIONS (partition_key 'p');
SELECT wide.create_view('low_by_a', 'low', 'a'), wide.create_view('high_by_a', 'high', 'a');
INSERT INTO parent SELECT i, i % 8 FROM generate_series(0, 19) i;
UPDATE parent SET a = 1 WHERE a = 2;
SELECT tableoid::regclass, p FROM parent WHERE a = 1 ORDER BY p;
TRUNCATE parent;
SELECT count(*) FROM high_by_a;
SELECT wide.verify(name) FROM wide.views;
