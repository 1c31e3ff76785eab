-- What cannot carry over is listed at once, and nothing changes.
\set SHOW_CONTEXT never
CREATE TABLE owners (id int PRIMARY KEY);
CREATE TABLE t (id int PRIMARY KEY, k int, owner int REFERENCES owners, doc jsonb, span int4range, code int,
                twice int GENERATED ALWAYS AS (id * 2) STORED,
                CONSTRAINT no_overlap EXCLUDE USING gist (span WITH &&),
                CONSTRAINT later UNIQUE (code) DEFERRABLE);
CREATE TABLE children (t int REFERENCES t);
CREATE TABLE heir () INHERITS (t);
INSERT INTO t (id, k) VALUES (1, 1), (2, 1), (3, NULL), (4, 2);
CREATE INDEX by_doc ON t USING gin (doc);
CREATE INDEX by_span ON t (span);
CREATE UNIQUE INDEX one_null ON t (id, code) NULLS NOT DISTINCT;
CREATE POLICY mine ON t USING (true);
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
CREATE RULE quiet AS ON DELETE TO t DO INSTEAD NOTHING;
SET client_min_messages = error;
CREATE PUBLICATION news FOR TABLE t;
RESET client_min_messages;
CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
CREATE TRIGGER bulk AFTER INSERT ON t REFERENCING NEW TABLE AS fresh EXECUTE FUNCTION nothing();
CREATE CONSTRAINT TRIGGER last AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION nothing();
CREATE VIEW grouped AS SELECT id, k FROM t GROUP BY id;
CREATE VIEW versions AS SELECT xmin AS version FROM t;
CREATE VIEW sampled AS SELECT id FROM t TABLESAMPLE BERNOULLI (10);
SELECT count(*) AS relations FROM pg_class \gset
CALL wide.convert('t', 'k');
\echo :SQLSTATE
SELECT count(*) - :relations AS new_relations FROM pg_class;

CREATE UNLOGGED TABLE plain (a int, b int, j json, twice int GENERATED ALWAYS AS (a * 2) STORED);
INSERT INTO plain VALUES (1, 1), (1, 2);
CALL wide.convert('plain', 'twice', 'b');
ALTER TABLE plain SET LOGGED;
CALL wide.convert('plain', 'a');
\echo :SQLSTATE

-- The copies that follow a table are named, and their triggers are not. A manual one is no obstacle.
CREATE TABLE followed (id int PRIMARY KEY, k int NOT NULL);
SELECT wide.denormalize('by_k', 'TABLE followed', 'k', 'id'),
       wide.denormalize('counts', 'SELECT k, count(*) FROM followed GROUP BY k', 'k'),
       wide.denormalize('snapshot', 'TABLE followed', 'id', refresh => 'manual');
CALL wide.convert('followed', 'id');
DROP FOREIGN TABLE by_k, counts;
CALL wide.convert('followed', 'id');

-- Bad calls.
\set VERBOSITY terse
CALL wide.convert('plain', 'nope');
CALL wide.convert('plain', 'a b');
CALL wide.convert('plain', 'j');
CALL wide.convert('plain', NULL);
CALL wide.convert(NULL, 'a');
CALL wide.convert('grouped', 'id');
CALL wide.convert('pg_class', 'oid');
CALL wide.revert('plain');
BEGIN;
CALL wide.convert('plain', 'a', 'b');
ROLLBACK;
CREATE TABLE parted (a int) PARTITION BY LIST (a);
CALL wide.convert('parted', 'a');

-- A failure in the copy cleans up after itself.
CREATE TABLE long_keys (k text);
INSERT INTO long_keys VALUES (repeat('x', 9000));
CALL wide.convert('long_keys', 'k');
SELECT relname FROM pg_class WHERE relname LIKE 'wide\_convert%' UNION ALL SELECT tgname FROM pg_trigger WHERE tgname = 'wide_convert';
SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND (mode = 'ShareUpdateExclusiveLock' OR locktype = 'object');
\set VERBOSITY default

-- What a revert, or a new key, would lose.
CREATE FOREIGN TABLE w (k int, c int, v int, s int OPTIONS (static 'true'), tags int[])
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO w VALUES (1, 1, 1, 1), (1, 2, 2, 1);
SELECT wide.put('w', '{"k": 1, "c": 2, "v": 3}', ttl => '1 day');
ALTER FOREIGN TABLE w OPTIONS (default_ttl '1 year');
SELECT wide.create_view('w_by_v', 'w', 'v'), wide.create_view('one_tag', 'w', 'unnest(tags) AS tag', is_unique => true);
CREATE VIEW over_view AS SELECT k FROM w_by_v;
CALL wide.revert('w');
CALL wide.convert('w', 'v');
CALL wide.convert('w_by_v', 'k');
CALL wide.convert('w_store', 'record');
DROP PUBLICATION news;
