-- What keeps a table from being converted or reverted. Each obstacle is a sentence.

CREATE FUNCTION wide._dependents_of(class regclass, object oid) RETURNS SETOF text
    LANGUAGE sql STABLE STRICT ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
    SELECT DISTINCT format('%s cannot be replaced while %s depends on it.',
                           regexp_replace(pg_describe_object(class, object, 0), '^(foreign )?table', 'relation'),
                           regexp_replace(pg_describe_object(classid, objid, 0), '^rule _RETURN on ', ''))
    FROM pg_depend
    WHERE deptype = 'n'
      AND ((refclassid = class AND refobjid = object)
           OR (class = 'pg_class'::regclass AND refclassid = 'pg_type'::regclass
               AND refobjid = (SELECT reltype FROM pg_class WHERE oid = object)))
      AND NOT (classid = 'pg_class'::regclass AND objsubid = 0)
      AND NOT EXISTS (SELECT FROM pg_constraint
                      WHERE classid = 'pg_constraint'::regclass AND oid = objid AND contype = 'f')
$$;
COMMENT ON FUNCTION wide._dependents_of IS 'internal: what keeps an object from being dropped';

CREATE FUNCTION wide._replication_obstacles(tbl regclass) RETURNS SETOF text
    LANGUAGE sql STABLE STRICT ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
    SELECT format('it is in publication %I.', pubname)
    FROM pg_publication, pg_get_publication_tables(pubname::text) AS published WHERE published.relid = tbl
    UNION ALL
    SELECT 'a subscription writes to it.' FROM pg_subscription_rel WHERE srrelid = tbl
$$;
COMMENT ON FUNCTION wide._replication_obstacles IS 'internal: the publications and subscriptions of an ordinary table or a store';

CREATE FUNCTION wide._storage_obstacles(tbl regclass) RETURNS SETOF text
    LANGUAGE sql STABLE STRICT ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
    SELECT wide._dependents_of('pg_class', part)
    FROM (SELECT wide._views_of(tbl) UNION ALL SELECT store FROM wide._table_state(tbl)) AS parts (part)
    UNION ALL
    SELECT format('it %s feed "%s".', CASE WHEN feed.hidden = $1 THEN 'holds' ELSE 'has' END, feed.name)
    FROM wide._feeds() AS feed WHERE $1 IN (feed.tbl, feed.hidden)
    UNION ALL
    SELECT wide._replication_obstacles(store) FROM wide._table_state(tbl)
$$;
COMMENT ON FUNCTION wide._storage_obstacles IS 'internal: what depends on a wide table''s views and store, and its feeds';

CREATE FUNCTION wide._heap_obstacles(tbl regclass) RETURNS SETOF text
    LANGUAGE sql STABLE STRICT ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
    SELECT sentence FROM pg_class, LATERAL (VALUES
        (relpersistence = 'u', 'it is unlogged.'),
        (relpersistence = 't', 'it is temporary.'),
        (reloftype <> 0, 'it is a typed table.'),
        (relam <> (SELECT oid FROM pg_am WHERE amname = 'heap'), 'its access method is not heap.'),
        (relrowsecurity OR relforcerowsecurity, 'it has row security.')) AS facts (holds, sentence)
    WHERE oid = tbl AND holds
    UNION ALL
    SELECT format('table %s is a parent of %s.', inhparent::regclass, inhrelid::regclass)
    FROM pg_inherits WHERE tbl IN (inhparent, inhrelid)
    UNION ALL
    SELECT format('foreign key %I of %s refers to %s.', conname, conrelid::regclass, confrelid::regclass)
    FROM pg_constraint WHERE contype = 'f' AND tbl IN (conrelid, confrelid)
    UNION ALL
    SELECT format('it has policy %I.', polname) FROM pg_policy WHERE polrelid = tbl
    UNION ALL
    SELECT format('it has rule %I.', rulename) FROM pg_rewrite WHERE ev_class = tbl
    UNION ALL
    SELECT wide._replication_obstacles(tbl)
    UNION ALL
    SELECT DISTINCT format('denormalized view %s follows it, and must be dropped first.', copy.name)
    FROM pg_trigger AS t
    JOIN pg_depend ON classid = 'pg_trigger'::regclass AND objid = t.oid AND refclassid = 'pg_class'::regclass
    JOIN wide.views AS copy ON copy.source = refobjid
    WHERE tgrelid = tbl AND tgfoid = 'wide._follow_source'::regproc
    UNION ALL
    SELECT format('trigger %I %s.', tgname, flaw) FROM pg_trigger, LATERAL (VALUES
        (tgconstraint <> 0, 'is a constraint trigger'),
        (coalesce(tgoldtable, tgnewtable) IS NOT NULL, 'has a transition table'),
        (tgtype & 32 <> 0 AND current_setting('server_version_num')::int < 160000,
         'fires on TRUNCATE, which on a foreign table needs PostgreSQL 16')) AS facts (holds, flaw)
    WHERE tgrelid = tbl AND NOT tgisinternal AND tgfoid <> 'wide._follow_source'::regproc AND holds
    UNION ALL
    SELECT format('%s reads its system column %s.',
                  regexp_replace(pg_describe_object(classid, objid, 0), '^rule _RETURN on ', ''), attname)
    FROM pg_depend JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
    WHERE refclassid = 'pg_class'::regclass AND refobjid = tbl AND attname IN ('xmin', 'xmax', 'cmin', 'cmax')
    UNION ALL
    SELECT DISTINCT format('view %s reads it with TABLESAMPLE.', ev_class::regclass)
    FROM pg_depend JOIN pg_rewrite ON classid = 'pg_rewrite'::regclass AND oid = objid
    WHERE refclassid = 'pg_class'::regclass AND refobjid = tbl
      AND ev_action::text ~ (':relid ' || tbl::oid || ' [^{}]*:tablesample [{]')
    UNION ALL
    SELECT wide._dependents_of('pg_constraint', oid) FROM pg_constraint WHERE conrelid = tbl AND conindid <> 0
    UNION ALL
    SELECT wide._dependents_of('pg_class', indexrelid) FROM pg_index WHERE indrelid = tbl
