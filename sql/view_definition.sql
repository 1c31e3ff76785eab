-- How a view may be spelt, and what is refused.
CREATE FOREIGN TABLE t (p int, c int, v int, "Mixed Case" text COLLATE "C", doc jsonb, n int NOT NULL)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c DESC');
INSERT INTO t VALUES (1, 1, 10, 'a', '{"k": 1}', 0), (1, 2, NULL, 'b', '{}', 0);
CREATE TABLE heap (p int);
CREATE SCHEMA "Other";

SELECT wide.create_view('Plain', 't', ' V ');
SELECT wide.create_view('"Other"."A View"', 't', '"Mixed Case"', E'V\tdesc ,\r\n C Asc', '{N}', 'v > 0 -- why');
SELECT wide.create_view('exact', 't', 'v, c', '', ARRAY['Mixed Case', '"Mixed Case"'], ' ');
SELECT wide.create_view('computed', 't', 'abs(v), (doc->>''k'')::int AS "desc"', 'coalesce(n, 0) as n0 DESC', '{}');
SELECT wide.create_view('reversed', 't', 'p', 'c');
SELECT wide.create_view(repeat('x', 70), 't', 'v');
SELECT name, partition_key, clustering_key, columns, filter FROM wide.views ORDER BY name::text COLLATE "C";
TABLE "Other"."A View";
TABLE computed;

-- What a call with these arguments raises.
CREATE FUNCTION refusal(partition_key text, clustering_key text = NULL, columns text[] = NULL, filter text = NULL,
                        refresh text = 'immediate', base regclass = 't', name text = 'bad')
RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    detail text;
    hint text;
BEGIN
    PERFORM wide.create_view(name, base, partition_key, clustering_key, columns, filter, refresh);
    RETURN NEXT 'accepted';
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = pg_exception_detail, hint = pg_exception_hint;
    RETURN QUERY SELECT line FROM unnest(ARRAY[SQLSTATE || ' ' || SQLERRM, detail, hint]) line WHERE line <> '';
END
$$;
\pset format unaligned
\pset tuples_only

-- Keys.
SELECT refusal('nothing');
SELECT refusal(NULL);
SELECT refusal('  ');
SELECT refusal('v,');
SELECT refusal('v n');
SELECT refusal('(v, n)');
SELECT refusal('v DESC');
SELECT refusal('v', 'v');
SELECT refusal('v + 1');
SELECT refusal('v + 1 AS v');
SELECT refusal('v FROM heap');
SELECT refusal('v; SELECT 1');
SELECT refusal('doc');
SELECT refusal('ctid');
SELECT refusal('*');
SELECT refusal('(t IS NULL) AS whole');

-- Expressions.
SELECT refusal('v + random() AS r');
SELECT refusal('(doc->>''at'')::timestamptz AS at');
SELECT refusal('sum(v)');
SELECT refusal('(SELECT 1) AS one');
SELECT refusal('v + $1 AS w');
SELECT refusal('100 / n AS share');

-- Filters and columns.
SELECT refusal('v', filter => 'v');
SELECT refusal('v', filter => 'v > 0 ORDER BY v');
SELECT refusal('v', filter => 'now() > ''2020-01-01''');
SELECT refusal('v', columns => '{nothing}');
SELECT refusal('v', columns => '{NULL}');

-- The other arguments.
SELECT refusal('v', refresh => 'hourly');
SELECT refusal('v', refresh => NULL);
SELECT refusal('v', base => NULL);
SELECT refusal('p', base => 'heap');
SELECT refusal('n', base => 'plain');
SELECT refusal('v', name => 'plain');
SELECT refusal('v', name => 'nowhere.bad');
SELECT refusal('v', name => 'two words');
SELECT refusal('v', name => '');
SELECT refusal('v', name => NULL);
SELECT refusal('v', name => 'pg_temp.bad');

-- Nothing is left of those.
SELECT count(*) FROM pg_class WHERE relname LIKE 'bad%';

\set VERBOSITY terse
SELECT wide.refresh_view('t');
SELECT wide.drop_view('t');
SELECT wide.drop_view('heap');
CALL wide.finish_view('t');
CALL wide.finish_view(NULL);

-- A key that is too long for a view fails the write, and loses nothing.
UPDATE t SET "Mixed Case" = repeat('x', 9000) WHERE p = 1 AND c = 1;
SELECT "Mixed Case" FROM t WHERE p = 1 AND c = 1;
SELECT wide.verify(name) FROM wide.views;
