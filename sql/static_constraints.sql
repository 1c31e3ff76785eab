-- Constraints and generated columns hold for every row that shows a static.
\pset format unaligned
\pset tuples_only on
CREATE FOREIGN TABLE t (k int, c int, v int, cap int OPTIONS (static 'true'),
                        room int GENERATED ALWAYS AS (cap - v) STORED, CHECK (v <= cap))
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
SELECT wide.create_view('by_room', 't', 'room');
INSERT INTO t VALUES (1, 1, 1, 10), (1, 2, 8, 10), (2, 1, 3, 5);

-- Every way of lowering the cap through one row is held to the others.
UPDATE t SET cap = 5 WHERE k = 1 AND c = 1;
INSERT INTO t VALUES (1, 3, 0, 5);
INSERT INTO t VALUES (3, 1, 9, 10), (2, 2, 0, 5), (3, 2, 1, 5);
COPY t (k, c, v, cap) FROM stdin;
1	3	0	5
\.
\set VERBOSITY sqlstate
SELECT wide.put('t', '{"k": 1, "c": 1, "cap": 5}');
SELECT wide.increment('t', '{"k": 1, "c": 1}', 'cap', -5);
SELECT wide.cql('UPDATE t SET cap = 5 WHERE k = 1');
\set VERBOSITY default
UPDATE t SET k = 2, c = 2 WHERE k = 1 AND c = 2;
SELECT * FROM t ORDER BY k, c;

-- A statement may mend the rows as it goes.  Generated columns follow, and views follow those.
UPDATE t SET cap = 4, v = least(v, 4) WHERE k = 1;
UPDATE t SET cap = 20 WHERE k = 1 AND c = 1 RETURNING *;
UPDATE t SET k = 1, c = 3 WHERE k = 2 RETURNING *;
SELECT * FROM t ORDER BY k, c;
SELECT room, k, c FROM by_room ORDER BY room;
SELECT wide.cql('DELETE cap FROM t WHERE k = 1');
SELECT * FROM t ORDER BY k, c;
SELECT count(*) FROM wide.verify('by_room');

-- A static that a constraint reads lasts as long as any row, and no longer.
CREATE FOREIGN TABLE n (k int, c int, s int OPTIONS (static 'true') NOT NULL, free int OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO n VALUES (1, 1, 1, 1);
SELECT wide.put('n', '{"k": 1, "c": 2, "s": 2, "free": 2}', ttl => '1 hour');
SELECT wide.put('n', '{"k": 2, "c": 1, "s": 3}', ttl => '1 hour');
INSERT INTO n (k, c) VALUES (2, 2);
SELECT wide.put('n', '{"k": 3, "c": 1, "s": 4}', ttl => '1 hour');
SELECT wide.put('n', '{"k": 4, "c": 1, "s": 5}', ttl => '1 hour');
SELECT wide.apply_ttl('n', '1 day', filter => 'k = 4', overwrite => true);
SET wide.clock_offset = '2h';
SELECT * FROM n ORDER BY k, c;
SELECT wide.cql('SELECT s FROM n WHERE k = 3');
RESET wide.clock_offset;
\set VERBOSITY sqlstate
SELECT wide.cql('DELETE s FROM n WHERE k = 1');

-- Nor can the statics go from under a row that a trigger spares.
CREATE FUNCTION spare() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER spare BEFORE DELETE ON n FOR EACH ROW WHEN (OLD.c = 2) EXECUTE FUNCTION spare();
DELETE FROM n WHERE k = 1;
\set VERBOSITY default
DELETE FROM n WHERE k = 4;

-- A constraint may come later, or be a domain's.  One that lets null pass lets a value expire.
CREATE DOMAIN required AS int NOT NULL;
CREATE DOMAIN present AS int CHECK (VALUE IS NOT NULL);
CREATE DOMAIN small AS int CHECK (VALUE BETWEEN 0 AND 9 AND VALUE NOT IN (7, 8));
CREATE DOMAIN lax AS int;
CREATE FOREIGN TABLE d (k int, c int, a required, b present, x small, y lax,
                        s int OPTIONS (static 'true'), z lax OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO d VALUES (1, 1, 0, 0, 0, 0, 0, 0);
SELECT wide.batch(ARRAY['UPDATE d SET a = 1, b = 1, x = 1, y = 1, s = 1, z = 1 WHERE k = 1'], ttl => '1 hour');
ALTER FOREIGN TABLE d ALTER s SET NOT NULL;
ALTER DOMAIN lax SET NOT NULL;
SET wide.clock_offset = '2h';
SELECT * FROM d;
