-- A static column has one value for the partition.
CREATE FOREIGN TABLE t (p int, c int, v text, s text OPTIONS (static 'true')) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t VALUES (1, 1, 'a', 'first'), (2, 1, 'x', 'other');
INSERT INTO t (p, c, v) VALUES (1, 2, 'b') RETURNING *;
SELECT wide.flush('t');
INSERT INTO t VALUES (1, 3, 'c', 'second');
SELECT * FROM t WHERE p = 1 ORDER BY c DESC;
UPDATE t SET s = 'third' WHERE p = 1 AND c = 2;
SELECT * FROM t WHERE p = 1 AND c >= 3;

-- An UPDATE of many rows reads the old value for each.
UPDATE t SET s = s || '!' WHERE p = 1;
SELECT * FROM t ORDER BY p, c;

-- It has a time and an expiry of its own.
SELECT wide.put('t', '{"p": 2, "c": 2, "s": "fleeting"}', '1 hour');
SELECT c, wide.ttl(t) IS NOT NULL AS row_expires, wide.ttl(t, 's') IS NOT NULL AS s_expires FROM t WHERE p = 2;
SELECT wide.put('t', '{"p": 2, "c": 1, "s": "back-dated"}', writetime => '2001-01-01');
SELECT DISTINCT s FROM t WHERE p = 2;
SET wide.clock_offset = '2 hours';
SELECT * FROM t WHERE p = 2;
RESET wide.clock_offset;

-- Runs a statement on partitions 1 and 2, which have two rows, and 3, which has only statics.
-- Then shows which partitions kept their statics.
CREATE TABLE wanted AS SELECT 1 AS p, 1 AS c UNION ALL SELECT 1, 2 UNION ALL SELECT 3, 1;
CREATE FUNCTION after(statement text, OUT deleted int, OUT statics_in int[]) LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE t;
    INSERT INTO t SELECT p, c, 'v', 's' FROM generate_series(1, 3) p, generate_series(1, 2) c;
    DELETE FROM t WHERE p = 3 AND c > 0;
    EXECUTE statement;
    GET DIAGNOSTICS deleted = ROW_COUNT;
    INSERT INTO t (p, c) SELECT generate_series(1, 3), 9;
    statics_in := ARRAY(SELECT p FROM t WHERE p IN (1, 2, 3) AND c = 9 AND s IS NOT NULL ORDER BY p);
END $$;

-- They go with the whole of a partition: when the only conditions are on the partition key.
SET wide.allow_filtering = on;
SELECT statement, (after).* FROM unnest(ARRAY[
    'DELETE FROM t WHERE p = 1',
    'DELETE FROM t WHERE p = 3',
    'DELETE FROM t WHERE p IN (1, 3)',
    'DELETE FROM t WHERE p > 1',
    'DELETE FROM t',
    'DELETE FROM t WHERE p IN (SELECT p FROM wanted)',
    'DELETE FROM t USING wanted WHERE t.p = wanted.p',
    'WITH d AS (DELETE FROM t WHERE p IN (1, 3) RETURNING *) SELECT * FROM d',
    'DELETE FROM t WHERE p = 1 AND false',
    'DELETE FROM t WHERE p = 1 AND c = 1',
    'DELETE FROM t WHERE p = 1 AND c > 0',
    'DELETE FROM t WHERE p IN (1, 3) AND v = ''v''',
    'DELETE FROM t WHERE p IN (1, 3) AND (v IS NULL OR c > 0)',
    'DELETE FROM t USING wanted WHERE t.p = wanted.p AND t.c = wanted.c',
    'DELETE FROM t WHERE p = 1 AND wide.ttl(t) IS NULL'
]) AS statement, after(statement);
RESET wide.allow_filtering;

-- Row triggers hear only of rows, and a row that one of them spares keeps the statics.
CREATE FUNCTION spare() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE '% %', TG_WHEN, OLD;
    RETURN CASE WHEN OLD.p = 2 AND OLD.c = 2 THEN NULL ELSE OLD END;
END $$;
CREATE TRIGGER before BEFORE DELETE ON t FOR EACH ROW WHEN (OLD.p IS DISTINCT FROM 3 OR OLD.c IS NULL)
    EXECUTE FUNCTION spare();
CREATE TRIGGER after AFTER DELETE ON t FOR EACH ROW WHEN (OLD.p IS DISTINCT FROM 3 OR OLD.c IS NULL)
    EXECUTE FUNCTION spare();
SELECT * FROM after('DELETE FROM t WHERE p = 1');
SELECT * FROM after('DELETE FROM t WHERE p = 2');
SELECT * FROM after('DELETE FROM t WHERE p = 3');
DROP FUNCTION spare CASCADE;

-- With no rows, SQL does not show the partition. A rollback brings statics back.
DELETE FROM t WHERE p = 1 AND c > 0;
SELECT count(*) FROM t WHERE p = 1;
BEGIN;
DELETE FROM t WHERE p = 1 RETURNING *;
ROLLBACK;
SELECT wide.compact('t');
INSERT INTO t (p, c) VALUES (1, 1) RETURNING *;
