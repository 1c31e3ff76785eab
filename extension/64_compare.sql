-- The two designs side by side.

CREATE FUNCTION wide._trial(normalized text, query_first text, iterations integer, timing boolean)
    RETURNS TABLE (design text, rows bigint, same_rows boolean, tables regclass[],
                   median_ms float8, buffers bigint, planning_ms float8)
    AS 'MODULE_PATHNAME', 'wide_run_trial' LANGUAGE c STRICT ROWS 2;
COMMENT ON FUNCTION wide._trial IS 'internal: runs two queries in turn and measures them';

CREATE FUNCTION wide._stored_bytes(tables regclass[]) RETURNS bigint
LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce(sum(CASE w.fdwname WHEN 'wide_fdw' THEN wide.size(t) ELSE pg_total_relation_size(t) END), 0)
    FROM unnest(tables) t
    LEFT JOIN pg_foreign_table f ON f.ftrelid = t
    LEFT JOIN pg_foreign_server s ON s.oid = f.ftserver
    LEFT JOIN pg_foreign_data_wrapper w ON w.oid = s.srvfdw
$$;
COMMENT ON FUNCTION wide._stored_bytes IS 'internal: what tables take on disk, with their indexes';

-- By statistics, or else by counting. NULL if the caller may not know.
CREATE FUNCTION wide._row_count(tbl regclass) RETURNS numeric
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    total numeric := (SELECT reltuples::float8 FROM pg_class
                      WHERE oid = tbl AND relkind = 'r' AND reltuples > 0);
BEGIN
    IF total IS NULL AND has_any_column_privilege(tbl, 'SELECT') THEN
        EXECUTE format('SELECT count(*) FROM %s', tbl) INTO total;
    END IF;
    RETURN total;
END
$$;
COMMENT ON FUNCTION wide._row_count IS 'internal: about how many rows a table has';

CREATE FUNCTION wide._upkeep(copy regclass) RETURNS TABLE (tbl regclass, writes float8)
    AS 'MODULE_PATHNAME', 'wide_copy_upkeep' LANGUAGE c STRICT ROWS 3;
COMMENT ON FUNCTION wide._upkeep IS 'internal: rows of a denormalized view that one changed row of each table writes';

-- A row of a view of a wide table comes from one row of that table, so the average row is in
-- (rows of the view) / (rows of the table) of them. A view of a copy is written as the copy is.
CREATE FUNCTION wide._extra_writes(tables regclass[]) RETURNS jsonb
LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
    WITH copies AS MATERIALIZED (
        SELECT name, base, wide._row_count(name) / nullif(wide._row_count(base), 0) AS share
        FROM wide.views WHERE name = ANY (tables) AND refresh = 'immediate' AND base IS NOT NULL
    ), followed AS (
        SELECT tbl, writes::numeric FROM (SELECT unnest(tables) UNION SELECT base FROM copies) t (copy),
                                         wide._upkeep(copy)
        UNION ALL
        SELECT coalesce(tbl, base), share * coalesce(writes::numeric, 1)
        FROM copies LEFT JOIN wide._upkeep(base) ON true
    )
    SELECT coalesce(jsonb_object_agg(relname, trim_scale(round(writes, 2))), '{}')
    FROM (SELECT tbl, sum(writes) AS writes FROM followed GROUP BY tbl) w
    JOIN pg_class ON oid = tbl
$$;
COMMENT ON FUNCTION wide._extra_writes IS 'internal: rows of views that one changed row of each table writes';

-- It has no search_path of its own, because the caller's resolves the queries.
CREATE FUNCTION wide.compare(normalized text, query_first text, iterations integer = 100,
                             timing boolean = true)
    RETURNS TABLE (design text, rows bigint, same_rows boolean, median_ms float8, buffers bigint,
                   tables integer, bytes bigint, extra_writes jsonb, planning_ms float8)
    LANGUAGE sql STRICT ROWS 2
BEGIN ATOMIC
    SELECT t.design, t.rows, t.same_rows, round(t.median_ms::numeric, 4), t.buffers,
           cardinality(t.tables), wide._stored_bytes(t.tables), wide._extra_writes(t.tables),
           round(t.planning_ms::numeric, 4)
    FROM wide._trial(normalized, query_first, iterations, timing) t;
END;
COMMENT ON FUNCTION wide.compare IS 'measure two queries for the same rows, and what each design costs';

CREATE FUNCTION wide.compare_writes(statement text, copy regclass, iterations integer = 100)
    RETURNS TABLE (design text, rows bigint, median_ms float8, buffers bigint, wal_bytes bigint,
                   extra_writes bigint)
    AS 'MODULE_PATHNAME', 'wide_compare_writes' LANGUAGE c STRICT ROWS 2;
COMMENT ON FUNCTION wide.compare_writes IS 'measure a statement without a copy and with it, and change nothing';