$$;
COMMENT ON FUNCTION wide._heap_obstacles IS 'internal: what an ordinary table has, and a wide one cannot';

CREATE FUNCTION wide._index_flaw(index regclass) RETURNS text
    LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT CASE
        WHEN indisexclusion THEN 'it is an exclusion constraint'
        WHEN NOT indimmediate THEN 'it is deferrable'
        WHEN amname NOT IN ('btree', 'hash')
             AND (amname <> 'gin' OR indnatts > 1
                  OR (SELECT opcname FROM pg_opclass WHERE oid = indclass[0]) <> 'array_ops')
            THEN format('no view does the work of this %s index', amname)
        WHEN indisunique AND indnullsnotdistinct AND EXISTS (
            SELECT FROM unnest(indkey[:indnkeyatts - 1]) AS key
            LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = key WHERE attnotnull IS NOT TRUE)
            THEN 'its NULLs are not distinct'
        WHEN indisunique AND (
            EXISTS (SELECT FROM pg_collation WHERE oid = ANY (indcollation) AND NOT collisdeterministic)
            OR EXISTS (SELECT FROM pg_opclass WHERE oid = ANY (indclass) AND NOT opcdefault
                                                AND opcnamespace <> 'pg_catalog'::regnamespace))
            THEN 'it has its own idea of which values are equal'
    END
    FROM pg_index JOIN pg_class AS c ON c.oid = indexrelid JOIN pg_am AS am ON am.oid = relam
    WHERE indexrelid = index
$$;
COMMENT ON FUNCTION wide._index_flaw IS 'internal: why an index cannot become a view, or NULL';

CREATE FUNCTION wide._statics_of(tbl regclass) RETURNS SETOF text
    LANGUAGE sql STABLE STRICT ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
    SELECT attname FROM pg_attribute, pg_options_to_table(attfdwoptions)
    WHERE attrelid = tbl AND NOT attisdropped
      AND CASE WHEN option_name = 'static' THEN option_value::bool END
    ORDER BY attnum
$$;
COMMENT ON FUNCTION wide._statics_of IS 'internal: the static columns of a table';

-- Everything but what only the rows can tell.
CREATE FUNCTION wide._convert_obstacles(tbl regclass, shadow regclass) RETURNS SETOF text
    LANGUAGE plpgsql STRICT ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    key text[] := ARRAY(SELECT name FROM wide._key_of(shadow) ORDER BY n);
BEGIN
    RETURN QUERY SELECT format('key column %I is generated.', attname)
                 FROM pg_attribute WHERE attrelid = tbl AND attname = ANY (key) AND attgenerated <> '';
    IF wide._options_of(tbl) IS NULL THEN
        RETURN QUERY SELECT wide._heap_obstacles(tbl);
        RETURN QUERY SELECT format('index %s cannot become a view: %s.', indexrelid::regclass, flaw)
                     FROM pg_index, wide._index_flaw(indexrelid) AS flaw
                     WHERE indrelid = tbl AND indisvalid AND flaw IS NOT NULL;
    ELSE
        RETURN QUERY SELECT wide._storage_obstacles(tbl);
        RETURN QUERY SELECT format('static column %I needs the same partition key, and a clustering key without it.', name)
                     FROM (SELECT wide._statics_of(tbl) EXCEPT SELECT wide._statics_of(shadow)) AS lost (name);
    END IF;
END
$$;
COMMENT ON FUNCTION wide._convert_obstacles IS 'internal: what in the catalog cannot carry over to a shadow';

