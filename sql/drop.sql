-- However a wide table goes, its store goes too.
CREATE PROCEDURE make(name text, key_type text = 'int') LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE FOREIGN TABLE %s (p %s, v int) SERVER wide OPTIONS (partition_key ''p'')',
                   name, key_type);
    EXECUTE format('INSERT INTO %s SELECT i, i FROM generate_series(1, 100) i', name);
    PERFORM wide.flush(name);
    EXECUTE format('INSERT INTO %s VALUES (101, 101)', name);
    INSERT INTO made SELECT t.name, t.store, pg_relation_filepath(t.store)
    FROM wide.tables t WHERE t.name = make.name::regclass;
END
$$;
CREATE TABLE made (tbl oid, store oid, file text);
CREATE VIEW remains AS
SELECT (SELECT count(*) FROM pg_class WHERE oid IN (SELECT unnest(ARRAY[tbl, store]) FROM made)) AS relations,
       (SELECT count(*) FROM pg_depend, made
        WHERE objid IN (tbl, store) OR refobjid IN (tbl, store)) > 0 AS dependencies,
       (SELECT count(*) FROM made WHERE (pg_stat_file(file, true)).size > 0) AS files;

-- A drop or a TRUNCATE that is rolled back loses nothing, flushed or not.
CALL make('t');
BEGIN;
DROP FOREIGN TABLE t;
ROLLBACK;
BEGIN;
TRUNCATE t;
INSERT INTO t VALUES (0, 0);
ROLLBACK;
INSERT INTO t VALUES (102, 102);
SELECT count(*), sum(v) FROM t;
TABLE remains;

-- A store cannot go alone.
DROP TABLE t_store;
DROP TABLE t_store CASCADE;
DROP FOREIGN TABLE t;
TABLE remains;

CREATE SCHEMA s;
CALL make('s.t');
DROP SCHEMA s CASCADE;
TABLE remains;

CREATE ROLE regress_dropper;
CALL make('t');
ALTER TABLE t OWNER TO regress_dropper;
DROP OWNED BY regress_dropper;
DROP ROLE regress_dropper;
TABLE remains;

-- A cascade to a key column takes the table, even after an ALTER.
CREATE DOMAIN id AS int;
CALL make('t', 'id');
CALL make('u');
ALTER TABLE u ALTER p TYPE id, DROP v;
DROP DOMAIN id;
DROP DOMAIN id CASCADE;
TABLE remains;

CREATE COLLATION bytes FROM "C";
CALL make('t', 'text COLLATE bytes');
DROP COLLATION bytes CASCADE;
TABLE remains;

-- One to another column takes only that, and the expiry that it stood for.
CREATE DOMAIN deadline AS timestamptz;
CALL make('t');
ALTER TABLE t ADD until deadline DEFAULT now() + interval '1 day', OPTIONS (ADD ttl_column 'until');
SET wide.clock_offset = '2 days';
SELECT count(*) FROM t;
RESET wide.clock_offset;
DROP DOMAIN deadline CASCADE;
SET wide.clock_offset = '2 days';
SELECT count(*) FROM t;
RESET wide.clock_offset;

-- The extension takes every table, view and store.
SELECT wide.create_view('by_v', 't', 'v');
SET client_min_messages = warning;
DROP EXTENSION wide_fdw CASCADE;
TABLE remains;
SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY 1;
CREATE EXTENSION wide_fdw;
