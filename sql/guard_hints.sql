-- Following a hint leads to a query that runs.
\pset format unaligned
\pset tuples_only on
CREATE FOREIGN TABLE t (ch int, c int, n int) SERVER wide OPTIONS (partition_key 'ch', clustering_key 'c');
INSERT INTO t VALUES (1, 2, 3);
SELECT * FROM t WHERE ch = 1.0;
SELECT * FROM t WHERE ch = 1.0::integer;
SELECT * FROM t WHERE n = 3.0;
SELECT * FROM t WHERE n = 3.0::integer;
SELECT wide.create_view('t_by_n', 't', 'n');
SELECT * FROM t WHERE n = 3.0::integer;
