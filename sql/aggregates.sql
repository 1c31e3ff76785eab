-- count, sum, avg, min and max, computed in the scan.
\set ECHO none
\i sql/include/collation.sql
\set ECHO all
CREATE FOREIGN TABLE t (p int, c int, dropped int, i2 int2, i8 int8, f4 float4, f8 float8, n numeric,
                        s text COLLATE linguistic, at timestamptz, shared int OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
ALTER FOREIGN TABLE t DROP COLUMN dropped;
INSERT INTO t SELECT i % 3, i, i, 9223372036854775807 - i, i / 7.0, i / 7.0, round(i % 5, i % 4),
                     CASE WHEN i % 10 > 0 THEN (ARRAY['a', 'B', 'é'])[1 + i % 7 % 3] || i END,
                     timestamptz '2024-01-01Z' + i * interval '1 hour', i % 3
FROM generate_series(1, 3000) i;

EXPLAIN (COSTS OFF) SELECT count(*), sum(octet_length(s)), max(at) FROM t WHERE p = 1 AND c > 5 AND i2 <> 7;
SELECT count(*), sum(octet_length(s)), max(i2) - min(i2) AS spread FROM t WHERE p = 1 AND c < 12 AND i2 <> 7;
SELECT count(*), count(s), sum(i2), sum(i8), sum(f8), min(s), max(n) FROM t WHERE p = 9;

-- Anything else is left to the executor.
EXPLAIN (COSTS OFF) SELECT count(*), avg(n) FROM t WHERE p = 1;
EXPLAIN (COSTS OFF) SELECT count(*) FILTER (WHERE c > 1) FROM t WHERE p = 1;
SELECT count(DISTINCT n), count(t.*), count(tableoid) FROM t WHERE p = 1;
SELECT count(*) FROM t WHERE p = 1 HAVING count(*) > 1000;
SELECT count(*) FROM t WHERE p = 1 AND now() IS NULL;
SELECT count(*), rank() OVER (ORDER BY sum(c)) FROM t WHERE p = 1;

-- The scan's answers are the executor's, to the last digit.  OFFSET 0 keeps the two apart.
CREATE FUNCTION disagreements() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    aggregates text;
    condition text;
    same bool;
BEGIN
    FOREACH aggregates IN ARRAY ARRAY[
        'count(*)', 'count(*), sum(octet_length(s))', 'count(s), sum(i2), sum(i8), sum(f4), sum(f8)',
        'min(i2), max(i8), min(f4), max(f8), min(at)', 'min(n), max(n), min(s), max(s), max(s COLLATE "C")',
        'avg(i2), avg(c), avg(i8), avg(f4), avg(f8)', 'min(i2), max(i8), min(f8), max(f8), sum(i8), sum(f4), sum(f8)',
        'sum(c), max(p), count(c)', 'sum(shared), count(shared)', 'sum(c + i2), max(s || ''x'')']
    LOOP
        FOREACH condition IN ARRAY ARRAY[
            'true', 'p = 1', 'p IN (0, 2) AND c BETWEEN 100 AND 2500', 'p = 2 AND i2 % 2 = 0', 'p = 1 AND f8 > 99',
            'wide.token(p) < 0']
        LOOP
            EXECUTE format('SELECT (SELECT ROW(%1$s)::text FROM t WHERE %2$s) = '
                           '(SELECT ROW(%1$s)::text FROM (SELECT * FROM t WHERE %2$s OFFSET 0) t)',
                           aggregates, condition) INTO same;
            IF NOT same THEN
                RETURN NEXT aggregates || ' WHERE ' || condition;
            END IF;
        END LOOP;
    END LOOP;
END $$;

-- In the memtable, in one run, and in a run under overwrites and deletes.
SELECT count(*), ARRAY(SELECT disagreements()) FROM t;
SELECT wide.compact('t');
SELECT count(*), ARRAY(SELECT disagreements()) FROM t;
UPDATE t SET s = NULL, f8 = 'NaN' WHERE p = 1 AND c % 100 = 0;
DELETE FROM t WHERE p = 2 AND c BETWEEN 1000 AND 1299;
SELECT count(*), ARRAY(SELECT disagreements()) FROM t;

-- With versions that a rollback or a cursor's snapshot leaves in a run.
BEGIN;
DECLARE earlier CURSOR FOR SELECT count(*), sum(i2) FROM t WHERE p = 0;
SAVEPOINT undone;
DELETE FROM t WHERE p = 1;
ROLLBACK TO undone;
UPDATE t SET i2 = 0 WHERE p = 0;
INSERT INTO t (p, c) VALUES (0, 0);
SELECT wide.compact('t');
SELECT count(*), ARRAY(SELECT disagreements()) FROM t;
FETCH earlier;
SELECT count(*), sum(i2) FROM t WHERE p = 0;
ROLLBACK;

-- With rows and cells that have expired.
BEGIN;
SELECT wide.using_ttl('1 day');
INSERT INTO t (p, c, i2) SELECT 1, generate_series(5001, 5500), 1;
UPDATE t SET s = 'brief', i2 = 1 WHERE p = 0;
COMMIT;
SELECT wide.compact('t');
SELECT count(*), count(s), count(i2), ARRAY(SELECT disagreements()) FROM t;
SET wide.clock_offset = '2 days';
SELECT count(*), count(s), count(i2), ARRAY(SELECT disagreements()) FROM t;
RESET wide.clock_offset;

-- Each rescan starts afresh, and errors are the executor's.
SELECT k, (SELECT ROW(count(*), sum(i8), max(s COLLATE "C")) FROM t WHERE p = k AND c < 7) FROM unnest('{1,9,2}'::int[]) k;
UPDATE t SET f4 = 3e38 WHERE p = 1 AND c < 7;
SELECT sum(f4) FROM t WHERE p = 1;

-- Privileges on columns still hold.
CREATE ROLE regress_counter;
GRANT SELECT (p, c) ON t TO regress_counter;
SET ROLE regress_counter;
SELECT count(c) FROM t WHERE p = 2;
SELECT max(s) FROM t WHERE p = 2;
RESET ROLE;
DROP OWNED BY regress_counter;
DROP ROLE regress_counter;
