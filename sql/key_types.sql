-- Every key type, in both directions, beside an ordinary table of the same rows.
SET timezone = 'UTC';
SET wide.joins = 'any';

-- Counts the differences: in the rows, in their stored order, by key, and by range.
CREATE FUNCTION differences(vals text[], type text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    total bigint := 0;
    same boolean;
    val text;
    query text;
    queries text[] := ARRAY[
        'SELECT p, c, n FROM %1$s ORDER BY n, p, c',
        'SELECT c FROM %1$s WHERE p = %2$s ORDER BY c',
        'SELECT c FROM %1$s WHERE p = %2$s ORDER BY c DESC',
        'SELECT n FROM %1$s WHERE p = %2$s AND c = %2$s',
        'SELECT c FROM %1$s WHERE p = %2$s AND c > %2$s ORDER BY c',
        'SELECT c FROM %1$s WHERE p = %2$s AND c <= %2$s ORDER BY c'];
BEGIN
    FOREACH val IN ARRAY vals LOOP
        FOREACH query IN ARRAY CASE WHEN val = vals[1] THEN queries ELSE queries[2:] END LOOP
            EXECUTE format('SELECT ARRAY(SELECT q::text FROM (%s) q) = ARRAY(SELECT q::text FROM (%s) q)',
                           format(query, 'w', format('%L::%s', val, type)),
                           format(query, 'h', format('%L::%s', val, type))) INTO same;
            total := total + (NOT same)::int;
        END LOOP;
    END LOOP;
    -- A scan with no ORDER BY shows the stored order of partitions.
    EXECUTE 'SELECT ARRAY(SELECT wide.token(p) FROM w) = ARRAY(SELECT wide.token(p) FROM h ORDER BY 1)'
        INTO same;
    RETURN total + (NOT same)::int;
END $$;

CREATE FUNCTION try(type text, direction text, vals text[]) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    definition text := type || CASE WHEN type IN ('text', 'varchar', 'label') THEN ' COLLATE "C"' ELSE '' END;
    total bigint;
BEGIN
    EXECUTE format('CREATE TABLE h (p %1$s, c %1$s, n int)', definition);
    EXECUTE format($f$CREATE FOREIGN TABLE w (p %1$s, c %1$s, n int) SERVER wide
                      OPTIONS (partition_key 'p', clustering_key 'c %2$s, n')$f$, definition, direction);
    EXECUTE format('INSERT INTO h SELECT p::%1$s, c::%1$s, n FROM unnest($1) p, unnest($1) c, '
                   'generate_series(-1, 0) n', type) USING vals;
    INSERT INTO w SELECT * FROM h ORDER BY md5(h::text);
    total := differences(vals, type);
    PERFORM wide.flush('w');
    total := total + differences(vals, type);
    DROP FOREIGN TABLE w;
    DROP TABLE h;
    RETURN total;
END $$;

CREATE DOMAIN label AS varchar(10);
CREATE TABLE samples (type text, vals text[]);
INSERT INTO samples VALUES
    ('bool', '{t, f}'),
    ('int2', '{0, -32768, -1, 1, 255, 256, 32767}'),
    ('int4', '{0, -2147483648, -1, 1, 65536, 2147483647}'),
    ('int8', '{0, -9223372036854775808, -1, 1, 4294967296, 9223372036854775807}'),
    ('float4', '{-0, -Infinity, -3.4e38, -1e-45, 1e-45, 1.5, Infinity, NaN}'),
    ('float8', '{-0, -Infinity, -1.5, -5e-324, 5e-324, 1.7e308, Infinity, NaN}'),
    ('numeric', '{0.00, -Infinity, -1e100, -10000.0001, -10000, -0.001, 1e-100, 0.0255, 2.50, 2.501,
                  9999, 10000, 1e100, Infinity, NaN}'),
    ('text', ARRAY['', E'\x01', 'B', 'a', 'a ', 'ab', 'é', repeat('x', 3000)]),
    ('varchar', ARRAY['', 'a', 'ab', 'b']),
    ('label', ARRAY['', 'a', 'ab', 'b']),
    ('bytea', ARRAY['\x', '\x00', '\x0000', '\x0001', '\x00ff', '\x01', '\xff', '\xff00', '\xffff']),
    ('uuid', '{00000000-0000-0000-0000-000000000000, 00000000-0000-0000-8000-000000000000,
               7fffffff-0000-4000-0000-000000000001, ffffffff-ffff-ffff-ffff-ffffffffffff}'),
    ('wide.timeuuid', '{00000000-0000-1001-8000-000000000000, ffffffff-0000-1000-7f00-000000000000,
                        ffffffff-0000-1000-8000-000000000080, ffffffff-ffff-1fff-7f7f-7f7f7f7f7f7f}'),
    ('date', '{-infinity, 4713-01-01 BC, 1999-12-31, 2000-01-01, 5874897-12-31, infinity}'),
    ('time', '{00:00, 00:00:00.000001, 12:00, 24:00}'),
    ('timestamp', '{-infinity, 1969-12-31 23:59:59.999999, 2000-01-01, 294276-12-31, infinity}'),
    ('timestamptz', '{-infinity, 0044-03-15 BC, 2000-01-01 00:00:00.0001, infinity}'),
    ('inet', '{0.0.0.0/0, 10.0.0.0/7, 10.0.0.0/8, 10.255.0.1/8, 10.0.0.0/9, 10.0.0.1, 11.0.0.0/7,
               255.255.255.255, ::/0, ::1, 2001:db8::7/33, ::ffff:10.0.0.1}'),
    ('wide.tinyint', '{-128, 0, 127}'),
    ('wide.varint', '{-129, 0, 18446744073709551616}');
SELECT type, try(type, 'ASC', vals) AS ascending, try(type, 'DESC', vals) AS descending FROM samples;

-- Values that compare equal are one key, which reads as it was last written.
CREATE FOREIGN TABLE equal (p numeric, c float8, v int) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO equal VALUES (2.5, 0, 1);
INSERT INTO equal VALUES (2.500, '-0', 2);
SELECT * FROM equal WHERE p = 2.50 AND c = 0;
