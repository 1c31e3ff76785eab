-- Large statements sort their rows and write runs, in memory that a setting bounds.
SET wide.log_size = '64kB';
SET wide.batch_memory = '128kB';
SET wide.max_workers = 0;
CREATE FOREIGN TABLE t (p int, c int, v int, w text)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c DESC');

-- Every key comes twice, and the later row wins across spills.
INSERT INTO t SELECT i % 100, i / 100 % 100, i, 'w' FROM generate_series(0, 19999) i;
SELECT count(*), min(v), max(v), count(w) FROM t;
SELECT DISTINCT kind FROM wide.runs('t');

-- Its runs leave no gaps in the file.
CREATE FOREIGN TABLE dense (p int, v text) SERVER wide OPTIONS (partition_key 'p');
INSERT INTO dense SELECT i, md5(i::text) FROM generate_series(1, 10000) i;
SELECT count(*) > 2 AS several, wide.size('dense') / 8192 - 1 - sum(ceil(bytes / 8152.0)) AS gaps
FROM wide.runs('dense');

-- Rows that leave a column out are merged where they meet others.
INSERT INTO t (p, c, v) SELECT i % 100, 95 + i / 100, -1 FROM generate_series(0, 999) i;
SELECT count(*), count(*) FILTER (WHERE v = -1), count(w) FROM t;
INSERT INTO t (p, c, v) SELECT i % 100, 200 + i / 100, -2 FROM generate_series(0, 999) i;
SELECT count(*), count(*) FILTER (WHERE v = -2), count(w) FROM t;

-- A load is newer than what the log held, and older than what comes after.
BEGIN;
INSERT INTO t VALUES (0, 0, 1, 'before'), (0, 1, 1, 'before');
INSERT INTO t SELECT i % 100, i / 100, 2, 'load' FROM generate_series(0, 1999) i;
INSERT INTO t VALUES (0, 1, 3, 'after');
COMMIT;
SELECT * FROM t WHERE p = 0 AND c <= 1;

-- A load that fails or is rolled back leaves no row.
INSERT INTO t SELECT 500, i, 1 / (5000 - i), 'failed' FROM generate_series(1, 5000) i;
BEGIN;
INSERT INTO t SELECT 500, i, i, 'undone' FROM generate_series(1, 5000) i;
SELECT count(*) FROM t WHERE p = 500;
ROLLBACK;
COPY t FROM stdin;
500	1	1	fine
500	two	2	not a number
\.
SELECT count(*) FROM t WHERE p = 500;

COPY t FROM stdin (FORMAT csv, HEADER);
p,c,v,w
600,1,1,"a, b"
600,2,,
\.
SELECT * FROM t WHERE p = 600;
SELECT wide.compact('t');
SELECT count(*) FROM t;
SELECT * FROM wide.verify('t');

-- One COPY or INSERT may feed many tables.
CREATE TABLE parent (p int, c int, v int) PARTITION BY HASH (p);
SELECT format($$CREATE FOREIGN TABLE part_%s PARTITION OF parent FOR VALUES WITH (MODULUS 4, REMAINDER %1$s)
              SERVER wide OPTIONS (partition_key 'p', clustering_key 'c')$$, i) AS statement
FROM generate_series(0, 3) i \gexec
INSERT INTO parent SELECT i % 100, i, 1 FROM generate_series(1, 20000) i;
SELECT count(*), sum(v) FROM parent;
