# A range's tombstone holds every key in it, used or not.  A long DELETE in SQL
# holds only the rows that it saw, and judges again those that change under it.

setup
{
    CREATE FOREIGN TABLE t (k int, c int, v int) SERVER wide
        OPTIONS (partition_key 'k', clustering_key 'c');
    INSERT INTO t SELECT 1, c, 0 FROM generate_series(10, 50, 10) c;
    INSERT INTO t SELECT 2, c, 0 FROM generate_series(1, 3000) c;
}

teardown { DROP FOREIGN TABLE t; }

session deleter
step begin { BEGIN; }
step snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t WHERE k = 1; }
step serial { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT count(*) FROM t WHERE k = 3; }
step cut { SELECT count(*) FROM wide.cql('DELETE FROM t WHERE k = 1 AND c >= 20 AND c <= 40'); }
step sweep { DELETE FROM t WHERE k = 2 AND v = 0; }
step commit { COMMIT; }
step rollback { ROLLBACK; }

session other
step open { BEGIN; }
step open_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t WHERE k = 1; }
step open_serial { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT v FROM t WHERE k = 1 AND c = 30; }
step insert { INSERT INTO t VALUES (1, 25, 1); }
step beside { INSERT INTO t VALUES (1, 45, 1); }
step elsewhere { INSERT INTO t VALUES (3, 1, 1); }
step update { UPDATE t SET v = 1 WHERE k = 1 AND c = 30 RETURNING c; }
step share { SELECT c FROM t WHERE k = 1 AND c = 30 FOR SHARE; }
step skip { SELECT c FROM t WHERE k = 1 FOR UPDATE SKIP LOCKED; }
step overlap { SELECT count(*) FROM wide.cql('DELETE FROM t WHERE k = 1 AND c > 35'); }
step spare { UPDATE t SET v = 1 WHERE k = 2 AND c = 2900; }
step append { INSERT INTO t VALUES (2, 5000, 0); }
step look { SELECT array(SELECT c FROM t WHERE k = 1) AS rows; }
step close { COMMIT; }

session watcher
step compact { SELECT wide.compact('t'); }
step show { SELECT array(SELECT c FROM t WHERE k = 1) AS one, array(SELECT c FROM t WHERE k = 2) AS two; }
step first { SELECT array(SELECT c FROM t WHERE k = 1) AS one; }

# Writers and lockers wait for it, wherever it is stored, unless they are outside it.
permutation begin cut beside skip insert commit first
permutation begin cut compact update commit first
permutation begin cut compact update rollback first
permutation begin cut overlap commit first

# It waits for them, and then takes their rows too.
permutation open insert cut close first
permutation open share compact cut close first

# Snapshots do not see it, and may neither write under it nor delete what they do not see.
permutation open_snapshot cut compact look update close
permutation snapshot insert cut rollback
permutation serial open_serial elsewhere cut close commit

permutation open spare sweep close show
permutation begin sweep append spare commit show
