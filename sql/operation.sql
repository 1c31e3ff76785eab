-- wide.flush, compact, runs, size and verify, and the view wide.tables.
-- A worker that had the store open would keep a compaction from cutting the file.
SET wide.max_workers = 0;
CREATE FOREIGN TABLE t (p int, c int, v text) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c DESC');
CREATE VIEW state AS
    SELECT runs, estimated_rows, tombstones, compaction_behind, bytes = wide.size(name) AS same_size
    FROM wide.tables WHERE name = 't'::regclass;
CREATE VIEW layers AS SELECT kind, records, tombstones FROM wide.runs('t') WHERE records > 0;

-- A new table takes no space, and there is nothing to do to it.
SELECT name, partition_key, clustering_key, store, bytes, runs, estimated_rows, tombstones, compaction_behind,
       expires, default_ttl, ttl_column, first_expiry FROM wide.tables \gx
SELECT wide.flush('t'), wide.compact('t');
SELECT * FROM wide.verify('t');

-- Rows go to the log, and each flush makes a run.
INSERT INTO t SELECT i % 10, i, 'v' || i FROM generate_series(1, 100) i;
TABLE layers;
TABLE state;
SELECT wide.flush('t');
DELETE FROM t WHERE p = 3;
SELECT wide.flush('t');
TABLE layers;
SELECT runs, tombstones FROM state;

-- Compaction leaves one run, of only the live rows.
SELECT wide.compact('t');
TABLE layers;
TABLE state;
SELECT partitions, frozen, min_token = (SELECT min(wide.token(p)) FROM t) AS min_token,
       max_token = (SELECT max(wide.token(p)) FROM t) AS max_token
FROM wide.runs('t') WHERE kind = 'run';
SELECT count(*), sum(c) FROM t;
SELECT * FROM wide.verify('t');
SELECT wide.size('t') = pg_relation_size('t_store') AS size_is_the_stores;

-- It gives space back.
INSERT INTO t SELECT 20, i, md5(i::text) FROM generate_series(1, 10000) i;
SELECT wide.flush('t');
SELECT wide.size('t') AS loaded \gset
DELETE FROM t WHERE p = 20;
SELECT wide.compact('t');
SELECT wide.size('t') < :loaded / 2 AS shrunk;
TRUNCATE t;
SELECT runs, estimated_rows FROM state;

-- Whether and how each table expires rows.
CREATE FOREIGN TABLE by_default (p int) SERVER wide OPTIONS (partition_key 'p', default_ttl '3600');
CREATE FOREIGN TABLE by_column (p int, until timestamptz) SERVER wide
    OPTIONS (partition_key 'p', ttl_column 'until');
CREATE FOREIGN TABLE never (p int) SERVER wide OPTIONS (partition_key 'p', default_ttl '0');
INSERT INTO by_column VALUES (1, '2200-01-01 UTC'), (2, '2100-01-01 UTC');
SELECT wide.flush('by_column');
SELECT name, expires, default_ttl, ttl_column, first_expiry AT TIME ZONE 'UTC' AS first_expiry
FROM wide.tables ORDER BY name::text;

-- Only wide tables have these.
CREATE TABLE ordinary (a int);
SELECT wide.flush('ordinary');
SELECT wide.compact('t_store');
SELECT wide.size('state');
SELECT * FROM wide.runs('ordinary');
SELECT * FROM wide.verify('ordinary');
SELECT wide.size(NULL) IS NULL AS strict;

-- Reading needs SELECT, and maintenance needs ownership.
CREATE ROLE regress_operator;
GRANT SELECT ON t TO regress_operator;
GRANT INSERT ON by_default TO regress_operator;
SET ROLE regress_operator;
SELECT name FROM wide.tables;
SELECT count(*) FROM wide._table_state('by_column');
SELECT wide.size('t') >= 0 AS allowed;
SELECT wide.size('by_default');
SELECT * FROM wide.runs('by_default');
SELECT * FROM wide.verify('by_default');
SELECT wide.flush('t');
SELECT wide.compact('t');
RESET ROLE;
DROP OWNED BY regress_operator;
DROP ROLE regress_operator;

BEGIN READ ONLY;
SELECT wide.compact('t');
ROLLBACK;
