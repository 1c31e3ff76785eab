CREATE FUNCTION wide.relations(tbl regclass) RETURNS SETOF text
    LANGUAGE sql STABLE STRICT ROWS 5 SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE link (whole, part) AS (
        SELECT inhparent, inhrelid FROM pg_inherits
        UNION ALL
        SELECT (wide._view_info(ftrelid)).base, ftrelid FROM pg_foreign_table
        UNION ALL
        SELECT ftrelid, wide._view_source(ftrelid) FROM pg_foreign_table
        UNION ALL
        SELECT feed.tbl, feed.hidden FROM wide._feeds() AS feed
        UNION ALL
        SELECT refobjid, objid FROM pg_depend
        WHERE deptype = 'e' AND classid = 'pg_class'::regclass AND refclassid = classid
    ), member (relid) AS (
        SELECT $1::oid UNION SELECT part FROM link JOIN member ON whole = relid
    )
    SELECT format('%s.%I', relnamespace::regnamespace, relname)
    FROM member JOIN pg_class ON oid = relid
    ORDER BY relnamespace, relname
$$;
COMMENT ON FUNCTION wide.relations IS 'a table with its partitions, views, sources, feeds and stores, as patterns for pg_dump';
