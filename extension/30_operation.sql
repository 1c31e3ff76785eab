CREATE FUNCTION wide.flush(tbl regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_flush_table';
COMMENT ON FUNCTION wide.flush(regclass) IS 'writes a wide table''s memtable out as a run';

CREATE FUNCTION wide.compact(tbl regclass) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_compact_table';
COMMENT ON FUNCTION wide.compact(regclass) IS 'merges all of a wide table, and gives back free space';

CREATE FUNCTION wide.size(tbl regclass) RETURNS bigint
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_size';
COMMENT ON FUNCTION wide.size(regclass) IS 'bytes that a wide table takes on disk';

CREATE FUNCTION wide.runs(tbl regclass)
    RETURNS TABLE (id bigint, kind text, tier bigint, bytes bigint, records bigint,
                   tombstones bigint, partitions bigint, min_token bigint, max_token bigint,
                   frozen bool, first_expiry timestamptz, last_expiry timestamptz)
    LANGUAGE c STRICT ROWS 20 AS 'MODULE_PATHNAME', 'wide_runs';
COMMENT ON FUNCTION wide.runs(regclass) IS 'the logs and runs of a wide table, newest first';

CREATE FUNCTION wide.verify(tbl regclass) RETURNS SETOF text
    LANGUAGE c STRICT ROWS 1 AS 'MODULE_PATHNAME', 'wide_verify';
COMMENT ON FUNCTION wide.verify(regclass) IS 'each fault in a wide table''s storage; none when it is sound';
