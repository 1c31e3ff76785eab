-- From a query to a design.

CREATE FUNCTION wide.advise(query text, name text = NULL,
                            OUT partition_key text, OUT clustering_key text, OUT ddl text,
                            OUT rewritten text, OUT cql text, OUT partition_rows bigint,
                            OUT partition_bytes bigint, OUT notes text[])
    AS 'MODULE_PATHNAME', 'wide_advise' LANGUAGE c STABLE;
COMMENT ON FUNCTION wide.advise IS 'design the wide table that would serve a query over ordinary tables';