CREATE FUNCTION wide._count_expiring(tbl regclass, columns text[]) RETURNS bigint
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_count_expiring';
COMMENT ON FUNCTION wide._count_expiring IS 'internal: rows that outlive one of these columns; with none, rows with any expiry';

-- The rows are read only if the catalog does not vouch for them.
CREATE FUNCTION wide._key_obstacles(tbl regclass, key text[]) RETURNS TABLE (code text, sentence text)
    LANGUAGE plpgsql STRICT ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    is_wide bool := wide._options_of(tbl) IS NOT NULL;
    old_key text[] := CASE WHEN is_wide THEN ARRAY(SELECT name FROM wide._key_of(tbl)) ELSE '{}' END;
    list text := (SELECT string_agg(quote_ident(name), ', ') FROM unnest(key) AS name);
    nullable text[] := ARRAY(SELECT attname FROM pg_attribute
                             WHERE attrelid = tbl AND attname = ANY (key) AND attname <> ALL (old_key)
                               AND NOT attnotnull);
    repeated bigint;
    incomplete bigint;
    example text;
BEGIN
    IF is_wide AND nullable <> '{}' THEN
        RETURN QUERY SELECT '0A000', format('a value of the new key expires before its row does, in %s of the rows.', rows)
                     FROM wide._count_expiring(tbl, nullable) AS rows WHERE rows > 0;
    END IF;
    IF nullable = '{}' AND ((is_wide AND old_key <@ key) OR EXISTS (
        SELECT FROM pg_index
        WHERE indrelid = tbl AND indisunique AND indisvalid AND indpred IS NULL
          AND indkey[:indnkeyatts - 1] <@ ARRAY(SELECT attnum FROM pg_attribute
                                                WHERE attrelid = tbl AND attname = ANY (key)))) THEN
        RETURN;
    END IF;

    EXECUTE format('SELECT count(*) FILTER (WHERE whole), sum(rows) FILTER (WHERE NOT whole), min(key) FILTER (WHERE whole)
                    FROM (SELECT ROW(%1$s)::text, num_nulls(%1$s) = 0, count(*) FROM ONLY %2$s GROUP BY %1$s
                          HAVING count(*) > 1 OR num_nulls(%1$s) > 0) AS faults (key, whole, rows)', list, tbl)
    INTO repeated, incomplete, example;
    RETURN QUERY SELECT '23505', format('the key (%s) does not tell the rows apart: %s of its values, such as %s, %s more than one row.',
                                        list, repeated, example, CASE WHEN repeated = 1 THEN 'has' ELSE 'have' END)
                 WHERE repeated > 0;
    RETURN QUERY SELECT '23502', format('the key (%s) has a NULL in %s of the rows.', list, incomplete)
                 WHERE incomplete > 0;
END
$$;
COMMENT ON FUNCTION wide._key_obstacles IS 'internal: why the rows of a table cannot have this key';

CREATE FUNCTION wide._revert_obstacles(tbl regclass) RETURNS SETOF text
    LANGUAGE sql STRICT ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
    SELECT wide._storage_obstacles(tbl)
    UNION ALL
    SELECT format('it is a partition of %s.', inhparent::regclass)
    FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhrelid = tbl AND relispartition
    UNION ALL
    SELECT format('column %I is static.', wide._statics_of(tbl))
    UNION ALL
    SELECT format('it has the option %s.', key) FROM jsonb_each_text(wide._options_of(tbl))
    WHERE CASE key WHEN 'default_ttl' THEN value::interval <> '0' ELSE key = 'ttl_column' END
    UNION ALL
    SELECT format('an expiry is pending in %s of its rows.', rows)
    FROM wide._count_expiring(tbl, '{}') AS rows WHERE rows > 0
    UNION ALL
    SELECT format('no index can keep the elements of view %s unique.', view)
    FROM wide._views_of(tbl) AS view
    WHERE wide._options_of(view) ? 'unique_columns' AND EXISTS (SELECT FROM wide._key_of(view) WHERE is_set)
$$;
COMMENT ON FUNCTION wide._revert_obstacles IS 'internal: what a wide table has, and an ordinary one cannot';

CREATE FUNCTION wide._refuse(verb text, tbl regclass, obstacles text[], code text = '0A000') RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF obstacles <> '{}' THEN
        RAISE USING ERRCODE = code,
            MESSAGE = format('cannot %s table "%s"', verb, (SELECT relname FROM pg_class WHERE oid = tbl)),
            DETAIL = (SELECT string_agg(upper(left(sentence, 1)) || substr(sentence, 2), E'\n' ORDER BY sentence COLLATE "C")
                      FROM unnest(obstacles) AS sentence),
            HINT = format('The table is as it was. Remove or change each of these, and call wide.%s() again.', verb);
    END IF;
END
$$;
COMMENT ON FUNCTION wide._refuse IS 'internal: fails with all the obstacles, if there are any';
