-- How timeuuids compare. The operators, min and max are in pg_catalog, the one schema that
-- every search_path holds.

CREATE FUNCTION wide.timeuuid_eq(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'uuid_eq' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_eq(wide.timeuuid, wide.timeuuid)
    IS 'implementation of = operator';

CREATE FUNCTION wide.timeuuid_ne(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'uuid_ne' LANGUAGE internal IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_ne(wide.timeuuid, wide.timeuuid)
    IS 'implementation of <> operator';

CREATE FUNCTION wide.timeuuid_lt(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_timeuuid_lt' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_lt(wide.timeuuid, wide.timeuuid)
    IS 'implementation of < operator';

CREATE FUNCTION wide.timeuuid_le(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_timeuuid_le' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_le(wide.timeuuid, wide.timeuuid)
    IS 'implementation of <= operator';

CREATE FUNCTION wide.timeuuid_ge(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_timeuuid_ge' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_ge(wide.timeuuid, wide.timeuuid)
    IS 'implementation of >= operator';

CREATE FUNCTION wide.timeuuid_gt(wide.timeuuid, wide.timeuuid) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_timeuuid_gt' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_gt(wide.timeuuid, wide.timeuuid)
    IS 'implementation of > operator';

CREATE OPERATOR pg_catalog.= (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_eq,
    COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR pg_catalog.= (wide.timeuuid, wide.timeuuid) IS 'equal';

CREATE OPERATOR pg_catalog.<> (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_ne,
    COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR pg_catalog.<> (wide.timeuuid, wide.timeuuid) IS 'not equal';

CREATE OPERATOR pg_catalog.< (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_lt,
    COMMUTATOR = >, NEGATOR = >=, RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR pg_catalog.< (wide.timeuuid, wide.timeuuid) IS 'earlier';

CREATE OPERATOR pg_catalog.<= (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_le,
    COMMUTATOR = >=, NEGATOR = >, RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR pg_catalog.<= (wide.timeuuid, wide.timeuuid) IS 'earlier or equal';

CREATE OPERATOR pg_catalog.>= (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_ge,
    COMMUTATOR = <=, NEGATOR = <, RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR pg_catalog.>= (wide.timeuuid, wide.timeuuid) IS 'later or equal';

CREATE OPERATOR pg_catalog.> (
    LEFTARG = wide.timeuuid, RIGHTARG = wide.timeuuid, FUNCTION = wide.timeuuid_gt,
    COMMUTATOR = <, NEGATOR = <=, RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR pg_catalog.> (wide.timeuuid, wide.timeuuid) IS 'later';

CREATE FUNCTION wide.timeuuid_cmp(wide.timeuuid, wide.timeuuid) RETURNS integer
    AS 'MODULE_PATHNAME', 'wide_timeuuid_cmp' LANGUAGE c IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_cmp(wide.timeuuid, wide.timeuuid) IS 'less-equal-greater';

CREATE FUNCTION wide.timeuuid_hash(wide.timeuuid) RETURNS integer
    AS 'uuid_hash' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_hash(wide.timeuuid) IS 'hash';

CREATE FUNCTION wide.timeuuid_hash_extended(wide.timeuuid, bigint) RETURNS bigint
    AS 'uuid_hash_extended' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_hash_extended(wide.timeuuid, bigint) IS 'hash';

CREATE OPERATOR CLASS wide.timeuuid_ops DEFAULT FOR TYPE wide.timeuuid USING btree AS
    OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
    FUNCTION 1 wide.timeuuid_cmp(wide.timeuuid, wide.timeuuid),
    FUNCTION 4 btequalimage(oid);
COMMENT ON OPERATOR CLASS wide.timeuuid_ops USING btree IS 'timeuuids in the order of their times';
COMMENT ON OPERATOR FAMILY wide.timeuuid_ops USING btree IS 'timeuuids in the order of their times';

CREATE OPERATOR CLASS wide.timeuuid_ops DEFAULT FOR TYPE wide.timeuuid USING hash AS
    OPERATOR 1 =,
    FUNCTION 1 wide.timeuuid_hash(wide.timeuuid),
    FUNCTION 2 wide.timeuuid_hash_extended(wide.timeuuid, bigint);
COMMENT ON OPERATOR CLASS wide.timeuuid_ops USING hash IS 'timeuuids by their bytes';
COMMENT ON OPERATOR FAMILY wide.timeuuid_ops USING hash IS 'timeuuids by their bytes';

CREATE FUNCTION wide.timeuuid_smaller(wide.timeuuid, wide.timeuuid) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_smaller' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_smaller(wide.timeuuid, wide.timeuuid) IS 'smaller of two';

CREATE AGGREGATE pg_catalog.min(wide.timeuuid) (
    SFUNC = wide.timeuuid_smaller, COMBINEFUNC = wide.timeuuid_smaller, STYPE = wide.timeuuid,
    SORTOP = <, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pg_catalog.min(wide.timeuuid) IS 'the earliest of the timeuuids';

CREATE FUNCTION wide.timeuuid_larger(wide.timeuuid, wide.timeuuid) RETURNS wide.timeuuid
    AS 'MODULE_PATHNAME', 'wide_timeuuid_larger' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.timeuuid_larger(wide.timeuuid, wide.timeuuid) IS 'larger of two';

CREATE AGGREGATE pg_catalog.max(wide.timeuuid) (
    SFUNC = wide.timeuuid_larger, COMBINEFUNC = wide.timeuuid_larger, STYPE = wide.timeuuid,
    SORTOP = >, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pg_catalog.max(wide.timeuuid) IS 'the latest of the timeuuids';
