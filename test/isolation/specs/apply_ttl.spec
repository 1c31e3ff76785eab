# wide.apply_ttl beside writers: it holds only the rows that it changes, and judges
# again a row that it had to wait for.

setup
{
    CREATE FOREIGN TABLE t (p int, c int, kind text, v int) SERVER wide
        OPTIONS (partition_key 'p', clustering_key 'c');
    INSERT INTO t VALUES (1, 1, 'bounce', 0), (1, 2, 'bounce', 0), (1, 3, 'user', 0);
}

teardown { DROP FOREIGN TABLE t; }

session applier
step begin { BEGIN; }
step repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t; }
step apply { SELECT wide.apply_ttl('t', '1 day', $$kind = 'bounce'$$); }
step commit { COMMIT; }
step show { SELECT c, kind, v, wide.ttl(t) IS NOT NULL AS expires FROM t; }

session writer
setup { BEGIN; }
step add { INSERT INTO t VALUES (1, 4, 'bounce', 0); UPDATE t SET v = 1 WHERE p = 1 AND c = 3; }
step change { UPDATE t SET v = 1 WHERE p = 1 AND c = 1; }
step unmatch { UPDATE t SET kind = 'user' WHERE p = 1 AND c = 1; }
step move { UPDATE t SET c = 9 WHERE p = 1 AND c = 1; }
step remove { DELETE FROM t WHERE p = 1 AND c = 1; }
step done { COMMIT; }

permutation begin apply add done commit show
permutation begin apply change commit done show
permutation change apply done show
permutation unmatch apply done show
permutation move apply done show
permutation remove apply done show
permutation repeatable change done apply commit show
