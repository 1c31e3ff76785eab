-- The query-first model as a Mermaid flowchart.

-- Whatever Mermaid, Markdown or HTML could take for syntax becomes an entity. An underscore
-- is Markdown only at the edge of a word. Mermaid finds $$, fa:fa-car and \n among entities too,
-- unless a tag parts them.
CREATE FUNCTION wide._mermaid_text(words text) RETURNS text
LANGUAGE sql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT string_agg(CASE WHEN c ~ '[A-Za-z0-9, ]' OR ascii(c) > 127 THEN c
                           WHEN c IN ('_', '.') AND substr(' ' || words, at::integer, 3) ~ '[A-Za-z0-9].[A-Za-z0-9]' THEN c
                           WHEN c IN ('$', ':', chr(92)) THEN format('#%s;<span></span>', ascii(c))
                           ELSE format('#%s;', ascii(c)) END, '' ORDER BY at)
    FROM unnest(string_to_array(words COLLATE "C", NULL)) WITH ORDINALITY AS letter (c, at)
$$;
COMMENT ON FUNCTION wide._mermaid_text IS 'internal: text that Mermaid shows as it is';

CREATE FUNCTION wide._key_columns(tbl regclass)
    RETURNS TABLE (name text, partitions boolean, descending boolean)
    AS 'MODULE_PATHNAME', 'wide_key_columns' LANGUAGE c STABLE STRICT ROWS 3;
COMMENT ON FUNCTION wide._key_columns IS 'internal: the key of a wide table, in order';

CREATE FUNCTION wide._mermaid_keys(tbl regclass) RETURNS text
LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT concat('<br/>partition: ' || string_agg(shown, ', ' ORDER BY at) FILTER (WHERE partitions),
                  '<br/>order: ' || string_agg(shown || CASE WHEN descending THEN ' DESC' ELSE '' END,
                                               ', ' ORDER BY at) FILTER (WHERE NOT partitions),
                  '<br/>static: ' || (SELECT string_agg(wide._mermaid_text(attname), ', ' ORDER BY attnum)
                                      FROM pg_attribute, pg_options_to_table(attfdwoptions)
                                      WHERE attrelid = tbl AND NOT attisdropped
                                        AND CASE option_name WHEN 'static' THEN option_value::boolean END))
    FROM wide._key_columns(tbl) WITH ORDINALITY AS key (name, partitions, descending, at),
         wide._mermaid_text(name) AS shown
$$;
COMMENT ON FUNCTION wide._mermaid_keys IS 'internal: the lines under a wide table''s name in a diagram';

CREATE FUNCTION wide.diagram(schema regnamespace = NULL) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE wide_tables (relid) AS (
        SELECT ftrelid FROM pg_foreign_table
        JOIN pg_foreign_server s ON s.oid = ftserver
        JOIN pg_foreign_data_wrapper w ON w.oid = s.srvfdw AND w.fdwname = 'wide_fdw'
        WHERE NOT EXISTS (SELECT FROM pg_options_to_table(ftoptions) WHERE option_name = 'feed')
    ), drawn AS (
        SELECT relid FROM wide_tables JOIN pg_class ON oid = relid
        WHERE relnamespace = coalesce(schema, relnamespace)
    ), reads (copy, relid) AS (
        SELECT relid, wide._view_source(relid)::oid FROM drawn
        UNION
        SELECT copy, d.refobjid FROM reads
        JOIN pg_class v ON v.oid = relid AND v.relkind = 'v'
        JOIN pg_rewrite r ON r.ev_class = v.oid AND r.ev_type = '1'
        JOIN pg_depend d ON d.classid = r.tableoid AND d.objid = r.oid AND d.refclassid = v.tableoid
    ), arrows AS (
        SELECT copy, relid FROM reads JOIN pg_class ON oid = relid WHERE relkind IN ('r', 'p', 'f', 'm')
    ), nodes AS (
        SELECT oid, row_number() OVER (ORDER BY relnamespace::regnamespace::text COLLATE "C", relname) AS id,
               oid IN (TABLE wide_tables) AS is_wide,
               wide._mermaid_text(CASE WHEN relnamespace = coalesce(schema, to_regnamespace('public')) THEN relname::text
                                       ELSE (SELECT nspname FROM pg_namespace n WHERE n.oid = relnamespace) || '.' || relname
                                  END) AS name
        FROM pg_class WHERE oid IN (TABLE drawn UNION SELECT relid FROM arrows)
    )
    SELECT concat_ws(E'\n', 'flowchart LR',
        (SELECT string_agg(CASE WHEN is_wide THEN format('    t%s["<b>%s</b>%s"]', id, name, wide._mermaid_keys(oid))
                                ELSE format('    t%s(["<i>%s</i>"])', id, name) END, E'\n' ORDER BY id)
         FROM nodes),
        (SELECT string_agg(format('    t%s %s t%s', a.id,
                                  CASE WHEN (wide._view_info(copy)).manual THEN '-. manual .->' ELSE '-->' END, b.id),
                           E'\n' ORDER BY b.id, a.id)
         FROM arrows JOIN nodes a ON a.oid = relid JOIN nodes b ON b.oid = copy))
$$;
COMMENT ON FUNCTION wide.diagram IS 'draw the wide tables, and the tables that they follow, as Mermaid';
