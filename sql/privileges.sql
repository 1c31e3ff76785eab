-- A wide table's grants hold through its store, its functions, its statistics and its errors.
\pset format unaligned
\pset tuples_only on

CREATE ROLE regress_owner;
CREATE ROLE regress_reader;
CREATE ROLE regress_partial;
CREATE ROLE regress_writer;
CREATE ROLE regress_stranger;
CREATE SCHEMA vault AUTHORIZATION regress_owner;
GRANT USAGE, CREATE ON SCHEMA vault TO PUBLIC;
SET search_path = vault;

-- An ordinary role does it all.  Default privileges reach every store.
SET ROLE regress_owner;
ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC;
CREATE FOREIGN TABLE t (k int, name text, secret text, n bigint CHECK (n >= 0))
    SERVER wide OPTIONS (partition_key 'k');
INSERT INTO t SELECT i, 'name ' || i, 'hush' FROM generate_series(1, 5) i;
SELECT wide.create_view('v', 't', 'name');
ANALYZE t, v;
ALTER DEFAULT PRIVILEGES REVOKE ALL ON TABLES FROM PUBLIC;
REVOKE ALL ON t, v FROM PUBLIC;
GRANT SELECT ON t TO regress_reader;
GRANT SELECT (k, name), UPDATE (n) ON t TO regress_partial;
GRANT INSERT, UPDATE, DELETE, TRUNCATE ON t TO regress_writer;
GRANT SELECT ON t_store, v_store TO PUBLIC;
SELECT has_table_privilege('regress_stranger', 't_store', 'SELECT'),
       has_table_privilege('regress_stranger', 'v_store', 'INSERT');
RESET ROLE;

-- Which of the roles may run a statement.  Whatever it does is undone.
CREATE FUNCTION allowed(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    who text;
    result text := '';
BEGIN
    FOREACH who IN ARRAY '{owner,reader,partial,writer,stranger}'::text[] LOOP
        BEGIN
            PERFORM set_config('role', 'regress_' || who, true);
            EXECUTE statement;
            RAISE SQLSTATE 'UNDO1';
        EXCEPTION
            WHEN SQLSTATE 'UNDO1' THEN result := result || ' ' || who;
            WHEN insufficient_privilege THEN NULL;
        END;
    END LOOP;
    RETURN statement || ':' || result;
END $$;

SELECT allowed(statement) FROM unnest(ARRAY[
    'SELECT secret FROM t WHERE k = 1',
    'SELECT name FROM t WHERE k = 1',
    'SELECT count(*) FROM t',
    'SELECT k FROM t WHERE name = ''name 1''',
    'SELECT secret FROM t WHERE name = ''name 1''',
    'SELECT * FROM v',
    'SELECT * FROM v_source',

    'SELECT * FROM t_store',
    'SELECT count(*) FROM t_store',
    'SELECT * FROM v_store',
    'INSERT INTO t_store VALUES (''1 row @0 k=''''9'''' *marker'')',
    'INSERT INTO v_store VALUES (''1 row @0 k=''''9'''' name=''''x'''' *marker'')',
    'TRUNCATE t',
    'SELECT wide.drop_view(''v''); TRUNCATE t_store',

    'SELECT wide.flush(''t'')',
    'SELECT wide.compact(''t'')',
    'SELECT wide.runs(''t'')',
    'SELECT wide.size(''t'')',
    'SELECT wide.verify(''t'')',
    'SELECT wide.verify(''v'')',
    'SELECT wide.partitions(''t'')',
    'SELECT wide.distribution(''t'')',
    'SELECT wide.compare(''SELECT 1'', ''SELECT count(secret) FROM t'', 1)',
    'SELECT * FROM wide.stats, wide.progress, wide.views',

    'SELECT wide.writetime(ROW(1, NULL, NULL, NULL)::t)',
    'SELECT wide.writetime(ROW(1, NULL, NULL, NULL)::t, ''name'')',
    'SELECT wide.ttl(ROW(1, NULL, NULL, NULL)::t, ''secret'')',
    'SELECT wide.put(''t'', ''{"k": 1}'')',
    'SELECT wide.batch(ARRAY[''DELETE FROM t''])',
    'SELECT wide.increment(''t'', ''{"k": 1}'', ''n'')',
    'SELECT wide.apply_ttl(''t'', ''1 day'')',
    'SELECT wide.apply_ttl(''t'', ''1 day'', ''secret > ''''h'''''', dry_run => true)',

    'SELECT wide.create_view(''mine'', ''t'', ''secret'')',
    'SELECT wide.denormalize(''mine'', ''SELECT k, secret FROM t'', ''k'', refresh => ''manual'')',
    'SELECT wide.refresh_view(''v'')',
    'SELECT wide.drop_view(''v'')']) statement;

-- Nor can a stranger empty the store, or get at it by way of a relation of its own.
SET ROLE regress_stranger;
TRUNCATE t_store;
COPY t_store TO STDOUT;
CREATE VIEW peek AS TABLE t_store;
TABLE peek;
DROP VIEW peek;
\set VERBOSITY terse
CREATE FOREIGN TABLE twin (k int, name text, secret text, n bigint)
    SERVER wide OPTIONS (partition_key 'k', store 't_store');
\set VERBOSITY default
RESET ROLE;

-- A role that may read every column may dump, and so may a member of pg_read_all_data.
BEGIN;
GRANT SELECT (secret, n) ON t TO regress_partial;
GRANT pg_read_all_data TO regress_stranger;
SELECT allowed('SELECT * FROM t_store');
ROLLBACK;

-- The store's own grants count too, and GRANT ON ALL TABLES gives both.
BEGIN;
REVOKE ALL ON t_store FROM PUBLIC, regress_reader;
SELECT allowed('SELECT * FROM t_store');
GRANT SELECT ON ALL TABLES IN SCHEMA vault TO regress_stranger;
SELECT allowed('SELECT * FROM t_store');
ROLLBACK;

-- Statistics show only what a role may read, and a store has none.
ANALYZE t_store;
SET ROLE regress_partial;
SELECT tablename, attname FROM pg_stats WHERE schemaname = 'vault' ORDER BY 1, 2;
SELECT name FROM wide.tables;
SET ROLE regress_reader;
SELECT name FROM wide.tables;

-- An error shows no stored value that the role may not read, not even where its own write lost to one.
SET ROLE regress_owner;
ALTER FOREIGN TABLE t ADD CHECK (name IS NULL OR n IS NULL);
SELECT wide.put('t', '{"k": 6, "name": "x", "secret": "hush"}', writetime => '2200-01-01');
INSERT INTO t (k, secret, n) VALUES (6, 'guess', 1);
SET ROLE regress_writer;
INSERT INTO t (k, secret, n) VALUES (6, 'guess', 1);
UPDATE t SET secret = 'guess', n = 1;
SET ROLE regress_partial;
UPDATE t SET n = 1 WHERE k = 6;

RESET ROLE;
SET client_min_messages = warning;
DROP SCHEMA vault CASCADE;
DROP ROLE regress_owner, regress_reader, regress_partial, regress_writer, regress_stranger;
