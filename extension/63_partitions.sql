-- Seeing skew. Both functions read the whole table, with the caller's privileges.

CREATE FUNCTION wide._partition_columns(tbl regclass) RETURNS name[]
    AS 'MODULE_PATHNAME', 'wide_partition_columns' LANGUAGE c STABLE STRICT;
COMMENT ON FUNCTION wide._partition_columns IS 'internal: the partition key of a wide table';

CREATE FUNCTION wide.partitions(tbl regclass)
    RETURNS TABLE (key jsonb, token bigint, rows bigint, bytes bigint, share float8)
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    columns text;
    fields text;
    sizes text;
BEGIN
    SELECT string_agg(format('t.%I', c), ', ' ORDER BY n), string_agg(format('%L, t.%1$I', c), ', ')
    INTO columns, fields
    FROM unnest(wide._partition_columns(tbl)) WITH ORDINALITY u (c, n);

    SELECT string_agg(format('coalesce(pg_column_size(t.%I), 0)', attname), ' + ') INTO sizes
    FROM pg_attribute WHERE attrelid = tbl AND attnum > 0 AND NOT attisdropped;

    RETURN QUERY EXECUTE format(
        'SELECT jsonb_build_object(%2$s), wide.token(%1$s), count(*), sum(%3$s),
                (count(*) / sum(count(*)) OVER ())::float8
         FROM ONLY %4$s t GROUP BY %1$s ORDER BY 2',
        columns, fields, sizes, tbl);
END
$$;
COMMENT ON FUNCTION wide.partitions IS 'each partition of a wide table, with its size before compression';

-- Every node owns an equal range of tokens, as a balanced ring's do.
CREATE FUNCTION wide.distribution(tbl regclass, nodes integer = 6)
    RETURNS TABLE (node integer, partitions bigint, rows bigint, bytes bigint, bar text)
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    longest_bar CONSTANT integer := 40;
    half_ring CONSTANT numeric := 9223372036854775808;
BEGIN
    IF nodes NOT BETWEEN 1 AND 10000 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'nodes must be between 1 and 10000';
    END IF;

    RETURN QUERY
    SELECT n, count(p.token), coalesce(sum(p.rows), 0)::bigint, coalesce(sum(p.bytes), 0)::bigint,
           repeat('#', coalesce(ceil(longest_bar * sum(p.rows) / max(sum(p.rows)) OVER ()), 0)::integer)
    FROM generate_series(1, nodes) n
    LEFT JOIN wide.partitions(tbl) p ON n = div((p.token + half_ring) * nodes, 2 * half_ring) + 1
    GROUP BY n ORDER BY n;
END
$$;
COMMENT ON FUNCTION wide.distribution IS 'how the partitions of a wide table would fall on a ring of nodes';
