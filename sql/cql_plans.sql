-- Plans: what they tell before they run, unset values, batches, pages, and going out of date.
\pset format unaligned
\pset tuples_only on
SELECT probin AS library FROM pg_proc WHERE oid = 'wide.cql'::regproc \gset
CREATE FUNCTION plan(text) RETURNS text AS :'library', 'wide_cql_probe_plan' LANGUAGE c STRICT;
CREATE FUNCTION page(jsonb, text = 'public', int = 0, bytea = '') RETURNS SETOF json
    AS :'library', 'wide_cql_probe_page' LANGUAGE c STRICT;
CREATE FUNCTION batch(jsonb, bigint) RETURNS SETOF json
    AS :'library', 'wide_cql_probe_batch' LANGUAGE c STRICT;

SELECT wide.cql($$CREATE TABLE t (a int, b text, c int, d int, v int, m map<int, text>, PRIMARY KEY ((a, b), c, d));
                  CREATE TABLE n (k int PRIMARY KEY, n counter)$$);
SELECT plan('SELECT v, ttl(v) AS left, m FROM t WHERE b = ? AND a = :first AND (c, d) > (?, ?) LIMIT ?');
SELECT plan('SELECT count(*) FROM t WHERE a IN ? AND b = ?');
SELECT plan('UPDATE t USING TTL ? SET m[?] = ? WHERE a = ? AND b = ? AND c = 1 AND d = 1 IF v = ?');
SELECT plan('BEGIN BATCH USING TIMESTAMP ? INSERT INTO t JSON ?; DELETE FROM n WHERE k = ? APPLY BATCH;');
SELECT plan('USE public; USE public');

-- An unset value leaves its column alone, and a batch's time dates what has none.
SELECT batch('[["INSERT INTO t (a, b, c, d, v, m) VALUES (?, ?, 1, 1, ?, ?)", 1, "x", 7, {"1": "one"}],
               ["INSERT INTO t (a, b, c, d, v) VALUES (1, ''x'', 2, 2, 8) USING TIMESTAMP ?", 5]]', 100);
SELECT batch('[["UPDATE n SET n = n + ? WHERE k = 1", 3], ["UPDATE n SET n = n + ? WHERE k = 1"]]', 100);
SELECT batch('[["INSERT INTO t (a, b, c, d, v, m) VALUES (1, ''x'', 1, 1, ?, ?) USING TTL ? AND TIMESTAMP ?", 9],
               ["UPDATE t SET v = ? WHERE a = 1 AND b = ''x'' AND c = 2 AND d = 2"]]', 200);
SELECT page('["SELECT c, v, writetime(v), m, maxwritetime(m) FROM t LIMIT ?"]');
SELECT page('["SELECT n FROM n"]');
SELECT page('["SELECT n FROM n WHERE k = ?"]');
SELECT batch('[["UPDATE t SET v = 0 WHERE a = ? AND b = ''x'' AND c = 1 AND d = 1 IF v = ?", 1, 4],
               ["DELETE FROM t WHERE a = ? AND b = ''x'' AND c = 2 AND d = 2", 1]]', 300);
SELECT batch('[["SELECT n FROM n"]]', 0);

-- A conditional write that applies is stored, even under a delete that is dated later.
SELECT wide.cql($$DELETE FROM t USING TIMESTAMP 32503680000000000 WHERE a = 2 AND b = 'y' AND c = 1 AND d = 1;
                  DELETE FROM n USING TIMESTAMP 32503680000000000 WHERE k = 2$$);
SELECT wide.cql($$INSERT INTO t (a, b, c, d, v) VALUES (2, 'y', 1, 1, 1) IF NOT EXISTS;
                  INSERT INTO t (a, b, c, d, v) VALUES (2, 'y', 1, 1, 2) IF NOT EXISTS;
                  DELETE FROM t WHERE a = 2 AND b = 'y' AND c = 1 AND d = 1 IF v = 1;
                  SELECT count(*) FROM t WHERE a = 2 AND b = 'y';
                  UPDATE n SET n = n + 1 WHERE k = 2; UPDATE n SET n = n + 1 WHERE k = 2; SELECT n FROM n WHERE k = 2;
                  DELETE FROM n USING TIMESTAMP 32603680000000000 WHERE k = 2$$);

-- The keyspace is an argument, and the search path stays.
CREATE SCHEMA other;
SELECT page('["CREATE TABLE n (k int PRIMARY KEY, elsewhere int)"]', 'other');
SELECT page('["INSERT INTO n (k, elsewhere) VALUES (1, 2)"]', 'other');
SELECT page('["SELECT * FROM n"]', 'other'), page('["SELECT * FROM n"]');

-- A kept plan follows the search path, the table, the role and the time zone.
SELECT wide.cql('SELECT * FROM n');
SET search_path = other, public;
SELECT wide.cql('SELECT * FROM n');
BEGIN;
ALTER FOREIGN TABLE n ADD more text;
SELECT wide.cql('SELECT * FROM n');
ROLLBACK;
SELECT wide.cql('SELECT * FROM n');
SET ROLE pg_monitor;
SELECT wide.cql('SELECT * FROM n');
RESET ROLE;
RESET search_path;
SELECT set_config('timezone', zone, true), wide.cql($$SELECT toUnixTimestamp('1970-01-02') FROM n$$)
FROM unnest(ARRAY['UTC', 'Asia/Tokyo']) zone;

-- A list of one value is =, which an index serves until it is gone.
SELECT wide.cql('CREATE INDEX by_v ON t (v)');
SELECT wide.cql('SELECT c FROM t WHERE v IN ?', '[[8]]'), wide.cql('SELECT c FROM t WHERE v = ?', '[9]');
SELECT wide.drop_view('by_v');
\set VERBOSITY terse
SELECT wide.cql('SELECT c FROM t WHERE v = ?', '[9]');
\set VERBOSITY default

