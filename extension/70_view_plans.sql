-- A plan is a view's definition apart from any table, from which the view can be made on
-- a table that has another key or other types. These functions qualify every name in it.

CREATE TYPE wide._view_plan AS (
    schema text, name text, partition_key text, clustering_key text,
    unique_key text,  -- the part of the key that is unique, or NULL
    columns text[], filter text, refresh text,
    epilogue text[]); -- statements to run once the view has its name
COMMENT ON TYPE wide._view_plan IS 'internal: the definition of a view that is yet to be made';

CREATE FUNCTION wide._key_of(tbl regclass)
    RETURNS TABLE (n int, name text, expression text, descending bool, partitions bool,
                   is_column bool, is_set bool)
    LANGUAGE c STRICT ROWS 3 AS 'MODULE_PATHNAME', 'wide_sql_key_of';
COMMENT ON FUNCTION wide._key_of IS 'internal: the key of a wide table, or of a view in terms of its base';

CREATE FUNCTION wide._is_key_type(type oid) RETURNS bool
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'wide_sql_is_key_type';
COMMENT ON FUNCTION wide._is_key_type IS 'internal: whether a key column may have this type';

CREATE FUNCTION wide._options_of(tbl regclass) RETURNS jsonb
    LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_object_agg(option_name, option_value)
    FROM pg_foreign_table, pg_options_to_table(ftoptions) WHERE ftrelid = tbl
$$;
COMMENT ON FUNCTION wide._options_of IS 'internal: the options of a foreign table, or NULL';

CREATE FUNCTION wide._views_of(tbl regclass) RETURNS SETOF regclass
    LANGUAGE sql STABLE STRICT ROWS 3 SET search_path = pg_catalog, pg_temp AS $$
    SELECT ftrelid FROM pg_foreign_table WHERE (wide._view_info(ftrelid)).base = tbl ORDER BY 1
$$;
COMMENT ON FUNCTION wide._views_of IS 'internal: the views of a wide table';

