# A subscription, or a COPY to a store, locks the store before its table.  An ALTER that
# comes in between lets it finish.

setup { CREATE FOREIGN TABLE t (k int, v int) SERVER wide OPTIONS (partition_key 'k'); }
teardown { DROP FOREIGN TABLE t; }

session worker
step open { BEGIN; LOCK t_store IN ROW EXCLUSIVE MODE; }
step apply { INSERT INTO t_store VALUES ($$1 row @1 k='1' *marker v='2'$$); }
step commit { COMMIT; }

session owner
step add { ALTER FOREIGN TABLE t ADD w int DEFAULT 7; }
step retype { ALTER FOREIGN TABLE t ALTER v TYPE numeric(3, 1); }
step rename { ALTER FOREIGN TABLE t RENAME v TO u; }
step read { TABLE t; }

permutation open add apply commit read
permutation open retype apply commit read
permutation open rename apply commit read
