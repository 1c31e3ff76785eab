-- A claim, an increment or a conditional write that reports success is stored.
\pset format unaligned
\pset tuples_only on
SET TimeZone = 'UTC';
CREATE FOREIGN TABLE t (k int, c int, n bigint, note text) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO t SELECT k, 1, 0 FROM generate_series(1, 6) k;
SELECT wide.batch(ARRAY['DELETE FROM t WHERE c = 1 AND k IN (1, 2, 3, 4, 5)'], writetime => '2999-01-01');

INSERT INTO t VALUES (1, 1, 10) ON CONFLICT DO NOTHING RETURNING n;
INSERT INTO t VALUES (1, 1, 20) ON CONFLICT DO NOTHING RETURNING n;
SELECT wide.increment('t', '{"k": 2, "c": 1}', 'n'), wide.increment('t', '{"k": 2, "c": 1}', 'n');
SELECT wide.cql('INSERT INTO t (k, c, n) VALUES (3, 1, 30) IF NOT EXISTS');
SELECT wide.put('t', '{"k": 4, "c": 1, "n": 40}', if_not_exists => true);

-- A claim that names its own time, and loses, says that it failed.
SELECT wide.put('t', '{"k": 5, "c": 1, "n": 50}', if_not_exists => true, writetime => '2001-01-01');

-- What was claimed takes ordinary writes again, but none dated before the delete.
UPDATE t SET n = n + 1, note = 'later' WHERE k = 1;
SELECT wide.put('t', '{"k": 4, "c": 1, "note": "stale"}', writetime => '2500-01-01');
SELECT *, wide.writetime(t, 'n') FROM t WHERE k IN (1, 2, 3, 4, 5) ORDER BY k;

-- The same holds over a live value from the future.
SELECT wide.put('t', '{"k": 6, "c": 1, "n": 60, "note": "ahead"}', writetime => '2999-01-01');
SELECT wide.increment('t', '{"k": 6, "c": 1}', 'n');
SELECT wide.cql($$UPDATE t SET note = 'swapped' WHERE k = 6 AND c = 1 IF note = 'ahead'$$);
SELECT * FROM t WHERE k = 6;
SELECT wide.cql('DELETE FROM t WHERE k = 6 AND c = 1 IF EXISTS');
SELECT count(*) FROM t WHERE k = 6;

-- Any other write that the clock timed warns once when it loses, and the hint works.
SELECT wide.batch(ARRAY['INSERT INTO t SELECT 7, c, 70 FROM generate_series(1, 3) c'], writetime => '2999-01-01');
UPDATE t SET n = 71 WHERE k = 7;
UPDATE t SET note = 'no rival' WHERE k = 7;
INSERT INTO t VALUES (5, 1, 51, 'buried');
SELECT wide.batch(ARRAY['UPDATE t SET n = 72 WHERE k = 7'], writetime => '2999-01-01 00:00:00+00');
SELECT * FROM t WHERE k IN (5, 7) ORDER BY c;
