-- Views of wide tables. src/view/keyed/view.h tells how one is defined.
--
-- A view's name and expressions are looked up under the caller's search_path,
-- and a procedure with a SET clause cannot commit. So some of these have no
-- such clause, and qualify every name and operator instead.

CREATE FUNCTION wide._view_names(name text, OUT schema text, OUT view text, OUT source text)
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_view_names';
COMMENT ON FUNCTION wide._view_names IS 'internal: where a new view and its source go';

CREATE FUNCTION wide._view_spec(
    base regclass, partition_key text, clustering_key text, columns text[], filter text,
    OUT query text, OUT partition_columns text, OUT clustering_columns text, OUT owner regrole)
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_view_spec';
COMMENT ON FUNCTION wide._view_spec IS 'internal: the query and the key of a new view';

CREATE FUNCTION wide._declare_unique(tbl regclass, partition_key text, clustering_key text) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_declare_unique';
COMMENT ON FUNCTION wide._declare_unique IS 'internal: makes the declared key of an unbuilt view unique';

CREATE FUNCTION wide._one_select(query text) RETURNS text
    LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'wide_sql_one_select';
COMMENT ON FUNCTION wide._one_select IS 'internal: the query, if it is one SELECT';

CREATE FUNCTION wide._view_source(tbl regclass) RETURNS regclass
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'wide_sql_view_source';
COMMENT ON FUNCTION wide._view_source IS 'internal: the ordinary view that defines a wide one';

CREATE FUNCTION wide._view_info(
    tbl regclass, OUT base regclass, OUT filter text, OUT manual bool, OUT all_columns bool,
    OUT ready bool, OUT refreshed timestamptz)
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'wide_sql_view_info';
COMMENT ON FUNCTION wide._view_info IS 'internal: what wide.views shows of a definition';

CREATE FUNCTION wide._check_view(tbl regclass) RETURNS void
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'wide_sql_check_view';
COMMENT ON FUNCTION wide._check_view IS 'internal: fails unless given a view that the caller owns';

CREATE FUNCTION wide._check_can_commit() RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_check_can_commit';
COMMENT ON FUNCTION wide._check_can_commit IS 'internal: fails unless the calling procedure may commit';

CREATE FUNCTION wide._build_step(tbl regclass) RETURNS bool
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_build_step';
COMMENT ON FUNCTION wide._build_step IS 'internal: one transaction of a concurrent build';

