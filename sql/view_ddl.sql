-- Views through changes to their base, and to themselves.
\set SHOW_CONTEXT never
CREATE SCHEMA app;
CREATE SCHEMA attic;
SET search_path = app, attic;
CREATE VIEW public.relations AS
SELECT string_agg(oid::regclass::text, ' ' ORDER BY relname) FROM pg_class
WHERE relnamespace::regnamespace::text IN ('app', 'attic');

CREATE FUNCTION twice(int) RETURNS int LANGUAGE plpgsql IMMUTABLE STRICT AS 'BEGIN RETURN 2 * $1; END';
CREATE FOREIGN TABLE t (p int, gone int, v int, w int, spare int) SERVER wide OPTIONS (partition_key 'p');
ALTER FOREIGN TABLE t DROP COLUMN gone;
INSERT INTO t VALUES (1, 10, 100, 0);
SELECT wide.create_view('by_v', 't', 'v', columns => '{w}'), wide.create_view('by_twice', 't', 'twice(w)', columns => '{}');

-- Renames and moves. A view's columns keep their names, as an ordinary view's do.
ALTER FOREIGN TABLE t RENAME TO base;
ALTER FOREIGN TABLE base RENAME v TO value;
ALTER FOREIGN TABLE by_v RENAME TO by_value;
ALTER FOREIGN TABLE by_value RENAME w TO weight;
ALTER FUNCTION twice RENAME TO doubled;
ALTER FOREIGN TABLE base SET SCHEMA attic;
ALTER FOREIGN TABLE by_twice SET SCHEMA attic;
INSERT INTO base VALUES (2, 20, 200, 0);
SELECT * FROM by_value ORDER BY p;
EXPLAIN (COSTS OFF) SELECT p, w FROM base WHERE value = 20;
SELECT p, w FROM base WHERE value = 20;
SELECT p FROM base WHERE doubled(w) = 400;
SELECT name, base, source, partition_key FROM wide.views ORDER BY name::text;

-- What a view needs cannot go, but the rest can.
DROP FOREIGN TABLE base;
ALTER FOREIGN TABLE base DROP COLUMN value;
DROP FUNCTION doubled;
ALTER FOREIGN TABLE base DROP COLUMN spare;

-- A view of all columns gains the new ones, with their defaults.
SELECT wide.create_view('whole', 'base', 'w');
ALTER FOREIGN TABLE base ADD COLUMN note text, ADD COLUMN rank int DEFAULT 7;
INSERT INTO base VALUES (3, 30, 300, 'new', 8);
SELECT * FROM whole ORDER BY p;
SELECT * FROM base WHERE value = 10;
SELECT wide.verify(name) FROM wide.views;

-- The definition is fixed.
ALTER FOREIGN TABLE whole ADD COLUMN extra int;
ALTER FOREIGN TABLE whole DROP COLUMN note;
ALTER FOREIGN TABLE whole OPTIONS (ADD default_ttl '1');
ALTER FOREIGN TABLE whole OPTIONS (SET refresh 'manual');
ALTER FOREIGN TABLE base OPTIONS (ADD source 'whole_source');
CREATE OR REPLACE VIEW whole_source AS SELECT * FROM base WHERE p > 1;
ALTER VIEW whole_source SET SCHEMA attic;
ALTER FOREIGN TABLE whole OPTIONS (ADD allow_filtering 'true');
SELECT p FROM whole WHERE note = 'new';

-- CASCADE takes the views that need the thing, and a rollback brings them back.
BEGIN;
DROP FUNCTION doubled CASCADE;
ALTER FOREIGN TABLE base DROP COLUMN note CASCADE;
INSERT INTO base VALUES (4, 40, 400);
TABLE public.relations;
ROLLBACK;
INSERT INTO base VALUES (5, 50, 500);
SELECT wide.verify(name) FROM wide.views;

-- An ordinary view of a wide one is not dropped unasked.
CREATE VIEW report AS TABLE whole;
SELECT wide.drop_view('whole');
DROP VIEW report;
SELECT wide.drop_view('whole');

-- A cached plan loses its view.
PREPARE find AS SELECT p FROM base WHERE value = 10;
EXECUTE find;
DROP FOREIGN TABLE by_value;
EXECUTE find;
SELECT wide.create_view('by_value', 'base', 'value');
EXECUTE find;

DROP FOREIGN TABLE base CASCADE;
TABLE public.relations;

-- Indirect drops leave nothing, in whichever schema the view is.
CREATE FOREIGN TABLE t (p int, v int) SERVER wide OPTIONS (partition_key 'p');
SELECT wide.create_view('near', 't', 'v'), wide.create_view('attic.far', 't', 'v'), wide.create_view('public.lone', 't', 'v');
INSERT INTO t VALUES (1, 1);
SET client_min_messages = warning;
DROP SCHEMA attic CASCADE;
INSERT INTO t VALUES (2, 2);
SELECT name FROM wide.views ORDER BY name::text;
DROP SCHEMA app CASCADE;
SELECT relname FROM pg_class WHERE relname ~ '^(near|far|lone)';

RESET search_path;
CREATE FOREIGN TABLE t (p int, v int) SERVER wide OPTIONS (partition_key 'p');
SELECT wide.create_view('near', 't', 'v');
DROP EXTENSION wide_fdw CASCADE;
SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace;
