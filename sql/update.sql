-- UPDATE and DELETE.
CREATE FOREIGN TABLE t (p int, c int, v int, w text)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t SELECT p, c, 10 * p + c, 'w' FROM generate_series(1, 3) p, generate_series(1, 3) c;
\set QUIET off

UPDATE t SET v = v + 100 WHERE p = 1 AND c >= 2 RETURNING *;
UPDATE t SET v = 0 WHERE p = 9;

-- Compare and set.
UPDATE t SET v = 12 WHERE p = 1 AND c = 1 AND v = 11;
UPDATE t SET v = 13 WHERE p = 1 AND c = 1 AND v = 11;

-- A row outlives its values.
UPDATE t SET v = NULL, w = NULL WHERE p = 1 AND c = 1;
SELECT * FROM t WHERE p = 1;

-- A row that a join finds twice is changed once.
UPDATE t SET v = v + 1 FROM (VALUES (2), (2)) AS twice (p) WHERE t.p = twice.p AND c = 1;
DELETE FROM t USING (VALUES (2), (2)) AS twice (p) WHERE t.p = twice.p AND c = 2 RETURNING t.*;
SELECT * FROM t WHERE p = 2;

-- Updating a key moves the row, and rows may take each other's places.
UPDATE t SET c = c + 1 WHERE p = 3;
UPDATE t SET c = 6 - c WHERE p = 3;
UPDATE t SET p = 4 WHERE p = 3 AND c = 3 RETURNING *;
SELECT * FROM t WHERE p IN (3, 4) ORDER BY p, c;

-- But not that of a row that stays, nor one place for two.
UPDATE t SET c = 4 WHERE p = 3 AND c = 2;
\echo :LAST_ERROR_SQLSTATE
UPDATE t SET c = 9 WHERE p = 3;
UPDATE t SET c = NULL WHERE p = 3;
SELECT * FROM t WHERE p = 3;

-- Of two changes by one statement, one takes effect.
WITH first AS (UPDATE t SET v = 1 WHERE p = 4 RETURNING v)
UPDATE t SET v = 2 WHERE p = 4 AND EXISTS (SELECT FROM first) RETURNING v;
SELECT v FROM t WHERE p = 4;

DELETE FROM t;
SELECT count(*) FROM t;
