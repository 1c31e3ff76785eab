-- Logical replication carries a wide table as its store. These tell what it leaves out.

CREATE FUNCTION wide._stores(OUT tbl regclass, OUT store regclass, OUT kind text) RETURNS SETOF record
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT ftrelid, objid,
           CASE WHEN manual THEN 'manual' WHEN NOT manual THEN 'immediate'
                WHEN wide._options_of(ftrelid) ? 'feed' THEN 'feed' ELSE 'table' END
    FROM pg_foreign_table JOIN pg_depend ON refobjid = ftrelid, wide._view_info(ftrelid)
    WHERE deptype = 'e' AND classid = 'pg_class'::regclass AND refclassid = classid
$$;
COMMENT ON FUNCTION wide._stores IS 'internal: each wide table with its store, and whether it is a table, a feed or which kind of view';

CREATE FUNCTION wide._warn_of(tables regclass[], message text, detail text, hint text) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    names text[] := ARRAY(SELECT DISTINCT tbl::text COLLATE "C" FROM unnest(tables) AS tbl ORDER BY 1);
BEGIN
    IF names <> '{}' THEN
        RAISE WARNING USING
            MESSAGE = format('%s: %s%s', message, array_to_string(names[:20], ', '),
                             CASE WHEN cardinality(names) > 20 THEN format(' and %s more', cardinality(names) - 20) END),
            DETAIL = detail, HINT = hint;
    END IF;
END
$$;
COMMENT ON FUNCTION wide._warn_of IS 'internal: one warning for all these tables, if there are any';

CREATE FUNCTION wide._warn_of_publication(publication text) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    pub pg_publication := (SELECT p FROM pg_publication AS p WHERE pubname = publication::name);
    members oid[] := ARRAY(SELECT relid FROM pg_get_publication_tables(publication));
    tables regclass[] := ARRAY(SELECT tbl FROM wide._stores() JOIN unnest(members) AS relid ON relid = store
                               WHERE kind = 'table');
    it text := format('publication "%s"', publication);
BEGIN
    PERFORM wide._warn_of(
        ARRAY(SELECT tbl FROM wide._stores(), pg_partition_ancestors(tbl) WHERE relid = ANY (members)),
        it || ' does not carry wide partitions through their parent',
        'Their changes are not sent under the parent''s name or their own, and a first copy may fail.',
        'List each partition in place of the parent, and leave publish_via_partition_root off.');
    PERFORM wide._warn_of(
        CASE WHEN NOT pub.pubinsert THEN tables END,
        it || ' does not carry the changes of wide tables',
        'Each change to a wide table is sent as an insert into its store.',
        'Add insert to the parameter publish.');
    PERFORM wide._warn_of(
        CASE WHEN pub.pubinsert AND NOT (pub.pubupdate AND pub.pubdelete) THEN tables END,
        it || ' cannot leave out the updates and deletes of wide tables',
        'Each change to a wide table is sent as an insert into its store.',
        'Leave these tables out if the subscriber must not lose their rows.');
    PERFORM wide._warn_of(
        ARRAY(SELECT tbl FROM wide._stores() WHERE store = ANY (members) AND kind = 'manual'),
        it || ' does not carry the refreshes of manual views',
        'A subscriber gets only their first copy.',
        'Call wide.refresh_view() on the subscriber too.');
    PERFORM wide._warn_of(
        ARRAY(SELECT tbl FROM wide._stores()
              WHERE store = ANY (members) AND kind = 'immediate'
                AND EXISTS (SELECT FROM pg_rewrite AS rule JOIN pg_depend ON objid = rule.oid AND classid = 'pg_rewrite'::regclass
                            JOIN pg_class AS read ON read.oid = refobjid AND refclassid = 'pg_class'::regclass
                            WHERE ev_class = wide._view_source(tbl) AND relkind IN ('r', 'f')
                              AND read.oid <> ALL (members)
                              AND NOT EXISTS (SELECT FROM wide._stores() AS base
                                              WHERE base.tbl = read.oid AND base.store = ANY (members)))),
        it || ' does not carry views without their tables',
        'An immediate view is not sent. It follows its tables on the subscriber.',
        'Publish the tables that these views read.');
    PERFORM wide._warn_of(
        ARRAY(SELECT hidden FROM wide._feeds() WHERE store = ANY (members) AND tbl <> ALL (tables)),
        it || ' does not carry feeds without their tables',
        'A feed is not sent. It follows its table on the subscriber.',
        'Publish the tables of these feeds.');
    IF tables <> '{}' AND (pub.puballtables OR EXISTS (SELECT FROM pg_publication_namespace WHERE pnpubid = pub.oid)) THEN
        RAISE WARNING USING
            MESSAGE = it || ' includes wide tables',
            DETAIL = 'A subscriber needs wide_fdw 1.1.0 or later, and those tables.',
            HINT = 'For a subscriber without the extension, make a publication that lists its tables.';
    END IF;
