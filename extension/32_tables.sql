CREATE FUNCTION wide._table_state(tbl regclass)
    RETURNS TABLE (store regclass, bytes bigint, runs bigint, estimated_rows bigint,
                   tombstones bigint, compaction_behind bool, first_expiry timestamptz)
    LANGUAGE c STRICT ROWS 1 AS 'MODULE_PATHNAME', 'wide_table_state';
COMMENT ON FUNCTION wide._table_state IS 'internal: what wide.tables shows of a store';

CREATE VIEW wide.tables AS
SELECT t.ftrelid::regclass AS name,
       options.value->>'partition_key' AS partition_key,
       options.value->>'clustering_key' AS clustering_key,
       state.store, state.bytes, state.runs, state.estimated_rows, state.tombstones,
       state.compaction_behind,
       ttl.default_ttl IS NOT NULL OR options.value ? 'ttl_column'
           OR state.first_expiry IS NOT NULL AS expires,
       ttl.default_ttl,
       options.value->>'ttl_column' AS ttl_column,
       state.first_expiry,
       pg_stat_get_live_tuples(state.store) AS live_rows,
       pg_stat_get_numscans(state.store) AS reads,
       pg_stat_get_tuples_inserted(state.store) + pg_stat_get_tuples_updated(state.store)
           + pg_stat_get_tuples_deleted(state.store) AS writes,
       -- src/host/statistics.c keeps these two in fields that a foreign table has no use for.
       pg_stat_get_last_vacuum_time(t.ftrelid) AS last_flush,
       pg_stat_get_last_autovacuum_time(t.ftrelid) AS last_compaction
FROM pg_foreign_table AS t
CROSS JOIN LATERAL wide._table_state(t.ftrelid) AS state
CROSS JOIN LATERAL (SELECT jsonb_object_agg(option_name, option_value)
                    FROM pg_options_to_table(t.ftoptions)) AS options (value)
CROSS JOIN LATERAL (SELECT nullif((options.value->>'default_ttl')::interval, '0')) AS ttl (default_ttl)
WHERE NOT options.value ? 'feed';
COMMENT ON VIEW wide.tables IS 'each wide table that the caller owns or may read: its keys, storage, expiry and activity';
GRANT SELECT ON wide.tables TO PUBLIC;
