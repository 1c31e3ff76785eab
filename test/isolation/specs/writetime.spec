# A statement that had to wait for a row judges it by its new write time and expiry,
# as it does by its new values.

setup
{
    CREATE FOREIGN TABLE t (p int, c int, v int, s int OPTIONS (static 'true')) SERVER wide
        OPTIONS (partition_key 'p', clustering_key 'c');
    SELECT wide.batch(ARRAY['INSERT INTO t VALUES (1, 1, 0, 0), (1, 2, 0, 0)'], writetime => '2001-01-01');
}

teardown { DROP FOREIGN TABLE t; }

session writer
setup { BEGIN; }
step refresh { UPDATE t SET v = 0 WHERE p = 1 AND c = 1; }
step restatic { UPDATE t SET s = 0 WHERE p = 1 AND c = 1; }
step expire { SELECT wide.put('t', jsonb_build_object('p', 1, 'c', 1, 'v', 0), '1 hour'); }
step done { COMMIT; }

session waiter
step purge { DELETE FROM t WHERE p = 1 AND wide.writetime(t) < '2002-01-01' RETURNING c; }
step swap { UPDATE t SET s = 1 WHERE p = 1 AND c = 2 AND wide.writetime(t, 's') = '2001-01-01' RETURNING s; }
step hold { SELECT c, wide.ttl(t) IS NOT NULL AS expires FROM t WHERE p = 1 FOR UPDATE; }
step remove { DELETE FROM t WHERE p = 1 RETURNING c, wide.ttl(t) IS NOT NULL AS expired; }

permutation refresh purge done
permutation restatic swap done
permutation expire hold done
permutation expire remove done
