CREATE FUNCTION wide._index_terms(value anyelement, cql_type text, keyspace regnamespace, recipe text) RETURNS bigint[]
    AS 'MODULE_PATHNAME', 'wide_index_terms' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION wide._index_terms IS 'internal: the hashes under which a CQL index keeps a value';