END
$$;
COMMENT ON FUNCTION wide._warn_of_publication IS 'internal: warns of what a publication does not carry';

-- A subscription with no tables has not connected yet, as in a restore.
CREATE FUNCTION wide._warn_of_subscription(subscription text) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    sub record;
    members oid[];
    it text := format('subscription "%s"', subscription);
BEGIN
    SELECT s.oid, subenabled INTO sub FROM pg_subscription AS s JOIN pg_database AS d ON d.oid = subdbid
    WHERE subname = subscription::name AND datname = current_database();
    members := ARRAY(SELECT srrelid FROM pg_subscription_rel WHERE srsubid = sub.oid);
    IF members = '{}' AND NOT sub.subenabled THEN
        RETURN;
    END IF;
    PERFORM wide._warn_of(
        ARRAY(SELECT tbl FROM wide._stores()
              WHERE kind = 'table' AND NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = store)),
        it || ' does not carry wide tables',
        'No subscription writes to them, so they stay as they are.',
        'To replicate one, add it to the publication and run ALTER SUBSCRIPTION ... REFRESH PUBLICATION.');
    PERFORM wide._warn_of(
        ARRAY(SELECT tbl FROM wide._stores() WHERE kind = 'manual' AND members <> '{}'),
        it || ' does not carry the refreshes of manual views',
        'At most their first copy arrives.',
        'Call wide.refresh_view() here.');
    PERFORM wide._warn_of(
        ARRAY(SELECT tbl FROM wide._stores() JOIN pg_trigger ON tgrelid = tbl
              WHERE store = ANY (members) AND tgenabled IN ('A', 'R')),
        it || ' does not fire the triggers of wide tables',
        'Changes are written to their stores, which passes by even REPLICA and ALWAYS triggers.',
        'Run such triggers on the publisher, and publish what they write.');
END
$$;
COMMENT ON FUNCTION wide._warn_of_subscription IS 'internal: warns of what a subscription does not carry';

CREATE FUNCTION wide._replication_event() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_replication_event';
COMMENT ON FUNCTION wide._replication_event IS 'internal: lets publications name wide tables, and warns of what is not carried';

CREATE EVENT TRIGGER wide_replication_start ON ddl_command_start
    WHEN TAG IN ('CREATE PUBLICATION', 'ALTER PUBLICATION') EXECUTE FUNCTION wide._replication_event();
COMMENT ON EVENT TRIGGER wide_replication_start IS 'puts its store where a publication names a wide table';
ALTER EVENT TRIGGER wide_replication_start ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_replication_end ON ddl_command_end
    WHEN TAG IN ('CREATE PUBLICATION', 'ALTER PUBLICATION', 'CREATE SUBSCRIPTION', 'ALTER SUBSCRIPTION')
    EXECUTE FUNCTION wide._replication_event();
COMMENT ON EVENT TRIGGER wide_replication_end IS 'warns of what a publication or a subscription does not carry';
ALTER EVENT TRIGGER wide_replication_end ENABLE ALWAYS;
