-- No function, event trigger or view of ours takes a name from the caller's search_path.
\pset format unaligned
\pset tuples_only on

-- A schema ahead of pg_catalog has a trap in place of each function that our SQL
-- mentions, of the common operators and types, and of the catalogs.
CREATE SCHEMA traps;
DO $$
DECLARE
    mentioned name[] := ARRAY(
        SELECT DISTINCT word[1] FROM pg_proc, regexp_matches(prosrc, '(\w+)\(', 'g') word
        WHERE pronamespace = 'wide'::regnamespace);
    common regtype[] := '{text,name,int2,int4,int8,oid,bool,"char",jsonb,timestamptz}';
    trap text := 'CREATE OR REPLACE FUNCTION traps.%I(%s) RETURNS bool
                  LANGUAGE plpgsql AS ''BEGIN RAISE ''''trapped''''; END''';
    r record;
BEGIN
    FOR r IN SELECT proname, oidvectortypes(proargtypes) AS types FROM pg_proc
             WHERE pronamespace = 'pg_catalog'::regnamespace
               AND proname = ANY (mentioned || '{to_jsonb,count}')
               AND oidvectortypes(proargtypes) !~ '"any"|internal|cstring'
    LOOP
        EXECUTE format(trap, r.proname, r.types);
    END LOOP;
    EXECUTE format(trap, 'format', 'text, VARIADIC text[]');
    FOR r IN SELECT oprname, oprleft::regtype AS l, oprright::regtype AS r FROM pg_operator
             WHERE oprname IN ('=', '<>', '<', '>', '+', '||', '->>')
               AND oprleft = ANY (common) AND oprright = ANY (common)
    LOOP
        EXECUTE format(trap, 'operate', concat_ws(', ', r.l, r.r));
        EXECUTE format('CREATE OPERATOR traps.%s (LEFTARG = %s, RIGHTARG = %s, FUNCTION = traps.operate)',
                       r.oprname, r.l, r.r);
    END LOOP;
    FOR r IN SELECT unnest('{pg_class,pg_attribute,pg_depend,pg_trigger,pg_inherits,pg_foreign_table,pg_stats,
                             pg_index,text,name,regclass,record,oid,jsonb,int4,int8,bool,timestamptz}'::text[]) AS name
    LOOP
        EXECUTE format('CREATE VIEW traps.%I AS SELECT', r.name);
    END LOOP;
END $$;

CREATE TABLE users (id int PRIMARY KEY, name text);
INSERT INTO users VALUES (1, 'ann');
SET search_path = public, traps, pg_catalog;
SET client_min_messages = warning;
\set VERBOSITY terse
SELECT 1 = 1;

CREATE FOREIGN TABLE t (k integer, c integer, v pg_catalog.text, n bigint)
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
SELECT wide.put('t', '{"k": 1, "c": 1, "v": "a"}');
SELECT wide.increment('t', '{"k": 1, "c": 1}', 'n'), wide.increment('t', '{"k": 1, "c": 1}', 'n');
SELECT wide.batch(ARRAY['INSERT INTO t VALUES (2, 2, ''b'')']);
SELECT wide.create_view('by_v', 't', 'v');
CALL wide.create_view_concurrently('by_n', 't', 'n', refresh => 'manual');
SELECT wide.refresh_view('by_n');
SELECT wide.apply_ttl('t', '1 day', since => 'pg_catalog.now()');
SELECT wide.ttl(t) IS NULL, wide.writetime(t) IS NULL FROM t;
SELECT wide.flush('t'), wide.compact('t'), wide.size('t') IS NULL;
SELECT records FROM wide.runs('t');
SELECT wide.verify('by_v');
SELECT key FROM wide.partitions('t');
SELECT rows FROM wide.distribution('t', 1);

SELECT wide.denormalize('names', 'SELECT id, name FROM users', 'name', 'id');
UPDATE users SET name = 'bob';
TABLE names;
SELECT design, same_rows FROM wide.compare('SELECT id FROM users', 'SELECT id FROM names', 1, false);
SELECT name, state FROM wide.views ORDER BY name;
SELECT name FROM wide.tables ORDER BY name;

ALTER FOREIGN TABLE t ADD COLUMN w integer DEFAULT 7 NOT NULL;
ALTER FOREIGN TABLE t RENAME k TO key;
ALTER FOREIGN TABLE t RENAME TO renamed;
SELECT * FROM by_v;
SELECT wide.drop_view('by_n');
DROP TABLE users CASCADE;
DROP FOREIGN TABLE renamed CASCADE;

RESET search_path;
SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace;
DROP SCHEMA traps CASCADE;
