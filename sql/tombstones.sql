-- A queue: the reads that pass deleted rows, and the warning about them.
\set ECHO none
\i sql/include/explain.sql
\set ECHO all
CREATE FOREIGN TABLE queue (p int, c int) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO queue SELECT 1, generate_series(1, 200000);

-- Workers could purge the tombstones before they are counted.
SET wide.max_workers = 0;
BEGIN;
DELETE FROM queue WHERE p = 1 AND c < 200000;
SELECT c FROM queue WHERE p = 1 ORDER BY c LIMIT 1;
SELECT c FROM queue WHERE p = 1 AND c > 199990 ORDER BY c LIMIT 1;
SELECT c FROM queue WHERE p = 1 ORDER BY c DESC LIMIT 1;

SET wide.tombstone_warn_threshold = -1;
SELECT rows, tombstones FROM work_of('SELECT c FROM queue WHERE p = 1 ORDER BY c LIMIT 1');

-- The warning is for more than the threshold, over all of a scan's loops.
\set VERBOSITY terse
SET wide.tombstone_warn_threshold = 9;
SELECT count(*) FROM queue WHERE p = 1 AND c > 199990;
SELECT count(*) FROM queue WHERE p = 1 AND c > 199989;
SELECT count(*) FROM generate_series(1, 10) i, LATERAL (SELECT FROM queue WHERE p = 1 AND c = i OFFSET 0) l;
COMMIT;

SELECT wide.compact('queue');
SELECT rows, tombstones FROM work_of('SELECT c FROM queue WHERE p = 1 ORDER BY c LIMIT 1');

-- Expired rows count too.
CREATE FOREIGN TABLE brief (p int, c int)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c', default_ttl '1 day');
INSERT INTO brief SELECT 1, generate_series(1, 10);
SET wide.clock_offset = '2 days';
SELECT c FROM brief WHERE p = 1;
