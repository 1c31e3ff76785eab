-- Timestamps and dates: zones, and those beyond PostgreSQL's range.
\pset format unaligned
\pset tuples_only on
SET timezone = 'Europe/Berlin';
CREATE FUNCTION try(script text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT string_agg(r::text, ' ') FROM wide.cql(script) r);
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;
SELECT wide.cql($$
    CREATE TABLE t (k int, at timestamp, d date, v timestamp, m map<int, timestamp>, PRIMARY KEY (k, at));
    CREATE INDEX ON t (d);
    INSERT INTO t (k, at, d) VALUES (1, 0, '1970-01-01');
$$);

\set VERBOSITY terse
SELECT text, try(format('SELECT (timestamp) %L AS t FROM t', text)) FROM unnest(ARRAY[
    '2022-5-6 07:08', '2022-10-30 02:30', '2022-03-27 02:30', '2022-07-06 12:00:00 PST', '2022-01-06 12:00 pdt',
    '2022-07-06 12:00 GMT+02:00', '2022-07-06 UTC-01:30', '2022-07-06 12:00 Pacific Standard Time',
    '2022-07-06 12:00 Asia/Tokyo', '2022-07-06 12:00 BST', '2022-07-06 12:00 UTC+1', '2022-07-06 12:00 Nowhere',
    '2022-02-30 12:00', '2022-5-6']) text;
\set VERBOSITY default

-- Any is a bound. The very ends are SQL's infinities, and can be stored.
SELECT wide.cql('INSERT INTO t (k, at, d, m) VALUES (1, 9223372036854775807, 4294967295, {1: -9223372036854775808})');
SELECT at, d, m FROM t WHERE k = 1;
SELECT condition, try('SELECT count(*) FROM t WHERE ' || condition) FROM unnest(ARRAY[
    'k = 1 AND at >= -9223372036854775808 AND at <= 9223372036854775807', 'k = 1 AND at < 9223372036854775807',
    'k = 1 AND at > -9000000000000000000 AND at <= 9000000000000000000', 'k = 1 AND at > 9000000000000000000',
    'k = 1 AND at IN (9000000000000000000, 0)', 'k = 1 AND at < ''+99999999-01-01''', 'k = 1 AND at > ''-9999-01-01 00:00Z''',
    'd > 1 AND d < 4294967294 ALLOW FILTERING', 'd < ''+5881000-01-01'' ALLOW FILTERING', 'd = 4294967296']) condition;
SELECT try(script) FROM unnest(ARRAY[
    'INSERT INTO t (k, at) VALUES (1, 9000000000000000000)', 'UPDATE t SET d = 1 WHERE k = 1 AND at = 0',
    'UPDATE t SET m[1] = 9000000000000000000 WHERE k = 1 AND at = 0', 'SELECT (timestamp) 9000000000000000000 FROM t',
    'SELECT m, toUnixTimestamp(at) AS ms FROM t WHERE k = 1 AND at > 0',
    'UPDATE t SET v = 1 WHERE k = 1 AND at = 0 IF d < 4294967294',
    'SELECT maxTimeuuid(9000000000000000000) AS a, maxTimeuuid(-9000000000000000000) AS b FROM t LIMIT 1',
    'DELETE FROM t WHERE k = 1 AND at < 9000000000000000000; SELECT at FROM t']) script;
