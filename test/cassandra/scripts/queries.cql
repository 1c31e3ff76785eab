-- A tuple compares values, whatever the directions of its columns.
CREATE TABLE mixed (p int, a int, b int, v int, PRIMARY KEY (p, a, b)) WITH CLUSTERING ORDER BY (a ASC, b DESC);
BEGIN UNLOGGED BATCH
    INSERT INTO mixed (p, a, b, v) VALUES (1, 1, 0, 10);
    INSERT INTO mixed (p, a, b, v) VALUES (1, 1, 1, 11);
    INSERT INTO mixed (p, a, b, v) VALUES (1, 1, 2, 12);
    INSERT INTO mixed (p, a, b, v) VALUES (2, 0, 5, 5);
    INSERT INTO mixed (p, a, b, v) VALUES (2, 2, 0, 20);
    INSERT INTO mixed (p, a, b, v) VALUES (3, 1, 1, 30);
    APPLY BATCH;
SELECT a, b FROM mixed WHERE p = 1 AND (a, b) >= (1, 1);
SELECT a, b FROM mixed WHERE p = 1 AND (a, b) >= (1, 1) ORDER BY a DESC, b ASC;
SELECT p, a, b FROM mixed WHERE p IN (2, 1) AND (a, b) > (0, 5) AND (a) < (2);
SELECT a, b FROM mixed WHERE p = 1 AND (a, b) IN ((1, 0), (1, 2), (1, 0));

-- Order, limits and groups.
SELECT p, v FROM mixed WHERE p IN (3, 2, 1) ORDER BY a LIMIT 3;
SELECT p, v FROM mixed PER PARTITION LIMIT 1 LIMIT 2;
SELECT DISTINCT p, token(p) FROM mixed;
SELECT p, a, count(*), count(1) AS n, min(v), max(v), sum(v), avg(v) FROM mixed GROUP BY p, a;
SELECT count(*), sum(v), avg(v), min(v) FROM mixed WHERE p = 9;
SELECT JSON p, v AS "Value" FROM mixed WHERE token(p) > token(1);
SELECT v FROM mixed ORDER BY a;
SELECT v FROM mixed WHERE p = 1 ORDER BY a, b;
SELECT v FROM mixed WHERE p = 1 ORDER BY v;
SELECT v FROM mixed GROUP BY a;

-- What needs ALLOW FILTERING, and what nothing allows.
SELECT v FROM mixed WHERE v = 11;
SELECT v FROM mixed WHERE v = 11 ALLOW FILTERING;
SELECT v FROM mixed WHERE p = 1 AND a = 1 AND b = 1 AND v = 11;
SELECT v FROM mixed WHERE p = 1 AND b = 1;
SELECT v FROM mixed WHERE p = 1 AND b = 1 ALLOW FILTERING;
SELECT v FROM mixed WHERE p > 1;
SELECT v FROM mixed WHERE p > 1 ALLOW FILTERING;
SELECT v FROM mixed WHERE a = 1;
SELECT v FROM mixed WHERE p = 1 OR p = 2 ALLOW FILTERING;
SELECT v FROM mixed WHERE v != 1 ALLOW FILTERING;
SELECT v FROM mixed WHERE v = null ALLOW FILTERING;
SELECT v FROM mixed JOIN mixed ON p = p;

DELETE FROM mixed WHERE p = 1 AND (a, b) >= (1, 1);
SELECT a, b FROM mixed WHERE p = 1;

-- What reads the clock or draws a uuid is tested by what holds for any value.
CREATE TABLE clock (p int, at timeuuid, id uuid, ts timestamp, day date, tod time, PRIMARY KEY (p, at));
INSERT INTO clock (p, at, id, ts, day, tod) VALUES (1, now(), uuid(), currentTimestamp(), currentDate(), currentTime());
INSERT INTO clock (p, at, id, ts, day, tod)
    VALUES (1, current_timeuuid(), now(), toTimestamp(now()), toDate(now()), current_time());
INSERT INTO clock (p, at, ts, day) VALUES (1, 50554d6e-29bb-11e5-b345-feff819cdc9f, '2015-07-14', '2015-07-14');
SELECT count(*), count(id), count(ts), count(day), count(tod) FROM clock;
SELECT count(*) FROM clock WHERE p = 1 AND at > minTimeuuid(currentTimestamp() - 1h) AND at < now();
SELECT count(*) FROM clock WHERE ts > currentTimestamp() - 1h AND ts < currentTimestamp() + 1s ALLOW FILTERING;
SELECT count(*) FROM clock WHERE day >= currentDate() - 1d AND day <= current_date() ALLOW FILTERING;
SELECT count(*) FROM clock WHERE id = uuid() ALLOW FILTERING;
SELECT at, toDate(at), to_timestamp(at), to_unix_timestamp(day) FROM clock
    WHERE p = 1 AND at >= min_timeuuid('2015-07-13') AND at <= maxTimeuuid('2015-07-15');
INSERT INTO clock (p, at) VALUES (1, now(1));
INSERT INTO clock (p, at, ts) VALUES (1, now(), now());

-- Options that do nothing in PostgreSQL.
CREATE TABLE tuned (id int PRIMARY KEY) WITH gc_grace_seconds = 864000 AND bloom_filter_fp_chance = 0.01
    AND compaction = {'class': 'SizeTieredCompactionStrategy'} AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'};
DROP TABLE tuned;
DESCRIBE TABLE tuned;
