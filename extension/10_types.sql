-- Types that Cassandra has and PostgreSQL lacks, and the token of a partition key.

CREATE FUNCTION wide.token(VARIADIC "any") RETURNS bigint
    AS 'MODULE_PATHNAME', 'wide_token' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.token("any") IS 'Cassandra''s Murmur3 token of a partition key';

CREATE DOMAIN wide.counter AS bigint;
COMMENT ON DOMAIN wide.counter IS 'a count that is changed by adding to it, as CQL''s counter';

CREATE DOMAIN wide.tinyint AS smallint CONSTRAINT one_byte CHECK (VALUE BETWEEN -128 AND 127);
COMMENT ON DOMAIN wide.tinyint IS 'a one-byte integer, with the token of CQL''s tinyint';
COMMENT ON CONSTRAINT one_byte ON DOMAIN wide.tinyint IS 'from -128 to 127';

-- NaN and the infinities have no scale.
CREATE DOMAIN wide.varint AS numeric
    CONSTRAINT whole_number CHECK (VALUE IS NULL OR min_scale(VALUE) IS NOT DISTINCT FROM 0);
COMMENT ON DOMAIN wide.varint IS 'a whole number of any size, with the token of CQL''s varint';
COMMENT ON CONSTRAINT whole_number ON DOMAIN wide.varint IS 'finite, with no fraction';

CREATE TYPE wide.timeuuid;

CREATE FUNCTION wide.timeuuid_in(cstring) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_in(cstring) IS 'I/O';

CREATE FUNCTION wide.timeuuid_out(wide.timeuuid) RETURNS cstring
    AS 'uuid_out' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_out(wide.timeuuid) IS 'I/O';

CREATE FUNCTION wide.timeuuid_recv(internal) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_recv(internal) IS 'I/O';

CREATE FUNCTION wide.timeuuid_send(wide.timeuuid) RETURNS bytea
    AS 'uuid_send' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_send(wide.timeuuid) IS 'I/O';

CREATE TYPE wide.timeuuid (
    INPUT = wide.timeuuid_in, OUTPUT = wide.timeuuid_out,
    RECEIVE = wide.timeuuid_recv, SEND = wide.timeuuid_send, LIKE = uuid
);
COMMENT ON TYPE wide.timeuuid IS 'a version 1 uuid that sorts by its time, as in Cassandra';

CREATE FUNCTION wide.timeuuid(uuid) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_from_uuid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid(uuid) IS 'convert a version 1 uuid to timeuuid';

-- Neither cast is implicit, or a comparison with a uuid would quietly take one of two orders.
CREATE CAST (uuid AS wide.timeuuid) WITH FUNCTION wide.timeuuid(uuid) AS ASSIGNMENT;
COMMENT ON CAST (uuid AS wide.timeuuid) IS 'refuses a uuid that is not of version 1';
CREATE CAST (wide.timeuuid AS uuid) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (wide.timeuuid AS uuid) IS 'the same bytes, in the order of uuid';

CREATE FUNCTION wide.gen_timeuuid() RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_gen_timeuuid' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.gen_timeuuid() IS 'a new timeuuid of the present time';

CREATE FUNCTION wide.gen_timeuuid(ts timestamptz) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_gen_timeuuid_at' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.gen_timeuuid(timestamptz) IS 'a new timeuuid of the given time';

CREATE FUNCTION wide.min_timeuuid(ts timestamptz) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_min_timeuuid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.min_timeuuid(timestamptz) IS 'the least timeuuid of a millisecond';

CREATE FUNCTION wide.max_timeuuid(ts timestamptz) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_max_timeuuid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.max_timeuuid(timestamptz) IS 'the greatest timeuuid of a millisecond';

CREATE FUNCTION wide.timeuuid_time(id wide.timeuuid) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'wide_timeuuid_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_time(wide.timeuuid) IS 'the time that a timeuuid holds';
