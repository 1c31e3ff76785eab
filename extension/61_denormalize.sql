-- Views of queries. src/view/joined/README.md says how they are kept right.

CREATE FUNCTION wide._follow_source() RETURNS trigger
    AS 'MODULE_PATHNAME', 'wide_follow_source' LANGUAGE c;
COMMENT ON FUNCTION wide._follow_source IS 'internal: carries changes into a denormalized view';

CREATE FUNCTION wide._follow_tables(source regclass) RETURNS regrole
    AS 'MODULE_PATHNAME', 'wide_sql_follow_tables' LANGUAGE c STRICT;
COMMENT ON FUNCTION wide._follow_tables IS 'internal: puts a source''s triggers on its tables, or gives the owner of its wide one';

CREATE FUNCTION wide._follow_obstacle(tbl regclass) RETURNS text
    AS 'MODULE_PATHNAME', 'wide_follow_obstacle' LANGUAGE c STRICT;
COMMENT ON FUNCTION wide._follow_obstacle IS 'internal: why triggers cannot follow a table, or NULL';

CREATE FUNCTION wide._source_restrictions(source regclass) RETURNS text
    AS 'MODULE_PATHNAME', 'wide_source_restrictions' LANGUAGE c STRICT;
COMMENT ON FUNCTION wide._source_restrictions IS 'internal: what limits who sees the rows of a source, or NULL';

-- These have no search_path of their own, because the caller's resolves the name and the query.
CREATE FUNCTION wide._define_copy(name text, query text, partition_key text, clustering_key text, refresh text)
RETURNS regclass LANGUAGE plpgsql AS $$
DECLARE
    copy pg_catalog.regclass :=
        wide._create_query_view(name, query, partition_key, clustering_key, refresh);
    restrictions pg_catalog.text := wide._source_restrictions(wide._view_source(copy));
    owner pg_catalog.regrole;
BEGIN
    IF restrictions IS NOT NULL THEN
        RAISE WARNING 'wide view % does not restrict its readers as its sources do', copy
            USING DETAIL = restrictions,
                  HINT = 'Grant SELECT on it only to roles that may read all of it, and give others a security_barrier view.';
    END IF;
    IF NOT (wide._view_info(copy)).manual THEN
        owner := wide._follow_tables(wide._view_source(copy));
    END IF;
    IF owner IS NOT NULL THEN
        EXECUTE pg_catalog.format('ALTER FOREIGN TABLE %s OWNER TO %s', copy, owner);
    END IF;
    RETURN copy;
END
$$;
COMMENT ON FUNCTION wide._define_copy IS 'internal: makes an unbuilt denormalized view, and its triggers';

CREATE FUNCTION wide.denormalize(name text, query text, partition_key text,
                                 clustering_key text = NULL, refresh text = 'immediate')
RETURNS regclass LANGUAGE plpgsql AS $$
DECLARE
    copy pg_catalog.regclass := wide._define_copy(name, query, partition_key, clustering_key, refresh);
BEGIN
    PERFORM wide.refresh_view(copy);
    RETURN copy;
END
$$;
COMMENT ON FUNCTION wide.denormalize IS 'store the result of a query as a wide table, and keep it in step';

CREATE PROCEDURE wide.denormalize_concurrently(name text, query text, partition_key text,
                                               clustering_key text = NULL, refresh text = 'immediate')
LANGUAGE plpgsql AS $$
DECLARE
    copy pg_catalog.regclass;
BEGIN
    PERFORM wide._check_can_commit();
    copy := wide._define_copy(name, query, partition_key, clustering_key, refresh);
    IF NOT (wide._view_info(copy)).manual THEN
        PERFORM wide._build_step(copy);
    END IF;
    CALL wide.finish_view(copy);
END
$$;
COMMENT ON PROCEDURE wide.denormalize_concurrently IS 'as wide.denormalize, while writers go on';

-- It only reads catalogs, and runs as its owner so that nobody's DDL needs rights in schema wide.
CREATE FUNCTION wide._guard_followed_tables() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t record;
BEGIN
    FOR t IN
        WITH altered AS (
            SELECT objid FROM pg_event_trigger_ddl_commands() WHERE classid = 'pg_class'::regclass
        )
        SELECT g.tgrelid::regclass AS tbl, wide._follow_obstacle(g.tgrelid) AS obstacle,
               bool_or(g.tgenabled IN ('D', 'R')) AS disabled
        FROM (SELECT objid FROM altered
              UNION SELECT inhparent FROM pg_inherits JOIN altered ON inhrelid = objid
              UNION SELECT inhrelid FROM pg_inherits JOIN altered ON inhparent = objid) kin
        JOIN pg_trigger g ON g.tgrelid = kin.objid AND g.tgfoid = 'wide._follow_source'::regproc
        GROUP BY g.tgrelid
    LOOP
        IF t.obstacle IS NOT NULL THEN
            RAISE feature_not_supported USING
                MESSAGE = format('cannot make this change while a denormalized view follows table %s', t.tbl),
                DETAIL = 'The view could not follow it afterwards. ' || t.obstacle,
                HINT = 'Drop the view first; wide.views lists it.';
        ELSIF t.disabled THEN
            RAISE WARNING 'denormalized views do not follow table % while their triggers are disabled', t.tbl
                USING HINT = 'Enable the triggers, then call wide.refresh_view.';
        END IF;
    END LOOP;
END
$$;
COMMENT ON FUNCTION wide._guard_followed_tables IS 'internal: refuses DDL that would hide changes from a denormalized view';

CREATE EVENT TRIGGER wide_guard_followed_tables ON ddl_command_end
    WHEN TAG IN ('ALTER TABLE', 'CREATE TABLE', 'ALTER FOREIGN TABLE', 'CREATE FOREIGN TABLE', 'CREATE SCHEMA')
    EXECUTE FUNCTION wide._guard_followed_tables();
ALTER EVENT TRIGGER wide_guard_followed_tables ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER wide_guard_followed_tables IS 'refuses DDL that would hide changes from a denormalized view';

-- Only a warning, because pg_dump --clean drops every trigger before it drops any table.
CREATE FUNCTION wide._warn_of_dropped_triggers() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    dropped text;
BEGIN
    FOR dropped IN
        SELECT object_identity FROM pg_event_trigger_dropped_objects()
        WHERE original AND object_type = 'trigger' AND starts_with(address_names[3], '_wide_')
    LOOP
        RAISE WARNING 'a denormalized view cannot stay in step without trigger %', dropped
            USING HINT = 'Drop the view and call wide.denormalize again.';
    END LOOP;
END
$$;
COMMENT ON FUNCTION wide._warn_of_dropped_triggers IS 'internal: warns when a denormalized view loses a trigger';

CREATE EVENT TRIGGER wide_warn_of_dropped_triggers ON sql_drop WHEN TAG IN ('DROP TRIGGER')
    EXECUTE FUNCTION wide._warn_of_dropped_triggers();
ALTER EVENT TRIGGER wide_warn_of_dropped_triggers ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER wide_warn_of_dropped_triggers IS 'warns when a denormalized view loses a trigger';
