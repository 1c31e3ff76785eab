-- No SET clause: unqualified CQL names follow the caller's search_path, and USE changes it.
CREATE FUNCTION wide.cql(script text, params jsonb = NULL) RETURNS SETOF json
    AS 'MODULE_PATHNAME', 'wide_cql' LANGUAGE c VOLATILE ROWS 10;
COMMENT ON FUNCTION wide.cql(text, jsonb) IS
    'runs CQL, and returns rows as SELECT JSON spells them; params fill ? or :name';

CREATE FUNCTION wide.describe(tbl regclass) RETURNS text
    AS 'MODULE_PATHNAME', 'wide_describe' LANGUAGE c STABLE STRICT;
COMMENT ON FUNCTION wide.describe(regclass) IS 'CQL that makes a wide table again';

CREATE FUNCTION wide.uuid_rank(id uuid) RETURNS bytea
    AS 'MODULE_PATHNAME', 'wide_uuid_rank' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide.uuid_rank(uuid) IS 'bytes that sort as Cassandra sorts the uuid';

CREATE FUNCTION wide._fits_cql(value anyelement, cql_type text, user_types regtype[]) RETURNS boolean
    AS 'MODULE_PATHNAME', 'wide_fits_cql' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide._fits_cql IS 'internal: the constraint by which a domain tells the CQL type of its values';
