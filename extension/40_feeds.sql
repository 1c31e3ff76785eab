-- Feeds of changes. src/feed/README tells how they work.

CREATE FUNCTION wide._keep_feed() RETURNS trigger
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RAISE wrong_object_type USING MESSAGE = format('cannot change "%s", which holds a feed', TG_TABLE_NAME);
END
$$;
COMMENT ON FUNCTION wide._keep_feed IS 'internal: the trigger that ties a feed''s hidden table to its table';

-- src/feed/layout.h describes the columns. Statistics would show their values to other roles.
CREATE FUNCTION wide._define_feed(name text, tbl regclass, hidden text, retain interval, old_rows bool) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET intervalstyle = postgres AS $$
DECLARE
    target text := format('%s.%I', (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = tbl), hidden);
BEGIN
    EXECUTE format($create$
        CREATE FOREIGN TABLE %s (shard int2, part int2, at timestamptz, xid int8, n int8,
                                 op text, key jsonb, old jsonb, new jsonb, bytes bytea)
        SERVER wide OPTIONS (partition_key 'shard', clustering_key 'part, at, xid, n',
                             default_ttl %L, feed %L, old_rows %L)$create$, target, retain, name, old_rows::text);
    EXECUTE format('ALTER FOREIGN TABLE %s %s', target,
                   (SELECT string_agg(format('ALTER %I SET STATISTICS 0', attname), ', ')
                    FROM pg_attribute WHERE attrelid = target::regclass AND attnum > 0));
    EXECUTE format('COMMENT ON FOREIGN TABLE %s IS %L', target, 'holds a feed; read it with wide.changes()');
    EXECUTE format('CREATE TRIGGER feed BEFORE INSERT OR UPDATE OR DELETE ON %s
                    WHEN (%L::regclass IS NOT NULL) EXECUTE FUNCTION wide._keep_feed()', target, tbl);
END
$$;
COMMENT ON FUNCTION wide._define_feed IS 'internal: makes the hidden table of a feed';

CREATE FUNCTION wide.create_feed(name text, tbl regclass, retain interval = '24 hours', old_rows bool = true) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_create_feed';
COMMENT ON FUNCTION wide.create_feed IS 'starts to keep the changes of a wide table, its expiries too';

CREATE FUNCTION wide.changes(feed text, after text = NULL, max_rows int = 1000)
    RETURNS TABLE (cursor text, op text, key jsonb, old jsonb, new jsonb, xid xid8, at timestamptz)
    LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'wide_changes';
COMMENT ON FUNCTION wide.changes IS 'the changes of a feed that come after a cursor';

CREATE FUNCTION wide.drop_feed(name text) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_drop_feed';
COMMENT ON FUNCTION wide.drop_feed IS 'drops a feed and its changes';

CREATE FUNCTION wide._feeds() RETURNS TABLE (name text, tbl regclass, hidden regclass, store regclass, options jsonb)
    LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp AS $$
    SELECT options->>'feed', link.refobjid, ftrelid, part.objid, options
    FROM pg_foreign_table
    JOIN pg_depend AS link ON link.classid = 'pg_class'::regclass AND link.objid = ftrelid
                          AND link.refclassid = link.classid AND link.deptype = 'a'
    JOIN pg_depend AS part ON part.refclassid = link.classid AND part.refobjid = ftrelid
                          AND part.classid = link.classid AND part.deptype = 'e'
    CROSS JOIN LATERAL (SELECT jsonb_object_agg(option_name, option_value)
                        FROM pg_options_to_table(ftoptions)) AS listed (options)
    WHERE options ? 'feed' AND link.refobjid IN (SELECT ftrelid FROM pg_foreign_table)
$$;
COMMENT ON FUNCTION wide._feeds IS 'internal: each feed, with its table and its hidden table';

CREATE VIEW wide.feeds AS
SELECT name, tbl, (options->>'default_ttl')::interval AS retain, (options->>'old_rows')::bool AS old_rows,
       pg_relation_size(store) AS bytes,
       CASE WHEN has_table_privilege(tbl, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE')
            THEN (SELECT at FROM wide.changes(name, NULL, 1)) END AS oldest_change
FROM wide._feeds() JOIN pg_class ON oid = tbl
WHERE has_table_privilege(tbl, 'SELECT') OR pg_has_role(relowner, 'USAGE');
COMMENT ON VIEW wide.feeds IS 'each feed of a table that the caller owns or may read: its retention, size and oldest change';
GRANT SELECT ON wide.feeds TO PUBLIC;
