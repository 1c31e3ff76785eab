-- Items, batches, counters, TTLs and write times. All run with the caller's privileges.

CREATE FUNCTION wide.put(tbl regclass, item jsonb, ttl interval = NULL, writetime timestamptz = NULL,
                         if_not_exists boolean = false, replace boolean = false) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_put' LANGUAGE c;
COMMENT ON FUNCTION wide.put IS 'insert a JSON object as a row of a wide table';

CREATE FUNCTION wide.batch(statements text[], ttl interval = NULL, writetime timestamptz = NULL,
                           require_rows boolean = false)
    RETURNS bigint AS 'MODULE_PATHNAME', 'wide_batch' LANGUAGE c;
COMMENT ON FUNCTION wide.batch IS 'run INSERT, UPDATE and DELETE statements, all or none';

CREATE FUNCTION wide.increment(tbl regclass, key jsonb, col text, delta bigint = 1) RETURNS bigint
    AS 'MODULE_PATHNAME', 'wide_increment' LANGUAGE c;
COMMENT ON FUNCTION wide.increment IS 'add to a counter, creating its row if need be';

CREATE FUNCTION wide.using_ttl(ttl interval) RETURNS void
    AS 'MODULE_PATHNAME', 'wide_using_ttl' LANGUAGE c;
COMMENT ON FUNCTION wide.using_ttl IS 'set the TTL of writes for the rest of the transaction';

CREATE FUNCTION wide.ttl(rec record, col text = NULL) RETURNS interval
    AS 'MODULE_PATHNAME', 'wide_ttl' LANGUAGE c STABLE PARALLEL RESTRICTED COST 500;
COMMENT ON FUNCTION wide.ttl IS 'the time that a row or one of its columns has left, or NULL';

CREATE FUNCTION wide.writetime(rec record, col text = NULL) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'wide_writetime' LANGUAGE c STABLE PARALLEL RESTRICTED COST 500;
COMMENT ON FUNCTION wide.writetime IS 'when a row or one of its columns was written';

-- Reading the whole table is its job, so the guard stands aside.
CREATE FUNCTION wide.apply_ttl(tbl regclass, ttl interval, filter text = NULL, since text = NULL,
                               overwrite boolean = false, dry_run boolean = false) RETURNS bigint
    AS 'MODULE_PATHNAME', 'wide_apply_ttl' LANGUAGE c
    SET wide.allow_filtering = on SET wide.joins = 'any';
COMMENT ON FUNCTION wide.apply_ttl IS 'give an expiry to stored rows, keeping their write times';

CREATE FUNCTION wide.instant(value jsonb) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'wide_instant' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.instant IS 'the time in a JSON value: ISO 8601 or epoch seconds';
