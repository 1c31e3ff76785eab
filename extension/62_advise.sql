-- From a query to a design.

CREATE FUNCTION wide.advise(query text, name text = NULL,
                            OUT partition_key text, OUT clustering_key text, OUT ddl text,
                            OUT rewritten text, OUT cql text, OUT partition_rows bigint,
                            OUT partition_bytes bigint, OUT notes text[])
    AS 'MODULE_PATHNAME', 'wide_advise' LANGUAGE c STABLE;
COMMENT ON FUNCTION wide.advise IS 'design the wide table that would serve a query over ordinary tables';

CREATE FUNCTION wide.distinct_elements(elements anyarray) RETURNS anyarray
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT ARRAY(SELECT DISTINCT pg_catalog.unnest(elements) ORDER BY 1)
$$;
COMMENT ON FUNCTION wide.distinct_elements IS 'the elements of an array, each once and in order';
