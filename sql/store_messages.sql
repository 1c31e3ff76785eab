-- What a subscription inserts into a store, as its owner may too.
CREATE FOREIGN TABLE t (k int, c int, v text) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');

-- Changes replace and delete, and a part may end anywhere.
INSERT INTO t_store VALUES ($$2 changes 2 0 k,c,v
1 row @1 k='1' c='1' *marker v='one'
1 row @1 k='1' c='2' *marker v='two'$$);
INSERT INTO t_store VALUES ('2 part 2 0 k,'), ($$2 part c,v
1 row @2 k='1' c='1' *marker v='it'$$), ($$2 changes 's
new'
1 row @2 k='1' c='2' *deleted$$);
TABLE t_store;

-- Parts go with their subtransaction, and with no other store's.
CREATE FOREIGN TABLE other (k int) SERVER wide OPTIONS (partition_key 'k');
BEGIN;
SAVEPOINT s;
INSERT INTO t_store VALUES ('2 part nonsense');
ROLLBACK TO s;
INSERT INTO t_store VALUES (E'2 changes 2 0 k,c,v\n1 row @3 k=''2'' c=''1'' *marker');
SELECT count(*) FROM t;
INSERT INTO t_store VALUES ('2 part 2 0');
SAVEPOINT s;
INSERT INTO t_store VALUES ('2 changes  k,c,v');
ROLLBACK TO s;
INSERT INTO other_store VALUES ('2 changes 1 0 k');
ROLLBACK;

-- Bad headings and lines.
\set VERBOSITY terse
INSERT INTO t_store VALUES ('2 changes ');
INSERT INTO t_store VALUES ('2 changes 4 0 k,c,v');
INSERT INTO t_store VALUES ('2 changes 2 9 k,c,v');
INSERT INTO t_store VALUES ('2 changes 2 0 k,"c');
INSERT INTO t_store VALUES ('2 changes 2 0 k,c,ctid');
INSERT INTO t_store VALUES ('2 changes 1 0 k,v');
INSERT INTO t_store VALUES (E'2 changes 2 0 k,c,v\n');
INSERT INTO t_store VALUES (E'2 changes 2 0 k,c,v\n1 row @1 k=''1'' *deleted');
INSERT INTO t_store VALUES (E'2 changes 2 0 k,c,v\n1 row @1 k=''1'' c=''1');
INSERT INTO t_store VALUES ('2 other');

-- A dump still has no tombstones.
INSERT INTO t_store VALUES ($$1 row @2 k='1' c='1' *deleted$$);
SELECT count(*) FROM t;
