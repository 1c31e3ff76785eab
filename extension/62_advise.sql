-- From a query to a design.

CREATE FUNCTION wide.advise(query text, name text = NULL,
                            OUT partition_key text, OUT clustering_key text, OUT ddl text,
                            OUT rewritten text, OUT cql text, OUT partition_rows bigint,
                            OUT partition_bytes bigint, OUT notes text[])
    AS 'MODULE_PATHNAME', 'wide_advise' LANGUAGE c STABLE;
COMMENT ON FUNCTION wide.advise IS 'design the wide table that would serve a query over ordinary tables';

CREATE FUNCTION wide.advise_workload(queries text[] = NULL, top integer = 20)
    RETURNS TABLE (query text, calls bigint, verdict text, ddl text, rewritten text, notes text[])
    AS 'MODULE_PATHNAME', 'wide_advise_workload' LANGUAGE c ROWS 20;
COMMENT ON FUNCTION wide.advise_workload IS 'judge many queries, by default the costliest reads of pg_stat_statements';

CREATE FUNCTION wide.distinct_elements(elements anyarray) RETURNS anyarray
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE AS $$
    SELECT ARRAY(SELECT DISTINCT pg_catalog.unnest(elements) ORDER BY 1)
$$;
COMMENT ON FUNCTION wide.distinct_elements IS 'the elements of an array, each once and in order';
