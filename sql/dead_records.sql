-- What keeps deleted rows and unchanged values from costing anything must change no answer.
CREATE FOREIGN TABLE q (k int, c int, v int, s int OPTIONS (static 'true')) SERVER wide
    OPTIONS (partition_key 'k', clustering_key 'c', allow_filtering 'true');
CREATE FUNCTION passed(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    RETURN coalesce(jsonb_path_query_first(plan, 'strict $.**."Tombstones Passed"')::int, 0);
END $$;
CREATE FUNCTION deleted(statement text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    count bigint;
BEGIN
    EXECUTE statement;
    GET DIAGNOSTICS count = ROW_COUNT;
    RETURN count;
END $$;

-- A long DELETE takes most of its rows at once, and counts them all.
INSERT INTO q SELECT k, c, c % 3, 1 FROM generate_series(1, 3) k, generate_series(1, 9000) c;
SELECT deleted('DELETE FROM q WHERE k = 1 AND v > 0');
SELECT count(*), sum(v), min(s) FROM q WHERE k = 1;
BEGIN;
SELECT deleted('DELETE FROM q');
SELECT count(*) FROM q_store;
ROLLBACK;

-- It goes row by row after all if one is dated later, or was changed by the same statement.
SELECT wide.put('q', '{"k": 2, "c": 8000, "v": 5}', writetime => '3000-01-01');
SELECT deleted('DELETE FROM q WHERE k = 2');
SELECT c, v FROM q WHERE k = 2;
BEGIN;
WITH changed AS (UPDATE q SET v = 7 WHERE k = 3 AND c = 8000 RETURNING 1),
    gone AS (DELETE FROM q WHERE k = 3 AND c > 0 AND v <> 7)
SELECT count(*) FROM changed;
SELECT c, v FROM q WHERE k = 3;
ROLLBACK;

-- A scan passes a stretch of tombstones once, from either end, and finds what is put among them.
TRUNCATE q;
INSERT INTO q (k, c) SELECT 3, generate_series(1, 900);
SELECT wide.flush('q');
DELETE FROM q WHERE k = 3 AND c NOT BETWEEN 400 AND 402;
\set head 'SELECT c FROM q WHERE k = 3 ORDER BY c LIMIT 2'
\set tail 'SELECT c FROM q WHERE k = 3 ORDER BY c DESC LIMIT 2'
SELECT passed(:'head') AS first, passed(:'head') AS second;
INSERT INTO q (k, c) VALUES (3, 200);
:head;
INSERT INTO q (k, c) VALUES (3, 0);
:head;
SELECT passed(:'tail') AS first, passed(:'tail') AS second;
BEGIN;
INSERT INTO q (k, c) VALUES (3, 700);
:tail;
ROLLBACK;
:tail;

-- The stretch does not grow over rows that a range delete hides only for now, or only from some.
TRUNCATE q;
INSERT INTO q (k, c) SELECT 3, generate_series(1, 300);
DELETE FROM q WHERE k = 3 AND c <= 100;
SELECT wide.flush('q');
\set rows 'SELECT count(*) FROM q WHERE k = 3 AND c > 0'
:rows;
BEGIN;
DECLARE earlier CURSOR FOR :rows;
SELECT * FROM wide.cql('DELETE FROM q WHERE k = 3');
:rows;
FETCH earlier;
ROLLBACK;
:rows;

-- VACUUM purges tombstones that are too few to call for a compaction.
TRUNCATE q;
INSERT INTO q (k, c) SELECT 1, generate_series(1, 40000);
DELETE FROM q WHERE k = 1 AND c <= 1500;
VACUUM q_store;
SELECT sum(records) AS records, sum(tombstones) AS tombstones FROM wide.runs('q');

-- An update does not log again the large values that it leaves alone.
CREATE FOREIGN TABLE big (k int, n int, a text, b text) SERVER wide OPTIONS (partition_key 'k');
CREATE FUNCTION noise(seed int) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(md5((seed * i)::text), '') FROM generate_series(1, 2000) i $$;
INSERT INTO big VALUES (1, 0, noise(1), noise(2));
SELECT wide.flush('big');
UPDATE big SET n = n + 1 WHERE k = 1;
UPDATE big SET b = noise(3) WHERE k = 1;
BEGIN;
UPDATE big SET a = noise(4) WHERE k = 1;
ROLLBACK;
DO $$ BEGIN FOR i IN 1..20 LOOP UPDATE big SET n = n + 1 WHERE k = 1; COMMIT; END LOOP; END $$;
SELECT round(sum(bytes) / 64000) AS values_logged FROM wide.runs('big') WHERE kind = 'log';
SELECT n, a = noise(1) AS a, b = noise(3) AS b FROM big WHERE k = 1;
SELECT wide.compact('big');
SELECT n, a = noise(1) AS a, b = noise(3) AS b FROM big WHERE k = 1;
UPDATE big SET n = 0 WHERE k = 1;
ALTER FOREIGN TABLE big DROP a;
SELECT wide.compact('big');
SELECT n, b = noise(3) AS b, (SELECT count(*) FROM wide.verify('big')) AS faults FROM big WHERE k = 1;
