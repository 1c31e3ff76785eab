CREATE FOREIGN TABLE t (p int, c int, v int)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t SELECT 1, c, 0 FROM generate_series(1, 3) c;

-- A rollback undoes writes, even those that have reached a run.
BEGIN;
UPDATE t SET v = 1 WHERE p = 1 AND c = 1;
DELETE FROM t WHERE p = 1 AND c = 2;
INSERT INTO t VALUES (1, 4, 1);
SELECT wide.compact('t');
SELECT * FROM t WHERE p = 1;
ROLLBACK;
SELECT * FROM t WHERE p = 1;

BEGIN;
UPDATE t SET v = 1 WHERE p = 1;
SAVEPOINT kept;
UPDATE t SET v = 2 WHERE p = 1 AND c = 2;
RELEASE kept;
SAVEPOINT undone;
DELETE FROM t WHERE p = 1;
SELECT wide.flush('t');
ROLLBACK TO undone;
COMMIT;
SELECT * FROM t WHERE p = 1;

-- A cursor keeps its snapshot across savepoints, writes and compactions.
BEGIN;
DECLARE rows CURSOR FOR SELECT * FROM t WHERE p = 1;
FETCH rows;
SAVEPOINT s;
UPDATE t SET v = 9 WHERE p = 1;
SELECT wide.compact('t');
FETCH rows;
ROLLBACK TO s;
DELETE FROM t WHERE p = 1 AND c = 3;
SELECT wide.compact('t');
FETCH ALL rows;
COMMIT;

BEGIN;
INSERT INTO t VALUES (2, 1, 1);
PREPARE TRANSACTION 'wide_commit';
BEGIN;
INSERT INTO t VALUES (2, 2, 2);
PREPARE TRANSACTION 'wide_rollback';
SELECT wide.compact('t');
SELECT * FROM t WHERE p = 2;
COMMIT PREPARED 'wide_commit';
ROLLBACK PREPARED 'wide_rollback';
SELECT * FROM t WHERE p = 2;

BEGIN READ ONLY;
INSERT INTO t VALUES (3, 1, 1);
ROLLBACK;
SELECT * FROM wide.verify('t');
