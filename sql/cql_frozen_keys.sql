-- Arrays, composite types and CQL's jsonb as keys. Their order and tokens are compared with Cassandra's in cql_recorded.
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
CREATE FUNCTION public.try(command text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE command;
    RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;

SELECT wide.cql($$
    CREATE KEYSPACE geo; USE geo;
    CREATE TYPE spot (x int, y decimal);
    CREATE TYPE label (name text, tags frozen<set<text>>);
    CREATE TABLE marks (at frozen<spot>, path frozen<list<int>>, named frozen<map<int, frozen<label>>>,
                        pair tuple<int, text>, s int static, PRIMARY KEY (at, path, named))
        WITH CLUSTERING ORDER BY (path DESC);
    CREATE MATERIALIZED VIEW by_pair AS SELECT at, path, named, pair FROM marks
        WHERE pair IS NOT NULL AND at = {x: 1} AND path IS NOT NULL AND named IS NOT NULL PRIMARY KEY (pair, at, path, named);
    INSERT INTO marks (at, path, named, pair, s) VALUES ({x: 1}, [], {}, (1, 'a'), 5);
    INSERT INTO marks (at, path, named, pair) VALUES ({x: 1}, [1, 2], {10: {name: 'b'}}, (1, 'a'));
    INSERT INTO marks (at, path, named, pair) VALUES ({x: 1}, [1, 2], {9: {name: 'c'}}, (null, 'a'));
    INSERT INTO marks (at, path, named) VALUES ({x: 2, y: 2.50}, [1], {});
    SELECT path, named FROM marks WHERE at = {x: 1};
    SELECT path FROM marks WHERE at = {x: 1} AND path < [1];
    SELECT path FROM marks WHERE at = {x: 1} AND path CONTAINS 2 ALLOW FILTERING;
    SELECT at FROM marks WHERE at = {x: 2, y: 2.5};
    SELECT path FROM by_pair WHERE pair = (1, 'a');
$$);
SELECT wide.describe('by_pair');

-- SQL finds a key by =, and sorts for itself.
EXPLAIN (COSTS OFF) SELECT * FROM marks WHERE at = (1, NULL)::spot AND path = '{1,2}' AND named = '{}';
EXPLAIN (COSTS OFF) SELECT * FROM marks WHERE at IN ((1, NULL)::spot, (2, 2.5)::spot) AND path > '{1}' ORDER BY at, path DESC;
SELECT * FROM marks WHERE at IN ((1, NULL)::spot, (2, 2.5)::spot) AND path >= '{1}' ORDER BY at, path DESC, named;
SELECT DISTINCT wide.token(at) = (SELECT (r->>'t')::bigint FROM wide.cql('SELECT token(at) AS t FROM marks WHERE at = {x: 1} LIMIT 1') r)
FROM marks WHERE at = (1, NULL)::spot;

-- jsonb gets its usual spelling. What would become another value is refused, and finds no row.
INSERT INTO marks VALUES ((3, 3), '{NULL,1}', '{"07": {"tags": ["b", "a"]}}');
UPDATE marks SET path = path || 2 WHERE at = (3, 3)::spot;
SELECT path, named FROM marks WHERE at = (3, 3)::spot;
SELECT count(*) FROM marks WHERE at = (1, NULL)::spot AND path = '{{1,2}}';
CREATE FOREIGN TABLE hosts (k inet[], c label) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
SELECT public.try(command) FROM unnest(ARRAY[
    $$INSERT INTO marks VALUES ((1, NULL), '{{1,2}}', '{}')$$, $$INSERT INTO marks VALUES ((1, NULL), '[0:1]={1,2}', '{}')$$,
    $$INSERT INTO marks VALUES ((1, NULL), '{}', '[1]')$$, $$INSERT INTO marks VALUES ((1, NULL), '{}', 'null')$$,
    $$INSERT INTO marks VALUES ((1, NULL), array_fill(1, '{2000}'), '{}')$$,
    $$INSERT INTO hosts VALUES ('{10.0.0.1/8}', ('a', '{}'))$$, $$INSERT INTO hosts VALUES ('{10.0.0.1}', ('a', '{b,a}'))$$,
    $$INSERT INTO hosts VALUES ('{10.0.0.1,::1}', ('a', '{a,b}'))$$,
    $$CREATE FOREIGN TABLE t (k point[]) SERVER wide OPTIONS (partition_key 'k')$$,
    $$CREATE FOREIGN TABLE t (k jsonb) SERVER wide OPTIONS (partition_key 'k')$$,
    $$CREATE FOREIGN TABLE t (k hosts) SERVER wide OPTIONS (partition_key 'k')$$,
    $$SELECT wide.cql('CREATE TABLE t (k list<int> PRIMARY KEY)')$$,
    $$SELECT wide.cql('CREATE TABLE t (k tuple<int, duration> PRIMARY KEY)')$$]) command;

-- No change to a type may change a key, or a token.
CREATE TYPE inside AS (a int);
ALTER TYPE label ADD ATTRIBUTE inside inside;
SELECT public.try(command) FROM unnest(ARRAY[
    $$SELECT wide.cql('ALTER TYPE spot ADD z int')$$, 'ALTER TYPE spot ADD ATTRIBUTE z int', 'ALTER TYPE label DROP ATTRIBUTE name',
    'ALTER TYPE inside ADD ATTRIBUTE d interval', 'DROP TYPE inside CASCADE', 'DROP FOREIGN TABLE hosts',
    'ALTER TYPE label DROP ATTRIBUTE name', $$SELECT wide.cql('ALTER TYPE label RENAME name TO title')$$]) command;
SELECT wide.compact('marks') IS NULL OR true;
SELECT wide.cql($$
    UPDATE marks SET pair = (2, 'z') WHERE at = {x: 1} AND path = [1, 2] AND named = {10: {title: 'b'}};
    SELECT named, pair FROM by_pair;
    DROP MATERIALIZED VIEW by_pair;
    DROP TABLE marks;
$$);

-- The domains go with what they served.
SELECT typname FROM pg_type WHERE typnamespace = 'geo'::regnamespace AND typtype = 'd';

-- Items follow a negative numeric, in either direction, whether its column is read or skipped.
SELECT wide.cql($$
    CREATE TABLE signs (k tuple<varint, int>, c frozen<list<decimal>>, d int, PRIMARY KEY (k, c, d)) WITH CLUSTERING ORDER BY (c DESC);
    INSERT INTO signs (k, c, d) VALUES ((-129, -1), [-1.5, 2], 7);
    INSERT INTO signs (k, c, d) VALUES ((-129, -1), [-1.5, -2, 0], 8);
    SELECT * FROM signs;
    SELECT d FROM signs;
$$);