CREATE FUNCTION wide.refresh_view(tbl regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_refresh_view';
COMMENT ON FUNCTION wide.refresh_view IS 'makes a view equal to its source; readers do not wait';

CREATE FUNCTION wide._create_view_table(
    schema text, view text, source text, partition_key text, clustering_key text, refresh text,
    flag text, owner regrole) RETURNS regclass
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target text := format('%I.%I', schema, view);
    definition regclass := format('%I.%I', schema, source);
    mode text := lower(btrim(refresh));
    columns text;
    options text;
BEGIN
    IF mode IS NULL OR mode NOT IN ('immediate', 'manual') THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('invalid refresh mode %s', coalesce('"' || refresh || '"', 'NULL')),
            HINT = 'Use "immediate" or "manual".';
    END IF;

    SELECT string_agg(format('%I %s%s', attname, format_type(atttypid, atttypmod),
                             ' COLLATE ' || nullif(attcollation, 0)::regcollation),
                      ', ' ORDER BY attnum)
    INTO columns FROM pg_attribute WHERE attrelid = definition AND attnum > 0;

    SELECT string_agg(format('%I %L', name, value), ', ') INTO options
    FROM (VALUES ('partition_key', partition_key), ('clustering_key', clustering_key),
                 ('source', source), ('refresh', mode), (flag, 'true'), ('building', 'filling'))
         AS option (name, value)
    WHERE name IS NOT NULL AND value IS NOT NULL;

    EXECUTE format('CREATE FOREIGN TABLE %s (%s) SERVER wide OPTIONS (%s)', target, columns, options);
    EXECUTE format('COMMENT ON VIEW %s IS %L', definition, 'the definition of a wide view');
    IF pg_get_userbyid(owner) <> current_user AND owner IS NOT NULL THEN
        EXECUTE format('ALTER FOREIGN TABLE %s OWNER TO %s', target, owner);
    END IF;
    RETURN target::regclass;
END
$$;
COMMENT ON FUNCTION wide._create_view_table IS 'internal: makes the empty wide table for a source';

CREATE FUNCTION wide._define_view(
    name text, query text, partition_key text, clustering_key text, refresh text, flag text,
    owner regrole) RETURNS regclass
    LANGUAGE plpgsql AS $$
DECLARE
    names pg_catalog.record := wide._view_names(name);
BEGIN
    -- With security_invoker, no privilege on the source gives any on what it reads.
    EXECUTE pg_catalog.format('CREATE VIEW %I.%I WITH (security_invoker) AS %s',
                              names.schema, names.source, wide._one_select(query));
    RETURN wide._create_view_table(names.schema, names.view, names.source, partition_key,
                                   clustering_key, refresh, flag, owner);
END
$$;
COMMENT ON FUNCTION wide._define_view IS 'internal: makes a source and its unbuilt view';

CREATE FUNCTION wide._create_query_view(
    name text, query text, partition_key text, clustering_key text, refresh text) RETURNS regclass
    RETURN wide._define_view(name, query, partition_key, clustering_key, refresh, 'denormalized', NULL);
COMMENT ON FUNCTION wide._create_query_view IS 'internal: makes an unbuilt view of any query';

CREATE FUNCTION wide._create_table_view(
    name text, base regclass, partition_key text, clustering_key text, columns text[], filter text,
    refresh text) RETURNS regclass
    RETURN (SELECT wide._define_view(name, spec.query, spec.partition_columns, spec.clustering_columns,
                                     refresh, CASE WHEN columns IS NULL THEN 'all_columns' END,
                                     spec.owner)
            FROM wide._view_spec(base, partition_key, clustering_key, columns, filter) AS spec);
COMMENT ON FUNCTION wide._create_table_view IS 'internal: makes an unbuilt view of a wide table';

CREATE FUNCTION wide.create_view(
    name text, base regclass, partition_key text, clustering_key text = NULL,
    columns text[] = NULL, filter text = NULL, refresh text = 'immediate',
    is_unique bool = false) RETURNS regclass
    LANGUAGE plpgsql AS $$
DECLARE
    view pg_catalog.regclass :=
        wide._create_table_view(name, base, partition_key, clustering_key, columns, filter, refresh);
BEGIN
    IF is_unique THEN
        PERFORM wide._declare_unique(view, partition_key, coalesce(clustering_key, ''));
    END IF;
    PERFORM wide.refresh_view(view);
    RETURN view;
END
$$;
COMMENT ON FUNCTION wide.create_view IS 'makes and fills a copy of a wide table under another key';

CREATE PROCEDURE wide.finish_view(tbl regclass)
    LANGUAGE plpgsql AS $$
BEGIN
    PERFORM wide._check_can_commit();
    LOOP
        COMMIT;
        SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        EXIT WHEN wide._build_step(tbl);
    END LOOP;
END
$$;
COMMENT ON PROCEDURE wide.finish_view IS 'finishes an interrupted build of a view, while writers go on';

CREATE PROCEDURE wide.create_view_concurrently(
    name text, base regclass, partition_key text, clustering_key text = NULL,
    columns text[] = NULL, filter text = NULL, refresh text = 'immediate',
    is_unique bool = false)
    LANGUAGE plpgsql AS $$
DECLARE
    view pg_catalog.regclass :=
        wide._create_table_view(name, base, partition_key, clustering_key, columns, filter, refresh);
BEGIN
    IF is_unique THEN
        PERFORM wide._declare_unique(view, partition_key, coalesce(clustering_key, ''));
    END IF;
    CALL wide.finish_view(view);
END
$$;
COMMENT ON PROCEDURE wide.create_view_concurrently IS 'as wide.create_view, while writers go on';

CREATE FUNCTION wide.drop_view(tbl regclass) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM wide._check_view(tbl);
    EXECUTE format('DROP FOREIGN TABLE %s', tbl);
END
$$;
COMMENT ON FUNCTION wide.drop_view IS 'drops a view of a wide table, or a denormalized one';

CREATE VIEW wide.views AS
SELECT t.ftrelid::regclass AS name,
       info.base,
       wide._view_source(t.ftrelid) AS source,
       options.value->>'partition_key' AS partition_key,
       options.value->>'clustering_key' AS clustering_key,
       CASE WHEN NOT info.all_columns THEN
           ARRAY(SELECT attname::text FROM pg_attribute
                 WHERE attrelid = t.ftrelid AND attnum > 0 ORDER BY attnum)
       END AS columns,
       info.filter,
       CASE WHEN info.manual THEN 'manual' ELSE 'immediate' END AS refresh,
       CASE WHEN info.ready THEN 'ready' ELSE 'building' END AS state,
       pg_relation_size(store.oid) AS bytes,
       pg_stat_get_tuples_inserted(store.oid) + pg_stat_get_xact_tuples_inserted(store.oid)
           + pg_stat_get_tuples_updated(store.oid) + pg_stat_get_xact_tuples_updated(store.oid)
           + pg_stat_get_tuples_deleted(store.oid) + pg_stat_get_xact_tuples_deleted(store.oid) AS writes,
       info.refreshed AS last_refresh,
       options.value ? 'unique_columns' AS is_unique
FROM pg_foreign_table AS t
JOIN pg_class AS c ON c.oid = t.ftrelid
CROSS JOIN LATERAL wide._view_info(t.ftrelid) AS info
CROSS JOIN LATERAL (SELECT jsonb_object_agg(option_name, option_value)
                    FROM pg_options_to_table(t.ftoptions)) AS options (value)
LEFT JOIN pg_class AS store
       ON store.relnamespace = c.relnamespace AND store.relname = options.value->>'store'
WHERE info.ready IS NOT NULL;
COMMENT ON VIEW wide.views IS 'each view with its definition, size, writes and last refresh';
GRANT SELECT ON wide.views TO PUBLIC;
