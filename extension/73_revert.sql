CREATE FUNCTION wide._make_ordinary(tbl regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_make_ordinary';
COMMENT ON FUNCTION wide._make_ordinary IS 'internal: moves the rows of a wide table that has no view into a heap';

-- The shortest start of a view's key to which the rest is what wide.create_view() would append.
CREATE FUNCTION wide._declared_length(view regclass, base regclass) RETURNS int
    LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce((wide._options_of(view)->>'unique_columns')::int, min(last.n))
    FROM wide._key_of(view) AS last
    WHERE last.n >= (SELECT count(*) FROM wide._key_of(view) WHERE partitions)
      AND ARRAY(SELECT (expression, descending) FROM wide._key_of(view) WHERE n > last.n ORDER BY n)
          = ARRAY(SELECT (expression, descending) FROM wide._key_of(base)
                  WHERE expression NOT IN (SELECT expression FROM wide._key_of(view) WHERE n <= last.n) ORDER BY n)
$$;
COMMENT ON FUNCTION wide._declared_length IS 'internal: how many columns of a view''s key were declared';

-- No statement means that no index can do the view's work. A unique view that wide.convert()
-- made of a primary key becomes that again.
CREATE FUNCTION wide._index_for(view regclass, tbl regclass, OUT statement text, OUT is_primary bool)
    LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT CASE
               WHEN is_primary THEN format('ALTER TABLE %s ADD CONSTRAINT %I PRIMARY KEY (%s)', tbl, relname, names)
               WHEN NOT has_set THEN format('CREATE %s INDEX %I ON %s (%s) %s', CASE WHEN is_unique THEN 'UNIQUE' END,
                                            relname, tbl, items, 'WHERE ' || info.filter)
               WHEN names ~ '^unnest\(.*\)$' AND length = 1
                   THEN format('CREATE INDEX %I ON %s USING gin (%s) %s', relname, tbl, substr(names, 7),
                               'WHERE ' || info.filter)
           END
           || format('; COMMENT ON INDEX %s.%I IS %L',
                     (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = tbl), relname,
                     obj_description(view, 'pg_class')),
           is_primary
    FROM pg_class, wide._view_info(view) AS info, wide._declared_length(view, tbl) AS length,
         LATERAL (SELECT wide._options_of(view) ? 'unique_columns' AND NOT info.manual) AS u (is_unique),
         LATERAL (SELECT string_agg(expression, ', ' ORDER BY n),
                         string_agg(format('(%s)%s', expression, CASE WHEN descending THEN ' DESC' END), ', ' ORDER BY n),
                         bool_or(is_set),
                         bool_and(is_column AND (
                             expression IN (SELECT expression FROM wide._key_of(tbl))
                             OR expression IN (SELECT quote_ident(attname) FROM pg_attribute
                                               WHERE attrelid = tbl AND attnotnull)))
                             AND is_unique AND info.filter IS NULL AND relname LIKE '%\_pkey'
                  FROM wide._key_of(view) WHERE n <= length) AS k (names, items, has_set, is_primary)
    WHERE oid = view
$$;
COMMENT ON FUNCTION wide._index_for IS 'internal: the statement that makes an index in place of a view';

CREATE PROCEDURE wide.revert(tbl regclass)
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    view regclass;
    index record;
    statements text[] := '{}';
    has_primary bool := false;
    key text;
BEGIN
    PERFORM wide._check_convertible(tbl, false);
    PERFORM wide._refuse('revert', tbl, ARRAY(SELECT wide._revert_obstacles(tbl)));
    PERFORM wide._drop_log(tbl);

    FOREACH view IN ARRAY ARRAY(SELECT wide._views_of(tbl)) LOOP
        index := wide._index_for(view, tbl);
        IF index.statement IS NULL THEN
            RAISE NOTICE USING MESSAGE = format('wide view %s is dropped, since no index does its work', view);
        ELSIF index.is_primary AND has_primary THEN
            statements := statements || replace(index.statement, ' PRIMARY KEY (', ' UNIQUE (');
        ELSE
            statements := statements || index.statement;
            has_primary := has_primary OR index.is_primary;
        END IF;
        PERFORM wide.drop_view(view);
    END LOOP;

    key := (SELECT string_agg(expression, ', ' ORDER BY n) FROM wide._key_of(tbl));
    statements := statements || format('ALTER TABLE %s ADD %s (%s)', tbl,
                                       CASE WHEN has_primary THEN 'UNIQUE' ELSE 'PRIMARY KEY' END, key)
                  || ARRAY(SELECT format('ALTER TABLE %s ALTER %I SET NOT NULL', tbl, name) FROM wide._key_of(tbl));
    PERFORM wide._make_ordinary(tbl);
    PERFORM wide._run_all(statements);
END
$$;
COMMENT ON PROCEDURE wide.revert IS 'makes a wide table an ordinary one, with a primary key and indexes';
