CREATE FUNCTION wide.get_stats()
    RETURNS TABLE (shared_bytes bigint, used_bytes bigint, memtables int, evictions bigint, workers int)
    LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'wide_get_stats';
COMMENT ON FUNCTION wide.get_stats() IS 'the row of wide.stats';

CREATE VIEW wide.stats AS SELECT * FROM wide.get_stats();
COMMENT ON VIEW wide.stats IS 'how full the server''s memory for memtables is, and how many workers run';

CREATE FUNCTION wide.get_progress()
    RETURNS TABLE (pid int, name regclass, job text, started timestamptz,
                   done bigint, total bigint, unit text)
    LANGUAGE c ROWS 4 AS 'MODULE_PATHNAME', 'wide_get_progress';
COMMENT ON FUNCTION wide.get_progress() IS 'the rows of wide.progress';

CREATE VIEW wide.progress AS
    SELECT *, round(100.0 * least(done, total) / nullif(total, 0), 1) AS percent
    FROM wide.get_progress();
COMMENT ON VIEW wide.progress IS 'the flushes, compactions and builds under way in this database';

GRANT SELECT ON wide.stats, wide.progress TO PUBLIC;
