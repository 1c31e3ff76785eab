-- wide.convert() takes these transactions, and keeps DDL off the table throughout:
--
-- 1. Drop the log that an interrupted call left.
-- 2. Look for obstacles, which includes a rehearsal of the definitions of step 4.
-- 3. Make the log, in which writers note what they change (src/convert/capture.c).
-- 4. Make a shadow, a wide table with the new key and the views; fill it, catch up and lock
--    the table (src/convert/copy.c); drop the log, and give the table the shadow's storage.
--
-- Nobody else ever sees the shadow, so an interruption leaves only the log.

CREATE FUNCTION wide._check_convertible(tbl regclass, "concurrently" bool) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_check_convertible';
COMMENT ON FUNCTION wide._check_convertible IS 'internal: fails unless the caller may convert the table, or else locks it to revert';

CREATE FUNCTION wide._begin_convert(tbl regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_begin_convert';
COMMENT ON FUNCTION wide._begin_convert IS 'internal: keeps DDL off a table until its conversion ends or fails';

CREATE FUNCTION wide._lock_for_convert(tbl regclass, readers bool) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_lock_for_convert';
COMMENT ON FUNCTION wide._lock_for_convert IS 'internal: locks out writers, and perhaps readers, without making them queue for long';

CREATE FUNCTION wide._log_change() RETURNS trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_log_change';
COMMENT ON FUNCTION wide._log_change IS 'internal: notes a change to a table that is being converted';

CREATE FUNCTION wide._bind_log(tbl regclass, log regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_bind_log';
COMMENT ON FUNCTION wide._bind_log IS 'internal: makes a log go with its table, and the trigger with the log';

CREATE FUNCTION wide._fill_shadow(tbl regclass, shadow regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_fill_shadow';
COMMENT ON FUNCTION wide._fill_shadow IS 'internal: makes a shadow equal to its table, and locks that';

CREATE FUNCTION wide._take_shadow(tbl regclass, shadow regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_take_shadow';
COMMENT ON FUNCTION wide._take_shadow IS 'internal: gives a table the rows, options and views of its shadow';

CREATE FUNCTION wide._is_preloaded() RETURNS bool
    LANGUAGE c STABLE AS 'MODULE_PATHNAME', 'wide_sql_is_preloaded';
COMMENT ON FUNCTION wide._is_preloaded IS 'internal: whether sessions start with the library loaded';

CREATE FUNCTION wide._log_name(tbl regclass) RETURNS text
    LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT format('%s.wide_convert_%s', relnamespace::regnamespace, oid) FROM pg_class WHERE oid = tbl
$$;
COMMENT ON FUNCTION wide._log_name IS 'internal: the qualified name of the log of a table''s conversion';

CREATE FUNCTION wide._drop_log(tbl regclass) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
BEGIN
    -- A dump brings the trigger back without its tie to the log.
    IF EXISTS (SELECT FROM pg_trigger WHERE tgrelid = tbl AND tgname = 'wide_convert'
                                        AND tgfoid = 'wide._log_change'::regproc) THEN
        PERFORM wide._lock_for_convert(tbl, readers => true);
        EXECUTE format('DROP TRIGGER wide_convert ON %s', tbl);
    END IF;
    EXECUTE format('DROP TABLE IF EXISTS %s', wide._log_name(tbl));
END
$$;
COMMENT ON FUNCTION wide._drop_log IS 'internal: stops noting the changes to a table';

CREATE FUNCTION wide._create_log(tbl regclass) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET default_table_access_method = heap AS $$
DECLARE
    log text := wide._log_name(tbl);
BEGIN
    -- With row security and no policy, default privileges give nobody a sight of the keys.
    EXECUTE format('CREATE UNLOGGED TABLE %s (place bytea) WITH (autovacuum_enabled = false)', log);
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY, OWNER TO %s', log,
                   (SELECT relowner::regrole FROM pg_class WHERE oid = tbl));
    EXECUTE format('COMMENT ON TABLE %s IS %L', log, format('left by wide.convert() of %s, unless that is running', tbl));

    -- No writer that has missed the log is still at work.
    PERFORM wide._lock_for_convert(tbl, readers => false);
    IF wide._options_of(tbl) IS NULL THEN
        EXECUTE format('CREATE TRIGGER wide_convert AFTER INSERT OR UPDATE OR DELETE ON %s
                        FOR EACH ROW EXECUTE FUNCTION wide._log_change()', tbl);
        EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER wide_convert', tbl);
    END IF;
    PERFORM wide._bind_log(tbl, log::regclass);
END
$$;
COMMENT ON FUNCTION wide._create_log IS 'internal: starts noting the changes to a table';

-- The key serves an index on its first columns, and stands for a unique one on all of them.
CREATE FUNCTION wide._key_replaces(index regclass, shadow regclass) RETURNS bool
    LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT indpred IS NULL AND indexprs IS NULL
           AND CASE WHEN indisunique THEN columns @> key AND columns <@ key
                    ELSE indnkeyatts >= npartition AND columns = key[:indnkeyatts] END
    FROM pg_index,
         LATERAL (SELECT array_agg(attname::text ORDER BY n)
                  FROM unnest(indkey[:indnkeyatts - 1]) WITH ORDINALITY AS k (attnum, n)
                  JOIN pg_attribute AS a ON attrelid = indrelid AND a.attnum = k.attnum) AS i (columns),
         (SELECT array_agg(name ORDER BY n), count(*) FILTER (WHERE partitions) FROM wide._key_of(shadow))
             AS k (key, npartition)
    WHERE indexrelid = index
$$;
COMMENT ON FUNCTION wide._key_replaces IS 'internal: whether a shadow''s key makes an index needless';

CREATE FUNCTION wide._create_shadow(tbl regclass, partition_key text, clustering_key text) RETURNS regclass
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = error AS $$
DECLARE
    shadow text := wide._log_name(tbl) || '_rows';
    is_wide bool := wide._options_of(tbl) IS NOT NULL;
    options jsonb := coalesce(wide._options_of(tbl) - 'store', '{"allow_filtering": "true", "allow_joins": "true"}')
                     || jsonb_build_object('partition_key', partition_key,
                                           'clustering_key', nullif(btrim(clustering_key), ''));
    tablespace name;
    storage_options text;
BEGIN
    IF partition_key IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'the partition key must not be null';
    END IF;

    -- Cells are numbered by attnum, so the shadow has the table's dropped columns too.
    EXECUTE format('CREATE FOREIGN TABLE %s (%s) SERVER wide OPTIONS (%s)', shadow,
        (SELECT string_agg(CASE WHEN attisdropped THEN format('wide_dropped_%s int', attnum)
                                ELSE format('%I %s%s', attname, format_type(atttypid, atttypmod),
                                            ' COLLATE ' || nullif(attcollation, 0)::regcollation) END,
                           ', ' ORDER BY attnum)
         FROM pg_attribute WHERE attrelid = tbl AND attnum > 0),
        (SELECT string_agg(format('%I %L', key, value), ', ') FROM jsonb_each_text(options) WHERE value IS NOT NULL));
    PERFORM wide._run_all(ARRAY(
        SELECT format('ALTER FOREIGN TABLE %s DROP wide_dropped_%s', shadow, attnum)
        FROM pg_attribute WHERE attrelid = tbl AND attisdropped
        UNION ALL
        SELECT format('ALTER FOREIGN TABLE %s OWNER TO %s', shadow, relowner::regrole) FROM pg_class WHERE oid = tbl));

    IF EXISTS (SELECT FROM pg_index WHERE indrelid = tbl AND indisunique AND indisvalid
                                      AND (indisprimary OR wide._key_replaces(indexrelid, shadow::regclass))) THEN
        EXECUTE format('ALTER FOREIGN TABLE %s OPTIONS (on_conflict ''error'')', shadow);
    END IF;
    IF is_wide THEN
        PERFORM wide._run_all(ARRAY(
            SELECT format('ALTER FOREIGN TABLE %s ALTER %I OPTIONS (static ''true'')', shadow, static)
            FROM wide._statics_of(tbl) AS static
            WHERE ARRAY(SELECT name FROM wide._key_of(tbl) WHERE partitions ORDER BY n)
                  = ARRAY(SELECT name FROM wide._key_of(shadow::regclass) WHERE partitions ORDER BY n)
              AND static <> ALL (SELECT name FROM wide._key_of(shadow::regclass))
              AND options->>'clustering_key' IS NOT NULL));
    END IF;

    SELECT spcname, CASE WHEN is_wide THEN array_to_string(reloptions, ', ') END INTO tablespace, storage_options
    FROM pg_class AS c LEFT JOIN pg_tablespace AS t ON t.oid = reltablespace
    WHERE c.oid = CASE WHEN is_wide THEN (SELECT store FROM wide._table_state(tbl)) ELSE tbl END;
    PERFORM wide._run_all(ARRAY(
        SELECT format('ALTER TABLE %s %s', store, change)
        FROM wide._table_state(shadow::regclass),
             unnest(ARRAY['SET TABLESPACE ' || quote_ident(tablespace), 'SET (' || storage_options || ')']) AS change
        WHERE change IS NOT NULL));
    RETURN shadow::regclass;
END
$$;
COMMENT ON FUNCTION wide._create_shadow IS 'internal: makes an empty wide table with a table''s columns and a new key';

CREATE FUNCTION wide._plan_views(tbl regclass, shadow regclass) RETURNS wide._view_plan[]
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    options jsonb := wide._options_of(tbl);
    plans wide._view_plan[];
BEGIN
    IF options IS NULL THEN
        -- Indexes that differ only in their operator classes become one view.
        RETURN ARRAY(
            SELECT plan FROM (
                SELECT plan, indexrelid, indisunique,
                       row_number() OVER (PARTITION BY plan.partition_key, plan.clustering_key, plan.columns, plan.filter
                                          ORDER BY indisunique DESC, indexrelid) AS rank
                FROM pg_index, wide._plan_of_index(indexrelid) AS plan
                WHERE indrelid = tbl AND indisvalid AND wide._index_flaw(indexrelid) IS NULL
                  AND NOT wide._key_replaces(indexrelid, shadow)) AS indexes
            WHERE rank = 1 OR indisunique ORDER BY indexrelid);
    END IF;

    -- The old key of a strict table stays unique.
    plans := ARRAY(SELECT wide._plan_of_view(wide._views_of(tbl)));
    RETURN plans || ARRAY(
        SELECT wide._index_plan(nspname, wide._free_name(relnamespace, relname, 'pkey'), options->>'partition_key',
                                options->>'clustering_key', true, '{}', NULL, NULL)
        FROM pg_class AS c JOIN pg_namespace AS s ON s.oid = relnamespace
        WHERE c.oid = tbl AND lower(btrim(options->>'on_conflict')) = 'error'
          AND EXISTS (SELECT name FROM wide._key_of(shadow) EXCEPT SELECT name FROM wide._key_of(tbl))
          AND NOT EXISTS (
              SELECT FROM wide._views_of(tbl) AS view, wide._view_info(view) AS info
              WHERE NOT info.manual AND info.filter IS NULL AND wide._options_of(view) ? 'unique_columns'
                AND ARRAY(SELECT expression FROM wide._key_of(view)
                          WHERE n <= (wide._options_of(view)->>'unique_columns')::int)
                    <@ ARRAY(SELECT expression FROM wide._key_of(tbl))));
END
$$;
COMMENT ON FUNCTION wide._plan_views IS 'internal: the views that a table will have under its shadow''s key';

CREATE FUNCTION wide._free_name(schema oid, stem text, suffix text) RETURNS text
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_sql_free_name';
COMMENT ON FUNCTION wide._free_name IS 'internal: a name that no relation of the schema has';

CREATE FUNCTION wide._rehearse_convert(tbl regclass, partition_key text, clustering_key text) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    shadow regclass;
    key text[];
    plan wide._view_plan;
    obstacles text[];
    codes text[];
BEGIN
    BEGIN
        shadow := wide._create_shadow(tbl, partition_key, clustering_key);
        key := ARRAY(SELECT name FROM wide._key_of(shadow) ORDER BY n);
        obstacles := ARRAY(SELECT wide._convert_obstacles(tbl, shadow));
        FOREACH plan IN ARRAY wide._plan_views(tbl, shadow) LOOP
            BEGIN
                PERFORM wide.drop_view(wide._define_planned(shadow, plan, 'wide_convert_' || tbl::oid || '_view'));
            EXCEPTION WHEN feature_not_supported OR syntax_error_or_access_rule_violation THEN
                obstacles := obstacles || format('index %I.%I cannot become a view: %s.', plan.schema, plan.name,
                                                 regexp_replace(SQLERRM, ' named in option "\w+"', ''));
            END;
        END LOOP;
        RAISE SQLSTATE 'WF000';  -- to roll back
    EXCEPTION WHEN SQLSTATE 'WF000' THEN
    END;

    SELECT obstacles || array_agg(sentence), array_agg(code) INTO obstacles, codes FROM wide._key_obstacles(tbl, key);
    PERFORM wide._refuse('convert', tbl, obstacles,
                         CASE WHEN cardinality(obstacles) = cardinality(codes) THEN codes[1] ELSE '0A000' END);
END
$$;
COMMENT ON FUNCTION wide._rehearse_convert IS 'internal: fails with all that cannot carry over, and changes nothing';

CREATE FUNCTION wide._switch_over(tbl regclass, partition_key text, clustering_key text) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    shadow regclass := wide._create_shadow(tbl, partition_key, clustering_key);
    plans wide._view_plan[] := wide._plan_views(tbl, shadow);
    latest wide._view_plan[];
    views regclass[];
BEGIN
    FOR n IN 1 .. cardinality(plans) LOOP
        views[n] := wide._define_planned(shadow, plans[n], format('wide_convert_%s_view%s', tbl::oid, n));
    END LOOP;
    PERFORM wide._fill_shadow(tbl, shadow);

    -- The table is locked. Some DDL, such as CREATE VIEW and GRANT, has not had to wait.
    PERFORM wide._refuse('convert', tbl, ARRAY(SELECT wide._convert_obstacles(tbl, shadow)));
    latest := wide._plan_views(tbl, shadow);
    IF ARRAY(SELECT to_jsonb(plan) - 'epilogue' FROM unnest(latest) AS plan)
       <> ARRAY(SELECT to_jsonb(plan) - 'epilogue' FROM unnest(plans) AS plan) THEN
        RAISE serialization_failure USING MESSAGE = format('the views of %s changed during its conversion', tbl),
                                          HINT = 'Call wide.convert() again.';
    END IF;

    PERFORM wide._drop_log(tbl);
    IF wide._options_of(tbl) IS NULL THEN
        PERFORM wide._run_all(ARRAY(
            SELECT coalesce('ALTER TABLE ' || tbl || ' DROP CONSTRAINT ' || quote_ident(conname),
                            'DROP INDEX ' || indexrelid::regclass)
            FROM pg_index LEFT JOIN pg_constraint ON conindid = indexrelid AND conrelid = tbl WHERE indrelid = tbl
            UNION ALL
            SELECT format('ALTER TABLE %s ALTER %I SET COMPRESSION default', tbl, attname)
            FROM pg_attribute WHERE attrelid = tbl AND NOT attisdropped AND attcompression <> ''));
    ELSE
        -- No row is read to make a column NOT NULL while it is still in the key.
        PERFORM wide.drop_view(view) FROM unnest(ARRAY(SELECT wide._views_of(tbl))) AS view;
        PERFORM wide._run_all(ARRAY(
            SELECT format('ALTER FOREIGN TABLE ONLY %s ALTER %I SET NOT NULL', tbl, name)
            FROM (SELECT name FROM wide._key_of(tbl) EXCEPT SELECT name FROM wide._key_of(shadow)) AS leaving));
    END IF;
    PERFORM wide._take_shadow(tbl, shadow);
    FOR n IN 1 .. cardinality(plans) LOOP
        PERFORM wide._run_all(format('ALTER FOREIGN TABLE %s RENAME TO %I', views[n], latest[n].name) || latest[n].epilogue);
    END LOOP;
END
$$;
COMMENT ON FUNCTION wide._switch_over IS 'internal: the last transaction of wide.convert()';

CREATE FUNCTION wide._tell_converted(tbl regclass) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    name name := (SELECT relname FROM pg_class WHERE oid = tbl);
BEGIN
    RAISE NOTICE USING MESSAGE = format('wide table "%s" is exempt from the filter and join guards', name),
        DETAIL = 'A query that gives neither its partition key nor that of a view reads the whole table.',
        HINT = format('To have such queries refused, run ALTER FOREIGN TABLE %s OPTIONS (DROP allow_filtering, DROP allow_joins).', tbl);
    IF NOT wide._options_of(tbl) ? 'on_conflict' THEN
        RAISE NOTICE USING MESSAGE = format('an INSERT into "%s" now overwrites the row that has its key', name),
            DETAIL = 'The table had no primary key.',
            HINT = format('To have it refused, run ALTER FOREIGN TABLE %s OPTIONS (on_conflict ''error'').', tbl);
    END IF;
    IF NOT wide._is_preloaded() THEN
        RAISE NOTICE USING MESSAGE = format('ON CONFLICT with a list of columns needs wide_fdw to be loaded as a session starts'),
            HINT = format('As a superuser, run ALTER DATABASE %I SET session_preload_libraries = wide_fdw.', current_database());
    END IF;
END
$$;
COMMENT ON FUNCTION wide._tell_converted IS 'internal: says what the owner of a newly wide table should know';

-- A procedure with a SET clause cannot commit, so this one names nothing unqualified.
CREATE PROCEDURE wide.convert(tbl regclass, partition_key text, clustering_key text = NULL)
    LANGUAGE plpgsql AS $$
DECLARE
    was_ordinary pg_catalog.bool;
BEGIN
    PERFORM wide._check_convertible(tbl, true);
    PERFORM wide._begin_convert(tbl);
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    PERFORM wide._drop_log(tbl);
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    PERFORM wide._rehearse_convert(tbl, partition_key, clustering_key);
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    was_ordinary := wide._options_of(tbl) IS NULL;
    PERFORM wide._create_log(tbl);
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    BEGIN
        PERFORM wide._switch_over(tbl, partition_key, clustering_key);
    EXCEPTION WHEN OTHERS THEN
        PERFORM wide._drop_log(tbl);
        COMMIT;
        RAISE;
    END;
    COMMIT;
    IF was_ordinary THEN
        PERFORM wide._tell_converted(tbl);
    END IF;
END
$$;
COMMENT ON PROCEDURE wide.convert IS 'makes an ordinary table wide, or gives a wide one a new key, while it is in use';
