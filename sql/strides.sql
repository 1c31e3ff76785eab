-- Long stretches of one run are decoded many rows at a time.  They give what an ordinary table does.
SET client_min_messages = warning;
CREATE FOREIGN TABLE t (
    p int, c int, n bigint, f float8, word text, short text, prose text, s int OPTIONS (static 'true')
) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c', allow_filtering 'true');
CREATE TABLE h (p int, c int, n bigint, f float8, word text, short text, prose text, PRIMARY KEY (p, c));

INSERT INTO h
SELECT i % 8, i, nullif(i % 97, 0) * 1000003::bigint, CASE WHEN i % 5 > 0 THEN i / 10.0 END,
       (ARRAY['alpha', '', 'gamma ray', NULL])[1 + i / 8 % 4], to_hex(65536 + i),
       CASE WHEN i % 211 > 0 THEN (SELECT coalesce(string_agg(left(md5((i * k % 301)::text), 3 + k), ' '), '')
                                   FROM generate_series(1, i % 9) k) END
FROM generate_series(1, 40000) i;
INSERT INTO t TABLE h;

CREATE FUNCTION differences() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    query text;
    same bool;
BEGIN
    FOREACH query IN ARRAY ARRAY[
        'SELECT p, c, n, f, word, short, prose FROM %I',
        'SELECT n, prose FROM %I',
        'SELECT count(*), count(f), sum(n), sum(length(prose)), max(short), min(word) FROM %I',
        'SELECT c, prose FROM %I WHERE p = 3 AND c BETWEEN 900 AND 30000',
        'SELECT word, f FROM %I WHERE p = 5 ORDER BY c LIMIT 77',
        'SELECT c FROM %I WHERE p IN (1, 2) ORDER BY c LIMIT 500']
    LOOP
        EXECUTE format('WITH a AS MATERIALIZED (%s), b AS MATERIALIZED (%s)
                        SELECT NOT EXISTS ((TABLE a EXCEPT ALL TABLE b) UNION ALL (TABLE b EXCEPT ALL TABLE a))',
                       format(query, 't'), format(query, 'h')) INTO same;
        IF NOT same THEN
            RETURN NEXT query;
        END IF;
    END LOOP;
END $$;
SELECT count(*) AS rows, (SELECT count(*) FROM differences()) AS differences FROM t;

-- Other layers come between the rows: a newer run that is opened late, and the memtable.
UPDATE t SET n = -1 WHERE c > 20000 AND c % 101 = 0;
UPDATE h SET n = -1 WHERE c > 20000 AND c % 101 = 0;
SELECT wide.flush('t');
DELETE FROM t WHERE c % 103 = 0;
DELETE FROM h WHERE c % 103 = 0;
SELECT differences();

-- Rows and cells that expire, in the midst of a run.
SELECT wide.batch(ARRAY['UPDATE t SET prose = prose WHERE c % 13 = 0',
                        'INSERT INTO t SELECT * FROM h WHERE c % 89 = 0'], ttl => '1 hour');
SELECT wide.compact('t');
SELECT differences();
UPDATE h SET prose = NULL WHERE c % 13 = 0;
DELETE FROM h WHERE c % 89 = 0;
SET wide.clock_offset = '2 hours';
SELECT differences();
RESET wide.clock_offset;

-- Statics are no rows, even once their column is dropped.
INSERT INTO t (p, c, s) SELECT p, min(c), p FROM h GROUP BY p;
SELECT wide.compact('t');
SET wide.clock_offset = '2 hours';
SELECT differences();
ALTER FOREIGN TABLE t DROP COLUMN s;
SELECT differences();
