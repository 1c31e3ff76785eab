-- What CQL's indexes read, which Cassandra cannot tell.  test/cassandra/scripts/indexes.cql has their answers.
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
SELECT wide.cql($$
    CREATE TABLE t (k int, c int, v int, n int, tags set<text>, m map<text, decimal>, f frozen<list<int>>, name text,
                    words text, PRIMARY KEY (k, c));
    CREATE INDEX ON t (v);
    CREATE INDEX ON t (n) USING 'sai';
    CREATE INDEX ON t (tags);
    CREATE INDEX m_keys ON t (keys(m));
    CREATE INDEX m_values ON t (values(m));
    CREATE INDEX m_entries ON t (entries(m));
    CREATE INDEX ON t (full(f));
    CREATE INDEX ON t (name) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
    CREATE CUSTOM INDEX ON t (words) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {
        'analyzer_class': 'org.apache.cassandra.index.sasi.analyzer.DelimiterAnalyzer', 'delimiter': ' '};
$$);
SELECT wide.describe('t');

-- A scan passes these tombstones and warns; a read through an index does not.
INSERT INTO t (k, c) SELECT i, 0 FROM generate_series(10, 30) i;
SELECT count(*) FROM generate_series(10, 30) i, wide.cql('DELETE FROM t WHERE k = ? AND c = 0', jsonb_build_array(i));
INSERT INTO t VALUES (1, 1, 1, 1, ARRAY['a', repeat('long', 5000)], '{"x": 1.50}', '{1,2}', 'Émile', 'one two'),
                     (2, 1, 2, 2, '{a,b}', '{"y": 2}', '{}', 'Ada', 'two three');
SET wide.tombstone_warn_threshold = 5;
\set VERBOSITY terse
SELECT condition, (SELECT json_agg(r->'k') FROM wide.cql('SELECT k FROM t WHERE ' || condition) r)
FROM unnest(ARRAY['v = 1', 'n = 2', $$tags CONTAINS 'a'$$, $$m CONTAINS KEY 'y'$$, 'm CONTAINS 1.5', $$m['x'] = 1.500$$,
                  'f = [1, 2]', 'f = []', $$name = 'éMILE'$$, $$words LIKE 'three two'$$, $$n > 0 AND name = 'ADA'$$]) condition;
SELECT wide.cql('SELECT k FROM t WHERE tags CONTAINS ?', jsonb_build_array(repeat('long', 5000)));
SELECT wide.cql('SELECT k FROM t WHERE n > 1');
SELECT wide.cql($$SELECT k FROM t WHERE words LIKE 'th%'$$);

-- Without its view, as 1.0.0 made it, an index on a collection scans.
DROP FOREIGN TABLE t_tags_idx;
SELECT wide.cql($$SELECT k FROM t WHERE tags CONTAINS 'b'; DROP INDEX t_tags_idx$$);
RESET wide.tombstone_warn_threshold;

-- SQL reads a plain index too.
EXPLAIN (COSTS OFF) SELECT n FROM t WHERE v = 1;

-- The views that 1.0.0 made have no token.
DROP FOREIGN TABLE t_v_idx;
SELECT wide.create_view('t_v_idx', 't', 'v');
SELECT wide.cql('SELECT k FROM t WHERE v = 2; ALTER TABLE t DROP tags');
SELECT wide.cql('DROP TABLE t');
SELECT count(*) FROM pg_foreign_table;

\set VERBOSITY default
SELECT wide.cql($$
    CREATE TABLE lone (a int, b int, c int, s int STATIC, t text, PRIMARY KEY ((a, b), c));
    INSERT INTO lone (a, b, s) VALUES (1, 1, 1);
    CREATE INDEX ON lone (b);
    SELECT a, s FROM lone WHERE b = 1
$$);
SELECT wide.cql($$SELECT * FROM lone WHERE t LIKE 'a%' ALLOW FILTERING$$);
SELECT wide.cql($$CREATE INDEX ON lone (t) USING 'sai' WITH OPTIONS = {'similarity_function': 'cosine'}$$);
SELECT wide.cql($$CREATE CUSTOM INDEX ON lone (t) USING 'org.apache.cassandra.index.sasi.SASIIndex'
    WITH OPTIONS = {'analyzed': 'true', 'tokenization_enable_stemming': 'true'}$$);

-- Frozen keys and user-defined types.
SELECT wide.cql($$
    CREATE TYPE point (x int, y int);
    CREATE TABLE shapes (k frozen<map<text, int>>, c frozen<set<int>>, at frozen<point>, path list<frozen<point>>,
                         PRIMARY KEY (k, c));
    CREATE INDEX ON shapes (full(c));
    CREATE INDEX ON shapes (at);
    CREATE INDEX ON shapes (path);
    INSERT INTO shapes (k, c, at, path) VALUES ({'a': 1}, {2, 1}, {x: 1, y: 2}, [{x: 3}]);
    SELECT k FROM shapes WHERE c = {1, 2};
    SELECT k FROM shapes WHERE at = {x: 1, y: 2} AND token(k) = token({'a': 1});
    SELECT k FROM shapes WHERE path CONTAINS {x: 3};
$$);

-- SAI takes a range of uuids that descend.  Beside an index, every other condition still holds.
SELECT wide.cql($$
    CREATE TABLE ids (p int, q int, id uuid, v int, f frozen<set<int>>, PRIMARY KEY ((p, q), id)) WITH CLUSTERING ORDER BY (id DESC);
    CREATE INDEX ON ids (id) USING 'sai';
    CREATE CUSTOM INDEX ON ids (v) USING 'org.apache.cassandra.index.sasi.SASIIndex';
    INSERT INTO ids (p, q, id, v, f) VALUES (1, 1, f81d4fae-7dec-11d0-a765-00a0c91e6bf6, 0, {1});
    INSERT INTO ids (p, q, id, v, f) VALUES (1, 2, 00000000-0000-4000-8000-000000000001, 0, {2});
    SELECT q AS later FROM ids WHERE id > 50554d6e-29bb-11e5-b345-feff819cdc9f;
    SELECT q AS holding FROM ids WHERE id = f81d4fae-7dec-11d0-a765-00a0c91e6bf6 AND f CONTAINS 1 ALLOW FILTERING;
    SELECT q AS filtered FROM ids WHERE v = 0 AND q = (int) cast(2.9 AS int) ALLOW FILTERING;
$$);

-- Through SAI, IPv4 addresses lie together among the others.  Otherwise the first bytes decide.
SELECT wide.cql($$
    CREATE TABLE hosts (p int, c int, a inet, b inet, PRIMARY KEY (p, c));
    CREATE INDEX ON hosts (a) USING 'sai';
    INSERT INTO hosts (p, c, a, b) VALUES (1, 4, '10.0.0.1', '10.0.0.1');
    INSERT INTO hosts (p, c, a, b) VALUES (1, 6, '2001:db8::7', '2001:db8::7');
    SELECT c AS indexed FROM hosts WHERE a <= '192.168.1.1';
    SELECT c AS beside FROM hosts WHERE a > '::1' AND b <= '192.168.1.1' ALLOW FILTERING;
    SELECT c AS plain FROM hosts WHERE b <= '192.168.1.1' ALLOW FILTERING;
$$);

-- SQL may write anything in the option.  A % that starts no escape stands for itself.
CREATE FOREIGN TABLE odd (k int, v text OPTIONS (cql_index 'odd_v:plain:sai%2z%20x'))
    SERVER wide OPTIONS (partition_key 'k');
SELECT create_statement FROM wide.cql('DESCRIBE INDEX odd_v') AS r,
    json_to_record(r) AS (create_statement text);
