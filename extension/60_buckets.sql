-- Buckets of time, to keep a partition from growing without end.

CREATE FUNCTION wide.bucket(ts timestamptz, width interval) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'wide_bucket' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.bucket IS 'the start, in UTC, of the bucket that a time is in';

CREATE FUNCTION wide.buckets(first timestamptz, last timestamptz, width interval)
    RETURNS timestamptz[]
    AS 'MODULE_PATHNAME', 'wide_buckets' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.buckets IS 'every bucket from that of one time to that of another';
