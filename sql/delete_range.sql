-- A CQL delete of a range or a partition is one record, which also hides back-dated writes.
CREATE FUNCTION cql(text) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM wide.cql($1)';
CREATE FOREIGN TABLE t (k int, c int, v int, w int, s int OPTIONS (static 'true')) SERVER wide
    OPTIONS (partition_key 'k', clustering_key 'c', allow_filtering 'true');
CREATE FUNCTION shown(k int) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(concat(c, ':', v, '/' || w), ' ' ORDER BY c) FROM t WHERE k = $1 AND c IS NOT NULL $$;
CREATE FUNCTION records() RETURNS numeric LANGUAGE sql AS $$SELECT sum(records) FROM wide.runs('t')$$;

INSERT INTO t (k, c, v) SELECT k, c, c FROM generate_series(1, 3) k, generate_series(1, 20000) c;
SELECT wide.compact('t');
SELECT cql('DELETE FROM t WHERE k = 2 AND c > 3 AND c <= 19998');
SELECT records() - 60000 AS added, shown(2);
SELECT count(*), sum(v) FROM t;
SELECT array(SELECT c FROM t WHERE k = 2 ORDER BY c DESC) AS backward,
    EXISTS (SELECT FROM t WHERE k = 2 AND c = 4) AS by_key;

-- Rows can come back, and the answers are the same in the log, in a run, and once purged.
INSERT INTO t (k, c, w) VALUES (2, 100, 7);
SELECT shown(2), (SELECT count(*) FROM t);
SELECT wide.flush('t');
SELECT shown(2), (SELECT count(*) FROM t), (SELECT count(*) FROM t_store) AS dumped;
VACUUM t_store;
SELECT shown(2), records(), (SELECT count(*) FROM wide.verify('t')) AS faults;

-- It is undone with its subtransaction, and a cursor from before it does not see it.
BEGIN;
DECLARE earlier CURSOR FOR SELECT count(*) FROM t WHERE k = 3;
SAVEPOINT a;
SELECT cql('DELETE FROM t WHERE k = 3');
SELECT wide.flush('t');
SELECT count(*) FROM t WHERE k = 3;
ROLLBACK TO a;
SELECT count(*) FROM t WHERE k = 3;
SELECT cql('DELETE FROM t WHERE k = 3');
FETCH earlier;
COMMIT;
SELECT count(*) FROM t WHERE k = 3;

-- Cells dated after the delete stay.  Writes dated before it are hidden, even of new keys.
TRUNCATE t;
SELECT cql($$
    INSERT INTO t (k, c, v, w) VALUES (1, 1, 1, 1) USING TIMESTAMP 10;
    INSERT INTO t (k, c, v, w) VALUES (1, 2, 2, 2) USING TIMESTAMP 10;
    UPDATE t USING TIMESTAMP 30 SET w = 22 WHERE k = 1 AND c = 2;
    DELETE FROM t USING TIMESTAMP 40 WHERE k = 1 AND c = 3;
    DELETE FROM t USING TIMESTAMP 60 WHERE k = 1 AND c >= 7 AND c <= 8;
    DELETE FROM t USING TIMESTAMP 20 WHERE k = 1 AND c < 9 $$);
SELECT shown(1);
CREATE FUNCTION write_all(at int) RETURNS text LANGUAGE sql AS $$
    SELECT cql(format('INSERT INTO t (k, c, v, w) VALUES (1, %s, %s, %2$s) USING TIMESTAMP %2$s', c, at))
        FROM unnest('{1, 2, 3, 5, 7, 9}'::int[]) c;
    SELECT shown(1) $$;
SELECT write_all(15);
SELECT wide.flush('t');
SELECT write_all(25);
SELECT write_all(50);
SELECT write_all(70);

-- The same for a load, and for a whole partition with its statics.
SELECT cql($$
    UPDATE t USING TIMESTAMP 10 SET s = 1 WHERE k = 5;
    DELETE FROM t USING TIMESTAMP 1000000000000000 WHERE k = 5;
    UPDATE t USING TIMESTAMP 20 SET s = 2 WHERE k = 5 $$);
SET wide.log_size = '256kB';
SELECT wide.batch(ARRAY['INSERT INTO t (k, c, v, w) SELECT k, c, c, c FROM generate_series(5, 6) k, generate_series(1, 2000) c'],
    writetime => '2000-01-01');
RESET wide.log_size;
SELECT k, count(*) FROM t WHERE k IN (5, 6) GROUP BY k;
SELECT * FROM wide.cql('SELECT s FROM t WHERE k = 5');

-- A dated write of a whole row still loses to a later one that the clock timed.
INSERT INTO t (k, c, v, w) VALUES (7, 1, 1, 1);
SELECT cql('UPDATE t USING TIMESTAMP 5 SET w = 5 WHERE k = 7 AND c = 1');
SELECT wide.flush('t');
SELECT cql('INSERT INTO t (k, c, v, w) VALUES (7, 1, 2, 2) USING TIMESTAMP 1500000000000000');
SELECT shown(7);

-- Views follow, and AFTER triggers get each row.  A BEFORE trigger may spare one.
TRUNCATE t;
SELECT wide.create_view('t_by_v', 't', 'v', 'k, c');
INSERT INTO t (k, c, v, s) SELECT 1, c, c % 2, 9 FROM generate_series(1, 8) c;
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE '% %', TG_WHEN, OLD;
    RETURN CASE WHEN OLD.c <> 4 THEN OLD END;
END $$;
CREATE TRIGGER told AFTER DELETE ON t FOR EACH ROW EXECUTE FUNCTION tell();
SELECT cql('DELETE FROM t WHERE k = 1 AND c < 3');
DROP TRIGGER told ON t;
CREATE TRIGGER asked BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION tell();
SELECT cql('DELETE FROM t WHERE k = 1 AND c < 6');
DROP TRIGGER asked ON t;
SELECT shown(1), array(SELECT c FROM t_by_v WHERE v IN (0, 1) ORDER BY c) AS in_view;
SELECT cql('DELETE FROM t WHERE k = 1');
SELECT shown(1), (SELECT count(*) FROM t_by_v_store) AS in_view;

-- A row that is read on the way has the default of a column that was added after it.
INSERT INTO t (k, c, v) VALUES (1, 1, 1);
ALTER FOREIGN TABLE t ADD added int DEFAULT 42;
CREATE TRIGGER told AFTER DELETE ON t FOR EACH ROW EXECUTE FUNCTION tell();
SELECT cql('DELETE FROM t WHERE k = 1');

-- A bound or a partition may be longer than any key.
CREATE FOREIGN TABLE texts (k text, c text, s int OPTIONS (static 'true')) SERVER wide
    OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO texts (k, c) SELECT 'k', repeat(c, 8000) FROM unnest('{a, b, c, d, e}'::text[]) c;
SELECT cql(format($$DELETE FROM texts WHERE k = 'k' AND c > %L AND c < %L$$,
    repeat('b', 40000), repeat('d', 70000)));
SELECT sum(cql(format('DELETE FROM texts WHERE k = %L', repeat('k', length))))
    FROM generate_series(32750, 32770) length;
SELECT array(SELECT left(c, 1) FROM texts WHERE k = 'k' ORDER BY c) AS in_log;
SELECT wide.flush('texts');
SELECT array(SELECT left(c, 1) FROM texts WHERE k = 'k' ORDER BY c) AS in_runs,
    (SELECT count(*) FROM wide.verify('texts')) AS faults;