CREATE FUNCTION wide._plan_of_view(view regclass) RETURNS wide._view_plan
    LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH item AS (
        SELECT n, partitions, format('%s AS %I%s', expression, name, CASE WHEN descending THEN ' DESC' END) AS text
        FROM wide._key_of(view)
    ), privilege AS (
        SELECT NULL AS attname, (aclexplode(relacl)).* FROM pg_class WHERE oid = view
        UNION ALL
        SELECT attname, (aclexplode(attacl)).* FROM pg_attribute WHERE attrelid = view
    )
    SELECT nspname::text, relname::text,
           (SELECT string_agg(text, ', ' ORDER BY n) FROM item WHERE partitions),
           (SELECT string_agg(text, ', ' ORDER BY n) FROM item WHERE NOT partitions),
           (SELECT string_agg(text, ', ' ORDER BY n) FROM item WHERE n <= (options->>'unique_columns')::int),
           CASE WHEN NOT info.all_columns THEN ARRAY(
               SELECT base.attname::text
               FROM pg_rewrite AS r
               JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid AND refobjid = info.base
               JOIN pg_attribute AS base ON base.attrelid = info.base AND base.attnum = refobjsubid
               JOIN pg_attribute AS own ON own.attrelid = view AND own.attname = base.attname
               WHERE ev_class = wide._view_source(view)
                 AND own.attname NOT IN (SELECT name FROM wide._key_of(view))
               ORDER BY base.attnum) END,
           info.filter, options->>'refresh',
           ARRAY(SELECT format('ALTER FOREIGN TABLE %s OPTIONS (%I %L)', view, key, value)
                 FROM jsonb_each_text(options - '{partition_key, clustering_key, store, source, refresh, all_columns,
                                                  unique_columns, building, refreshed}'::text[])
                 UNION ALL
                 SELECT format('GRANT %s %s ON %s TO %s%s', privilege_type, '(' || quote_ident(attname) || ')', view,
                               coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'),
                               CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
                 FROM privilege WHERE grantee <> relowner
                 UNION ALL
                 SELECT CASE WHEN objsubid = 0 THEN format('COMMENT ON FOREIGN TABLE %s IS %L', view, description)
                             ELSE format('COMMENT ON COLUMN %s.%I IS %L', view, attname, description) END
                 FROM pg_description LEFT JOIN pg_attribute ON attrelid = view AND attnum = objsubid
                 WHERE classoid = 'pg_class'::regclass AND objoid = view)
    FROM pg_class AS c JOIN pg_namespace AS s ON s.oid = relnamespace,
         wide._view_info(view) AS info, wide._options_of(view) AS options
    WHERE c.oid = view
$$;
COMMENT ON FUNCTION wide._plan_of_view IS 'internal: the plan of a view that exists';

CREATE FUNCTION wide._index_plan(
    schema text, name text, partition_key text, clustering_key text, is_unique bool, columns text[],
    filter text, comment text) RETURNS wide._view_plan
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT schema, name, partition_key, clustering_key,
           CASE WHEN is_unique THEN concat_ws(', ', partition_key, clustering_key) END,
           columns, filter, 'immediate',
           ARRAY[format('ALTER FOREIGN TABLE %I.%I OPTIONS (base_privileges ''true'')', schema, name),
                 format('COMMENT ON FOREIGN TABLE %I.%I IS %L', schema, name, comment)]
$$;
COMMENT ON FUNCTION wide._index_plan IS 'internal: the plan of a view that stands for an index';

-- A view leaves out a row with a NULL in its key. So unless it must be unique, it ends
-- before the first later column that may be NULL, and serves every query on those before.
CREATE FUNCTION wide._plan_of_index(index regclass) RETURNS wide._view_plan
    LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH item AS (
        SELECT n, n <= indnkeyatts AS in_key, a.attname::text,
               CASE WHEN amname = 'gin' THEN format('unnest(%s) AS wide_key%s', definition, n)
                    WHEN a.attnum IS NULL THEN format('(%s) AS wide_key%s', definition, n)
                    ELSE definition END
                   || CASE WHEN n > 1 AND indoption[n - 1] & 1 = 1 THEN ' DESC' ELSE '' END AS text,
               n = 1 OR indisunique
                   OR bool_and(amname = 'btree' AND coalesce(a.attnotnull AND wide._is_key_type(a.atttypid), false))
                      FILTER (WHERE n > 1) OVER (ORDER BY n) AS wanted
        FROM pg_index JOIN pg_class AS c ON c.oid = indexrelid JOIN pg_am AS am ON am.oid = relam
        CROSS JOIN generate_series(1, indnatts) AS n
        CROSS JOIN pg_get_indexdef(index, n, false) AS definition
        LEFT JOIN pg_attribute AS a ON a.attrelid = indrelid AND a.attnum = indkey[n - 1]
        WHERE indexrelid = index
    )
    SELECT wide._index_plan(
        nspname, relname, (SELECT text FROM item WHERE n = 1),
        (SELECT string_agg(text, ', ' ORDER BY n) FROM item WHERE n > 1 AND in_key AND wanted), indisunique,
        ARRAY(SELECT attname FROM item WHERE attname IS NOT NULL AND NOT (in_key AND wanted) ORDER BY n),
        pg_get_expr(indpred, indrelid),
        coalesce(obj_description(index, 'pg_class'),
                 (SELECT obj_description(oid, 'pg_constraint') FROM pg_constraint
                  WHERE conindid = index AND contype IN ('p', 'u'))))
    FROM pg_index JOIN pg_class AS c ON c.oid = indexrelid JOIN pg_namespace AS s ON s.oid = relnamespace
    WHERE indexrelid = index
$$;
COMMENT ON FUNCTION wide._plan_of_index IS 'internal: the plan of the view that an index becomes';

CREATE FUNCTION wide._define_planned(base regclass, plan wide._view_plan, name text) RETURNS regclass
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = error AS $$
DECLARE
    view regclass := wide._create_table_view(format('%I.%I', plan.schema, name), base, plan.partition_key,
                                             plan.clustering_key, plan.columns, plan.filter, plan.refresh);
BEGIN
    IF plan.unique_key IS NOT NULL THEN
        PERFORM wide._declare_unique(view, plan.unique_key, '');
    END IF;
    RETURN view;
END
$$;
COMMENT ON FUNCTION wide._define_planned IS 'internal: makes an unbuilt view from a plan';

CREATE FUNCTION wide._run_all(statements text[]) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
    statement text;
BEGIN
    FOREACH statement IN ARRAY statements LOOP
        EXECUTE statement;
    END LOOP;
END
$$;
COMMENT ON FUNCTION wide._run_all IS 'internal: runs statements in order';

CREATE FUNCTION wide._set_view_aside(view regclass) RETURNS wide._view_plan
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    plan wide._view_plan := wide._plan_of_view(view);
BEGIN
    PERFORM wide.drop_view(view);
    RETURN plan;
END
$$;
COMMENT ON FUNCTION wide._set_view_aside IS 'internal: drops a view, and gives its plan';

CREATE FUNCTION wide._bring_view_back(base regclass, plan wide._view_plan) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM wide.refresh_view(wide._define_planned(base, plan, plan.name));
    PERFORM wide._run_all(plan.epilogue);
END
$$;
COMMENT ON FUNCTION wide._bring_view_back IS 'internal: makes and fills a view from a plan';
