-- A TTL that was forgotten for two years.
CREATE FUNCTION days(ttl interval) RETURNS numeric RETURN round(extract(epoch FROM ttl) / 86400);
CREATE FOREIGN TABLE mail (pk text, sk text COLLATE "C", attrs jsonb OPTIONS (attributes 'true'))
    SERVER wide OPTIONS (partition_key 'pk', clustering_key 'sk');
CREATE VIEW ttls AS SELECT sk, days(wide.ttl(m)) AS days_left FROM mail m WHERE pk = 'ada';

SELECT count(wide.put('mail', jsonb_build_object('pk', 'ada', 'sk', sk, 'code', 550),
                      writetime => now() - age * interval '24 hours'))
FROM (VALUES ('profile', 730), ('bounce#700', 700), ('bounce#031', 31), ('bounce#020', 20))
     AS v (sk, age);
SELECT wide.flush('mail');
SELECT wide.put('mail', '{"pk": "ada", "sk": "bounce#000"}'),
       wide.put('mail', '{"pk": "ada", "sk": "bounce#dated"}', ttl => '5 days');
CREATE TABLE written AS SELECT sk, wide.writetime(m) AS at FROM mail m;

-- A dry run counts. The real one removes the old rows and dates the rest.
SELECT wide.apply_ttl('mail', '30 days', $$sk LIKE 'bounce#%'$$, dry_run => true);
TABLE ttls;
SELECT wide.apply_ttl('mail', '30 days', $$sk LIKE 'bounce#%' -- a comment$$);
TABLE ttls;
SELECT wide.apply_ttl('mail', '30 days', $$sk LIKE 'bounce#%'$$) AS again;

-- From 30 days to 90. What has expired does not return.
SELECT wide.apply_ttl('mail', '90 days', $$sk LIKE 'bounce#%'$$, overwrite => true);
SELECT wide.compact('mail');
TABLE ttls;
SELECT bool_and(wide.writetime(m) = (SELECT at FROM written w WHERE w.sk = m.sk)) AS same_times FROM mail m;
SET wide.clock_offset = '80 days';
TABLE ttls;
RESET wide.clock_offset;

-- Zero takes an expiry away, and a rollback undoes it all.
BEGIN;
SELECT wide.apply_ttl('mail', '0') AS without_overwrite, wide.apply_ttl('mail', '0', overwrite => true);
TABLE ttls;
ROLLBACK;
TABLE ttls;

-- From a time among the attributes. A row that has none is left alone.
TRUNCATE mail;
SELECT count(wide.put('mail', jsonb_build_object('pk', 'ada', 'sk', sk, 'at', at)))
FROM (VALUES ('iso', to_jsonb(now() - interval '240 hours')), ('long ago', '"2001-01-01"'),
             ('epoch', to_jsonb(extract(epoch FROM now()) - 20 * 86400)), ('none', NULL),
             ('far off', '9000000000000')) AS v (sk, at);
SELECT wide.apply_ttl('mail', '30 days', $$sk <> 'far off'$$, since => $$wide.instant(attrs->'at')$$);
SELECT wide.apply_ttl('mail', '200000 years', since => $$attrs->'at'$$) AS beyond_the_calendar;
TABLE ttls;
SELECT wide.apply_ttl('mail', '40 days', $$pk = 'ada' AND sk < 'f'$$, $$attrs->>'at'$$, true);
SELECT days_left FROM ttls WHERE sk = 'epoch';

-- A cell that has expired in a living row stays so, and one that expires sooner keeps its time.
CREATE FOREIGN TABLE t (p int, c int, v int, w int, s int OPTIONS (static 'true')) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t VALUES (1, 1, 1, 1, 1);
SELECT wide.batch('{"UPDATE t SET v = 2 WHERE p = 1"}', '1 microsecond'),
       wide.batch('{"UPDATE t SET w = 2 WHERE p = 1"}', '2 days');
SELECT wide.apply_ttl('t', '10 days');
SELECT v, days(wide.ttl(t)) AS of_row, days(wide.ttl(t, 'w')) AS of_w, wide.ttl(t, 's') AS of_s FROM t;
SELECT wide.apply_ttl('t', '20 days', overwrite => true);
SELECT v, days(wide.ttl(t)) AS of_row, days(wide.ttl(t, 'w')) AS of_w, wide.ttl(t, 's') AS of_s FROM t;

-- More rows than one fetch, written by the same transaction.
BEGIN;
INSERT INTO t SELECT i % 7 + 2, i, i FROM generate_series(1, 5000) AS i;
SELECT wide.apply_ttl('t', '1 day', 'v % 5 <> 0');
COMMIT;
SET wide.clock_offset = '2 days';
SELECT count(*) FROM t;
SELECT wide.apply_ttl('t', '1 day', dry_run => true);
RESET wide.clock_offset;

-- Views follow, and wide.tables tells that rows expire though no option says so.
CREATE FOREIGN TABLE events (id int, kind text) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO events VALUES (1, 'bounce'), (2, 'user');
SELECT wide.create_view('events_by_kind', 'events', 'kind');
SELECT expires FROM wide.tables WHERE name = 'events'::regclass;
SELECT wide.apply_ttl('events', '30 days', $$kind = 'bounce'$$);
SELECT expires FROM wide.tables WHERE name = 'events'::regclass;
SELECT kind, days(wide.ttl(e)) FROM events_by_kind e ORDER BY kind;
SELECT * FROM wide.verify('events_by_kind');
SELECT wide.apply_ttl('events_by_kind', '1 day');

-- Bad input.
\set VERBOSITY terse
SELECT wide.apply_ttl('t', '-1 day');
SELECT wide.apply_ttl('t', NULL);
SELECT wide.apply_ttl('t', '1 day', 'true) OR (true');
SELECT wide.apply_ttl('t', '1 day', 'true; DROP FOREIGN TABLE t');
SELECT wide.apply_ttl('t', '1 day', ' ');
SELECT wide.apply_ttl('t', '1 day', 'WHERE v = 1');
SELECT wide.apply_ttl('t', '1 day', since => 'now(), now()');
\set VERBOSITY sqlstate
SELECT wide.apply_ttl('t', '1 day', 'missing = 1');
SELECT wide.apply_ttl('t', '1 day', 'v');
SELECT wide.apply_ttl('t', '1 day', since => $$'soon'$$);
SELECT wide.apply_ttl('written', '1 day');
BEGIN READ ONLY;
SELECT wide.apply_ttl('t', '1 day');
ROLLBACK;

-- A dry run needs SELECT, and the real one UPDATE too.
CREATE ROLE regress_apply_ttl;
SET ROLE regress_apply_ttl;
SELECT wide.apply_ttl('t', '1 day', dry_run => true);
RESET ROLE;
GRANT SELECT ON t TO regress_apply_ttl;
SET ROLE regress_apply_ttl;
SELECT wide.apply_ttl('t', '1 day', dry_run => true);
SELECT wide.apply_ttl('t', '1 day');
RESET ROLE;
GRANT UPDATE ON t TO regress_apply_ttl;
SET ROLE regress_apply_ttl;
SELECT wide.apply_ttl('t', '1 day');
RESET ROLE;
DROP OWNED BY regress_apply_ttl;
DROP ROLE regress_apply_ttl;
