-- A view whose key returns a set has a row for each element.
\set SHOW_CONTEXT never
\pset tuples_only on
\pset format unaligned
CREATE FOREIGN TABLE videos (id int, title text, tags text[]) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO videos VALUES (1, 'Box', '{cats,fun}'), (2, 'Twice', '{dogs,fun,dogs}'), (3, 'Hole', '{NULL,cats}'),
                          (4, 'Empty', '{}'), (5, 'None', NULL), (6, 'Square', '{{a,b},{fun,a}}');
SELECT id FROM videos WHERE tags @> ARRAY['cats'];
SELECT wide.create_view('videos_by_tag', 'videos', 'unnest(tags) AS tag');
SELECT partition_key, clustering_key FROM wide.views;
SELECT * FROM videos_by_tag ORDER BY tag, id;

-- Queries that name an element are routed, and give each row once.
EXPLAIN (COSTS OFF) SELECT id FROM videos WHERE tags @> ARRAY['fun'] ORDER BY id DESC;
EXPLAIN (COSTS OFF) SELECT id FROM videos WHERE tags @> ARRAY['fun', 'cats'];
EXPLAIN (COSTS OFF) SELECT id FROM videos WHERE 'fun' = ANY (tags) AND 'cats' = ANY (tags);
CREATE TABLE heap AS TABLE videos;
CREATE FUNCTION ids(condition text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    query text := 'SELECT ARRAY(SELECT id FROM %s WHERE %s ORDER BY id)';
    wide text;
    heap text;
BEGIN
    EXECUTE format(query, 'videos', condition) INTO wide;
    EXECUTE format(query, 'heap', condition) INTO heap;
    ASSERT wide = heap;
    RETURN wide;
EXCEPTION WHEN feature_not_supported THEN
    RETURN 'refused';
END
$$;
SELECT condition, ids(condition) FROM unnest(ARRAY[
    $$tags @> ARRAY['fun']$$, $$tags @> '{dogs}'$$, $$'{a}' <@ tags$$, $$'cats' = ANY (tags)$$,
    $$tags @> '{fun,cats}'$$, $$tags @> '{{fun},{a}}'$$, $$'fun' = ANY (tags) AND 'dogs' = ANY (tags)$$,
    $$tags @> '{NULL}'$$, $$tags @> '{cats,NULL}'$$, $$tags @> ARRAY[(SELECT 'fun'), 'a']$$,
    $$'fun' = ANY (tags) AND id > 1$$, $$'fun' = ANY (tags) AND title = 'Box'$$, $$(SELECT NULL) = ANY (tags)$$,
    $$tags @> '{}'$$, $$tags <@ '{cats,fun}'$$, $$tags && '{cats,fun}'$$, $$'fun' = ALL (tags)$$,
    $$'fun' < ANY (tags)$$, $$'fun' <> ANY (tags)$$, $$'fun' = ANY (tags) OR 'cats' = ANY (tags)$$,
    $$title = ANY (tags)$$, $$'cats' = ANY (tags[2:])$$]) AS condition;
SELECT count(*), max(id) FROM videos WHERE 'fun' = ANY (tags);
SELECT unnest(tags) AS tag FROM videos WHERE 'cats' = ANY (tags) ORDER BY tag;

-- An array that is a parameter may be empty, so its value is needed for the plan.
PREPARE one(text) AS SELECT id FROM videos WHERE tags @> ARRAY[$1];
PREPARE many(text[]) AS SELECT id FROM videos WHERE tags @> $1;
DO $$ BEGIN FOR i IN 1..10 LOOP EXECUTE $q$EXECUTE one('a')$q$; EXECUTE $q$EXECUTE many('{a}')$q$; END LOOP; END $$;
EXECUTE one('cats');
EXECUTE many('{fun,dogs}');
SELECT name, generic_plans > 0 FROM pg_prepared_statements ORDER BY name;

CREATE TABLE wanted (tag text);
INSERT INTO wanted VALUES ('dogs'), ('cats'), (NULL);
SELECT tag, id FROM wanted LEFT JOIN videos ON tag = ANY (tags) ORDER BY 1, 2;
SELECT tag, id FROM wanted JOIN videos ON tags @> ARRAY[tag] AND 'fun' = ANY (tags) ORDER BY 1, 2;

-- Writes.  A view that copies nothing is written only for the elements that come and go.
SELECT wide.create_view('slim', 'videos', 'unnest(tags) AS tag', columns => '{}');
BEGIN;
SELECT writes AS before FROM wide.views WHERE name = 'slim'::regclass \gset
UPDATE videos SET tags = '{fun,dogs,new}', title = 'Once' WHERE 'dogs' = ANY (tags) RETURNING id;
SELECT writes - :before FROM wide.views WHERE name = 'slim'::regclass;
COMMIT;
UPDATE videos SET id = 7, tags = array_remove(tags, 'fun') WHERE tags @> '{fun,cats}';
INSERT INTO videos (id, tags) VALUES (4, '{new}'), (6, NULL);
DELETE FROM videos WHERE id = 3;
SELECT * FROM videos_by_tag ORDER BY tag, id;
SELECT id FROM videos WHERE 'new' = ANY (tags) FOR UPDATE;

-- The elements go when the array expires.
SELECT wide.put('videos', '{"id": 5, "tags": ["new", "brief"]}', '1 hour');
SELECT wide.create_view('or_none', 'videos', $$unnest(coalesce(tags, '{new,none}')) AS tag$$, columns => '{}');
SET wide.allow_filtering = on;
SELECT 'slim', tag FROM slim WHERE id = 5 UNION ALL SELECT 'or_none', tag FROM or_none WHERE id = 5 ORDER BY 1, 2;
SET wide.clock_offset = '2 hours';
SELECT 'slim', tag FROM slim WHERE id = 5 UNION ALL SELECT 'or_none', tag FROM or_none WHERE id = 5 ORDER BY 1, 2;
SELECT wide.verify(name) FROM wide.views;
RESET ALL;

-- DDL on the base.
ALTER FOREIGN TABLE videos ADD COLUMN plays int DEFAULT 3;
ALTER FOREIGN TABLE videos RENAME tags TO labels;
SELECT * FROM videos_by_tag WHERE tag = 'cats';
SELECT id, plays FROM videos WHERE 'cats' = ANY (labels);
SELECT wide.verify(name) FROM wide.views;
TRUNCATE videos;
SELECT count(*) FROM slim;

-- Many elements, and too many.
SELECT wide.drop_view('videos_by_tag'), wide.drop_view('or_none');
INSERT INTO videos (id, labels) SELECT 1, array_agg(i) FROM generate_series(1, 20000) i;
UPDATE videos SET labels = labels[2:] || '{0}' WHERE id = 1;
SELECT count(*), min(tag::int) FROM slim;
INSERT INTO videos (id, labels) VALUES (2, array_fill('x'::text, '{100001}'));
\echo :LAST_ERROR_SQLSTATE

-- Any immutable calls will do.  Each view equals its source, less duplicates and NULLs.
CREATE FOREIGN TABLE t (p int, c int, m jsonb, l jsonb, a int[], b varchar[], n numeric[], s text[] OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
CREATE FUNCTION words(text) RETURNS SETOF text LANGUAGE plpgsql IMMUTABLE STRICT
    AS $$ BEGIN RETURN QUERY SELECT unnest(string_to_array($1, ' ')); END $$;
INSERT INTO t VALUES (1, 1, '{"x": "one two", "y": null}', '["1", 2]', '{1,2,3}', '{Ab,ab}', '{1.0,1.00,2.50}', '{s}');
SELECT count(wide.create_view(name, 't', partition_key, clustering_key, '{}')) FROM (VALUES
    ('keys', 'jsonb_object_keys(m) AS k', NULL),
    ('entries', '(jsonb_each_text(m)).key, (jsonb_each_text(m)).value', NULL),
    ('items', 'jsonb_array_elements_text(l) AS k', NULL),
    ('words', 'words((jsonb_each_text(m)).value) AS k', 'greatest(unnest(a), 0) AS i'),
    ('pairs', 'unnest(a) AS i', 'quote_nullable(unnest(b)::text) AS k DESC'),
    ('lowered', 'lower(unnest(b)) AS k', NULL),
    ('by_c', 'c', 'unnest(b) AS k'),
    ('numbers', 'unnest(n) AS k', NULL),
    ('by_static', 'unnest(s) AS k', NULL)) AS v (name, partition_key, clustering_key);
INSERT INTO t VALUES (1, 2, '{"x": 1, "z": "two two"}', '[1, "2", null]', '{NULL,4}', '{c,d,ab}', '{1}', '{s,u}'),
                     (2, 1, NULL, NULL, '{}', NULL, NULL, NULL);
CREATE FUNCTION compare(view regclass, OUT rows bigint, OUT differences bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format($q$
        WITH given AS MATERIALIZED (TABLE %1$s_source), wanted AS (SELECT DISTINCT * FROM given g WHERE g IS NOT NULL)
        SELECT (SELECT count(*) FROM %1$s),
               (SELECT count(*) FROM ((TABLE wanted EXCEPT ALL TABLE %1$s) UNION ALL (TABLE %1$s EXCEPT ALL TABLE wanted)) d)
        $q$, view) INTO rows, differences;
END
$$;
SELECT name, compare(name) FROM wide.views WHERE base = 't'::regclass ORDER BY name::text;
SELECT * FROM entries ORDER BY key, value;
SELECT wide.verify(name) FROM wide.views;

SELECT c FROM t WHERE m ? 'y';
SELECT c FROM t WHERE l ? '1';
SELECT c FROM t WHERE 2.5 = ANY (n);
SELECT c FROM t WHERE s @> '{u}';
SELECT p FROM t WHERE c = 1 AND 'ab' = ANY (b);
SELECT p FROM t WHERE c = 2 AND b @> '{d}';
\set VERBOSITY terse
SELECT p FROM t WHERE c = 1;
SELECT p FROM t WHERE 1 = ANY (a) AND 'ab' = ANY (b);

-- What a key may not have.
SELECT wide.create_view('v', 't', 'unnest(a) + (random() * 9)::int AS k');
SELECT wide.create_view('v', 't', 'unnest((SELECT a)) AS k');
SELECT wide.create_view('v', 't', 'unnest(array_agg(c)) AS k');
SELECT wide.create_view('v', 't', 'jsonb_array_elements(l) AS k');
SELECT wide.create_view('v', 't', 'c', filter => 'unnest(a) > 1');