-- Pages of any size add up to the whole result.
SELECT wide.cql($$CREATE TABLE p (k int, c int, d int, s int static, v int, PRIMARY KEY (k, c, d))
                      WITH CLUSTERING ORDER BY (c DESC);
                  CREATE TABLE u (k int, c int, d uuid, s int static, v int, PRIMARY KEY (k, c, d));
                  CREATE INDEX ON p (v); CREATE INDEX ON u (v)$$);
INSERT INTO p (k, c, d, s, v) SELECT k, c, d, k, (k + c + d) % 3
FROM generate_series(1, 4) k, generate_series(1, 4) c, generate_series(1, 2 * k) d;
INSERT INTO u (k, c, d, s, v) SELECT k, c, md5((k, c, d)::text)::uuid, s, v FROM p;
SELECT wide.cql('INSERT INTO p (k, s) VALUES (5, 5); INSERT INTO u (k, s) VALUES (5, 5)');

CREATE FUNCTION paged(query text, size int) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    found_rows text[] := '{}';
    rows_of_page text[];
    next bytea := '';
BEGIN
    WHILE next IS NOT NULL LOOP
        SELECT array_agg(r::text) FILTER (WHERE r->'next' IS NULL), decode(substr(max(r->>'next'), 3), 'hex')
        INTO rows_of_page, next FROM page(jsonb_build_array(query), 'public', size, next) r;
        ASSERT CASE WHEN next IS NULL THEN coalesce(cardinality(rows_of_page), 0) <= size ELSE cardinality(rows_of_page) = size END;
        found_rows := found_rows || rows_of_page;
    END LOOP;
    RETURN found_rows;
END $$;

SELECT query, min(cardinality(whole)), bool_and(paged(format(query, tbl), size) = whole)
FROM unnest(ARRAY[
    'SELECT * FROM %s',
    'SELECT * FROM %s LIMIT 17',
    'SELECT * FROM %s PER PARTITION LIMIT 3 LIMIT 11',
    'SELECT * FROM %s WHERE token(k) > token(1)',
    'SELECT DISTINCT k, s FROM %s',
    'SELECT * FROM %s WHERE c > 1 AND v < 2 ALLOW FILTERING',
    'SELECT * FROM %s WHERE v = 1',
    'SELECT * FROM %s WHERE v = 1 PER PARTITION LIMIT 2',
    'SELECT * FROM %s WHERE k = 4 AND c < 4 ORDER BY c ASC',
    'SELECT * FROM %s WHERE k = 4 AND c < 4 ORDER BY c DESC',
    'SELECT * FROM %s WHERE k IN (5, 1, 9, 3)',
    'SELECT * FROM %s WHERE k IN (2, 3) AND c IN (1, 3, 4) PER PARTITION LIMIT 7',
    'SELECT * FROM %s WHERE k IN (1, 2, 4, 5) ORDER BY c ASC',
    'SELECT * FROM %s WHERE k IN (1, 2, 4, 5) ORDER BY c DESC LIMIT 20',
    'SELECT * FROM %s WHERE k IN (1, 2, 4) ORDER BY c DESC PER PARTITION LIMIT 5',
    'SELECT count(*), max(v) FROM %s',
    'SELECT k, count(*) FROM %s GROUP BY k',
    'SELECT k, c, sum(v) FROM %s GROUP BY k, c PER PARTITION LIMIT 3 LIMIT 12',
    'SELECT k, c, sum(v) FROM %s WHERE k IN (2, 3, 5) GROUP BY k, c ORDER BY c DESC']) WITH ORDINALITY q(query, n),
    unnest(ARRAY['p', 'u']) tbl,
    LATERAL (SELECT array_agg(r::text) AS whole FROM wide.cql(format(query, tbl)) r) w,
    unnest(ARRAY[1, 2, 3, 7, 1000]) size
GROUP BY query, n ORDER BY n;

-- A position is checked, and cannot lead out of the statement's rows.
\set VERBOSITY sqlstate
SELECT page('["SELECT * FROM p"]', 'public', 1, '\x00');
SELECT page('["SELECT * FROM p"]', 'public', 1, decode(repeat('ff', 40), 'hex'));
SELECT decode(substr(max(r->>'next'), 3), 'hex') AS next FROM page('["SELECT * FROM p WHERE k = 4"]', 'public', 1) r \gset
SELECT DISTINCT r->>'k' FROM page('["SELECT * FROM p WHERE k = 2"]', 'public', 1000, :'next') r;

-- Statements that would take too much are refused before they do.
SELECT string_agg(g::text, ',') AS list FROM generate_series(1, 1000) g \gset
SELECT wide.cql(format('SELECT * FROM p WHERE k IN (%1$s) AND c IN (%1$s) AND d IN (%1$s)', :'list'));
SELECT wide.cql(format('DELETE FROM p WHERE k IN (%1$s) AND c IN (%1$s) AND d IN (%1$s)', :'list'));
SELECT wide.cql('BEGIN BATCH ' || repeat(format('DELETE FROM p WHERE k IN (%1$s) AND c IN (%1$s);', :'list'), 2) || ' APPLY BATCH');
SELECT wide.cql('SELECT * FROM p WHERE k = [' || repeat('1,', 7800000) || '1]');
SELECT wide.cql('INSERT INTO p JSON ''{"k": [' || repeat('1,', 7800000) || '1]}''');
SELECT wide.cql('SELECT * FROM t WHERE ' || repeat('m[1] = ''x'' AND ', 5000) || 'v = 1 ALLOW FILTERING');
SELECT count(*) FROM p;
