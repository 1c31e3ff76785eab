-- CQL has SQL's privileges, constraints and triggers, whatever the search_path.
\pset format unaligned
\pset tuples_only on
CREATE ROLE regress_cql_owner;
CREATE ROLE regress_cql_user;
GRANT CREATE ON SCHEMA public TO regress_cql_owner;
CREATE FUNCTION try(script text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT coalesce(string_agg(r::text, ' '), 'done') FROM wide.cql(script) r);
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE;
END $$;

SET ROLE regress_cql_owner;
SELECT try($$CREATE TABLE t (k int PRIMARY KEY, name text, secret text, l list<int>);
             CREATE INDEX ON t (secret);
             INSERT INTO t (k, name, secret) VALUES (1, 'ada', 'hush')$$);
RESET ROLE;

CREATE VIEW attempts AS SELECT script, try(script) FROM unnest(ARRAY[
    'SELECT name FROM t WHERE k = 1',
    'SELECT * FROM t',
    'SELECT writetime(secret) FROM t',
    'SELECT k FROM t WHERE secret = ''hush''',
    'INSERT INTO t (k, name) VALUES (2, ''bob'')',
    'INSERT INTO t (k, name) VALUES (1, ''bob'') IF NOT EXISTS',
    'UPDATE t SET name = ''bob'' WHERE k = 1 IF secret = ''guess''',
    'UPDATE t SET secret = ''mine'' WHERE k = 1',
    'UPDATE t SET l = l + [1] WHERE k = 1',
    'DELETE secret FROM t WHERE k = 1',
    'DELETE FROM t WHERE k = 3',
    'TRUNCATE t',
    'ALTER TABLE t ADD more int',
    'CREATE INDEX ON t (name)',
    'DROP INDEX t_secret_idx',
    'DROP TABLE t',
    'CREATE KEYSPACE mine']) script;
GRANT SELECT ON attempts TO regress_cql_user;

-- With no grant, nothing works.
SET ROLE regress_cql_user;
SELECT try, count(*) FROM attempts GROUP BY 1;
SELECT wide.describe('t');
RESET ROLE;

-- With grants on two columns, the others stay out of reach.
GRANT SELECT (k, name), INSERT (k, name), UPDATE (name) ON t TO regress_cql_user;
SET ROLE regress_cql_user;
TABLE attempts;
RESET ROLE;
SELECT * FROM t ORDER BY k;

BEGIN READ ONLY;
SELECT try('DELETE FROM t WHERE k = 9'), try('INSERT INTO t (k) VALUES (9) IF NOT EXISTS');
COMMIT;

ALTER FOREIGN TABLE t ADD CHECK (name <> '');
CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.name = upper(NEW.name); RETURN NEW; END $$;
CREATE TRIGGER shout BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION shout();
SELECT try($$UPDATE t SET name = '' WHERE k = 1$$);
SELECT try($$UPDATE t SET name = 'eve' WHERE k = 1; SELECT name FROM t WHERE k = 1$$);

CREATE FUNCTION never(int, int) RETURNS bool LANGUAGE sql RETURN false;
CREATE OPERATOR = (FUNCTION = never, LEFTARG = int, RIGHTARG = int);
SET search_path = public, pg_catalog;
SELECT 1 = 1, try('SELECT name FROM t WHERE k = 2; DELETE FROM t WHERE k = 2; SELECT count(*) FROM t');
RESET search_path;

SET client_min_messages = warning;
DROP OWNED BY regress_cql_owner, regress_cql_user CASCADE;
DROP ROLE regress_cql_owner, regress_cql_user;
