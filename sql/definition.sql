-- CREATE FOREIGN TABLE: what it makes, and what it refuses.
CREATE FOREIGN TABLE t (p int, c int, v text) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c DESC');
SELECT relname, relkind, amname FROM pg_class LEFT JOIN pg_am ON pg_am.oid = relam
WHERE relnamespace = 'public'::regnamespace ORDER BY 1;
SELECT ftoptions FROM pg_foreign_table;

-- Lists of columns follow SQL's rules for identifiers, however they are spaced.
CREATE FOREIGN TABLE typed (a int, "B b" int, "x""y" int, "desc" int) SERVER wide
    OPTIONS (partition_key '( A ,"B b" )', clustering_key E'"x""y"\tAsC,\r\n "desc" Desc',
             allow_filtering ' ON ', default_ttl ' 1 Day ');
INSERT INTO typed VALUES (1, 2, 3, 4), (1, 2, 3, 5), (1, 2, 2, 1);
SELECT * FROM typed WHERE a = 1 AND "B b" = 2;

-- The store's name is cut to fit, and steps around names in use.
CREATE TABLE taken_store ();
CREATE FOREIGN TABLE taken (p int) SERVER wide OPTIONS (partition_key 'p');
CREATE FOREIGN TABLE a_name_that_is_just_as_long_as_any_name_in_postgresql_may_ever_ (p int)
    SERVER wide OPTIONS (partition_key 'p');
CREATE FOREIGN TABLE IF NOT EXISTS t (p int) SERVER wide OPTIONS (partition_key 'p');
SELECT store FROM wide.tables ORDER BY store::text;

-- Text under another collation than "C" may be a clustering key, at a price.
\set ECHO none
\i sql/include/collation.sql
\set ECHO all
CREATE FOREIGN TABLE collated (p text COLLATE linguistic, c text COLLATE linguistic, d text COLLATE "C")
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c, d');

-- Bad definitions.
CREATE FUNCTION refusal(options text, columns text = 'p int, c int, v text') RETURNS text
    LANGUAGE plpgsql AS $$
DECLARE
    detail text;
    hint text;
BEGIN
    EXECUTE format('CREATE FOREIGN TABLE bad (%s) SERVER wide %s', columns,
                   'OPTIONS (' || options || ')');
    RAISE 'accepted';
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(E'\n    ', SQLSTATE || ' ' || SQLERRM, nullif(detail, ''), nullif(hint, ''));
END
$$;
\pset format unaligned
\pset tuples_only

-- Missing and misspelt options.
SELECT refusal(NULL);
SELECT refusal($$clustering_key 'c'$$);
SELECT refusal($$partion_key 'p'$$);
SELECT refusal($$partition_key 'p', compression 'lz4'$$);
SELECT refusal($$partition_key 'p', static 'true'$$);
SELECT refusal($$partition_key 'p'$$, $$p int OPTIONS (statik 'true')$$);
SELECT refusal($$partition_key 'p', partition_key 'c'$$);
ALTER SERVER wide OPTIONS (partition_key 'p');

-- Lists that are not lists of this table's columns.
SELECT refusal(format('partition_key %L', list))
FROM unnest(ARRAY['', 'p,', 'p c', '"p', '(p', 'p DESC', 'lower(v)', 'q', '"P"', 'ctid', 'p, p']) list;
SELECT refusal(format($$partition_key 'p', clustering_key %L$$, list))
FROM unnest(ARRAY['c DOWN', 'c DESC NULLS LAST', 'p', 'c, c DESC']) list;

-- Columns that cannot be in a key.
SELECT refusal($$partition_key 'p'$$, 'p ' || type)
FROM unnest(ARRAY['jsonb', 'point[]', 'int GENERATED ALWAYS AS (1) STORED']) type;

-- The other options.
SELECT refusal($$partition_key 'p', $$ || option)
FROM unnest(ARRAY[$$default_ttl 'soon'$$, $$default_ttl '-1'$$, $$allow_filtering 'maybe'$$,
                  $$ttl_column 'q'$$, $$ttl_column 'v'$$, $$ttl_column 'p, c'$$]) option;
SELECT refusal($$partition_key 'p'$$, 'p int, ' || columns)
FROM unnest(ARRAY[$$s int OPTIONS (static 'true')$$, $$a text OPTIONS (attributes 'true')$$,
                  $$a jsonb OPTIONS (attributes 'true'), b jsonb OPTIONS (attributes 'true')$$]) columns;
SELECT refusal($$partition_key 'p', clustering_key 'c', ttl_column 's'$$,
               $$p int, c int, s int OPTIONS (static 'true')$$);
\pset format aligned
\pset tuples_only
SELECT count(*) AS left_behind FROM pg_class WHERE relname LIKE 'bad%';

-- A key is never null, and a failed COPY leaves no rows.
INSERT INTO t VALUES (NULL, 1, 'v');
INSERT INTO t (p) VALUES (1);
\echo :SQLSTATE
\set VERBOSITY sqlstate
COPY t FROM stdin;
1	1	fine
1	\N	no key
\.
\set VERBOSITY default
SELECT count(*) FROM t;

-- Creating is transactional, and a table may be temporary.
BEGIN;
CREATE FOREIGN TABLE undone (p int) SERVER wide OPTIONS (partition_key 'p');
INSERT INTO undone VALUES (1);
ROLLBACK;
SELECT count(*) AS left_behind FROM pg_class WHERE relname LIKE 'undone%';
CREATE FOREIGN TABLE pg_temp.brief (p int) SERVER wide OPTIONS (partition_key 'p');
INSERT INTO brief VALUES (1);
ALTER TABLE brief ADD v int DEFAULT 2;
TABLE brief;
DISCARD TEMP;
SELECT count(*) AS left_behind FROM pg_class WHERE relname LIKE 'brief%';

-- Other wrappers' tables are none of our business.
CREATE FOREIGN DATA WRAPPER other;
CREATE SERVER other FOREIGN DATA WRAPPER other;
CREATE FOREIGN TABLE remote (p int) SERVER other OPTIONS (partition_key 'none', store 't_store');
ALTER FOREIGN TABLE remote ALTER p TYPE text, ADD v int NOT NULL, OPTIONS (SET store 'any');
ALTER FOREIGN TABLE remote RENAME TO far;
SELECT ftoptions FROM pg_foreign_table WHERE ftrelid = 'far'::regclass;
