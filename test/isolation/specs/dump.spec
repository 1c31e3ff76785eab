# A dump locks the stores, reads the schema, and later reads each store under the same snapshot.

setup
{
    CREATE FOREIGN TABLE t (k int, v text) SERVER wide OPTIONS (partition_key 'k');
    INSERT INTO t_store VALUES ($$1 row @0 k='1' *marker v='old'$$);
}

teardown { DROP FOREIGN TABLE t; }

session dump
step lock { BEGIN ISOLATION LEVEL REPEATABLE READ; LOCK t_store IN ACCESS SHARE MODE; SELECT 1; }
step read { TABLE t_store; }
step commit { COMMIT; }

session other
step rename { ALTER FOREIGN TABLE t RENAME v TO w; }
step truncate { TRUNCATE t; }
step write { UPDATE t SET v = 'new' WHERE k = 1; INSERT INTO t VALUES (2, 'new'); }
step compact { SELECT wide.compact('t'); }

session restore
step begin { BEGIN; INSERT INTO t_store VALUES ($$1 row @0 k='2' *marker v='restored'$$); }
step end { COMMIT; }

session rival
step again { INSERT INTO t_store VALUES ($$1 row @0 k='2' *marker v='twice'$$); }

# DDL waits, and the dump reads on without a deadlock.
permutation lock rename read commit
permutation lock truncate read commit

permutation lock write compact read commit

# Of two restores of a row, the second fails.
permutation begin again end read
