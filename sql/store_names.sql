-- A store, or the source of a view, gives up its name to the owner of its table.
CREATE ROLE regress_owner;
CREATE ROLE regress_other;
CREATE SCHEMA app AUTHORIZATION regress_owner;
CREATE SCHEMA elsewhere AUTHORIZATION regress_owner;
GRANT ALL ON SCHEMA app TO regress_other;
SET search_path = app;
SET ROLE regress_owner;
CREATE FOREIGN TABLE event (k int, v text) SERVER wide OPTIONS (partition_key 'k');
INSERT INTO event VALUES (1, 'one');
SELECT wide.create_view('by_v', 'event', 'v');

SET ROLE regress_other;
CREATE TABLE IF NOT EXISTS event_store (id int);
\echo :LAST_ERROR_SQLSTATE
CREATE TABLE IF NOT EXISTS by_v_source (id int);

SET ROLE regress_owner;
CREATE TABLE IF NOT EXISTS event_store (id int);
INSERT INTO event_store VALUES (7) RETURNING *;
CREATE TABLE IF NOT EXISTS event_store (id int);
CREATE TABLE IF NOT EXISTS by_v_source (id int);
DROP TABLE event_store, by_v_source;

-- Renaming a table gives its store the plain name again.
ALTER FOREIGN TABLE event RENAME TO t;
CREATE TABLE plain (id int);
CREATE TYPE mood AS ENUM ('ok');
CREATE TABLE elsewhere.t_store (id int);

\set VERBOSITY terse
CREATE FUNCTION try(statement text) RETURNS text LANGUAGE plpgsql SET client_min_messages = error AS $$
BEGIN
    EXECUTE statement;
    RAISE '%', (SELECT store FROM wide.tables WHERE name::text IN ('t', 't_store') ORDER BY name::oid LIMIT 1);
EXCEPTION WHEN OTHERS THEN
    RETURN SQLERRM;
END
$$;
SELECT left(statement, 70) AS statement, try(statement) AS store FROM unnest(ARRAY[
    'CREATE TABLE t_store AS SELECT 1',
    'CREATE MATERIALIZED VIEW IF NOT EXISTS t_store AS SELECT 1',
    'CREATE OR REPLACE VIEW t_store AS SELECT 1',
    'CREATE SEQUENCE IF NOT EXISTS t_store',
    'CREATE INDEX IF NOT EXISTS t_store ON plain (id)',
    'CREATE FOREIGN TABLE IF NOT EXISTS t_store (k int) SERVER wide OPTIONS (partition_key ''k'')',
    'SELECT wide.create_view(''t_store'', ''t'', ''v'')',
    'SELECT wide.cql(''CREATE TABLE IF NOT EXISTS t_store (k int PRIMARY KEY)'')',
    'SELECT wide.cql(''CREATE MATERIALIZED VIEW IF NOT EXISTS t_store AS SELECT * FROM t ' ||
        'WHERE v IS NOT NULL AND k IS NOT NULL PRIMARY KEY (v, k)'')',
    'SELECT wide.cql(''CREATE INDEX IF NOT EXISTS t_store ON t (v)'')',
    'CREATE TYPE t_store AS (id int)',
    'CREATE TYPE t_store AS ENUM ()',
    'CREATE TYPE t_store AS RANGE (subtype = int)',
    'CREATE DOMAIN t_store AS int',
    'ALTER TABLE plain RENAME TO t_store',
    'ALTER TYPE mood RENAME TO t_store',
    'ALTER TABLE elsewhere.t_store SET SCHEMA app',
    'ALTER FOREIGN TABLE t RENAME TO t_store',
    -- These need no name that is taken.
    'CREATE TEMP TABLE t_store (id int)',
    'ALTER TABLE plain RENAME id TO t_store',
    'ALTER TABLE IF EXISTS missing RENAME TO t_store',
    -- A dump that is restored twice.
    'CREATE TABLE t_store (record text) USING wide_store']) statement;

INSERT INTO t VALUES (2, 'two');
SELECT * FROM by_v ORDER BY k;
SELECT name, source FROM wide.views;

RESET ROLE;
SET client_min_messages = warning;
DROP OWNED BY regress_owner, regress_other CASCADE;
DROP ROLE regress_owner, regress_other;
