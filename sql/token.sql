-- wide.token is Cassandra's Murmur3 token. These were computed with its Python driver.
SELECT key, token = expected AS same
FROM (VALUES
    ('int 1', wide.token(1), -4069959284402364209),
    ('int -1', wide.token(-1), 7297452126230313552),
    ('bigint 1', wide.token(1::bigint), 6292367497774912474),
    ('bigint 200', wide.token(200::bigint), 6340006638963962074),
    ('hello', wide.token('hello'::text), -3758069500696749310),
    ('a high byte', wide.token('é'::text), 5461403030378599040),
    ('a block and a tail', wide.token('wide-column café ñ'::text), 8909958491119248246),
    ('uuid', wide.token('f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::uuid), 4089685340580616096),
    ('two columns', wide.token(1, 'a'::text), 6516349416904725244),
    ('two empty columns', wide.token(''::text, ''::text), 9027482631457916009),
    ('one empty column', wide.token(''::text), -9223372036854775808)
) AS v (key, token, expected);

-- A blob is hashed as it is, so it shows how each other type is serialized.
SELECT key, token = wide.token(decode(bytes, 'hex')) AS same
FROM (VALUES
    ('true', wide.token(true), '01'),
    ('tinyint -2', wide.token((-2)::wide.tinyint), 'fe'),
    ('smallint -2', wide.token(-2::smallint), 'fffe'),
    ('float 1.5', wide.token(1.5::float4), '3fc00000'),
    ('float NaN', wide.token(-('NaN'::float4)), '7fc00000'),
    ('double -2', wide.token(-2::float8), 'c000000000000000'),
    ('double -0', wide.token('-0'::float8), '0000000000000000'),
    ('date at the epoch', wide.token(date '1970-01-01'), '80000000'),
    ('date before it', wide.token(date '1969-12-31'), '7fffffff'),
    ('time', wide.token(time '00:00:01'), '000000003b9aca00'),
    ('timestamptz', wide.token(timestamptz '1970-01-01 01:00:01+01'), '00000000000003e8'),
    ('timestamp', wide.token(timestamp '1970-01-01 00:00:01.0009'), '00000000000003e8'),
    ('rounded down', wide.token(timestamp '1969-12-31 23:59:59.9999'), 'ffffffffffffffff'),
    ('IPv4', wide.token(inet '10.0.0.200'), '0a0000c8'),
    ('IPv6', wide.token(inet '::1'), '00000000000000000000000000000001'),
    ('timeuuid', wide.token('f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::wide.timeuuid),
        'f81d4fae7dec11d0a76500a0c91e6bf6'),
    ('decimal 0', wide.token(0.00), '0000000000'),
    ('decimal 2.50', wide.token(2.50), '0000000119'),
    ('decimal -1.28', wide.token(-1.28), '0000000280'),
    ('decimal 0.000000012', wide.token(0.000000012), '000000090c'),
    ('decimal 100000000', wide.token(1e8), '0000000005f5e100'),
    ('varint 0', wide.token(0::wide.varint), '00'),
    ('varint 127', wide.token(127::wide.varint), '7f'),
    ('varint 128', wide.token(128::wide.varint), '0080'),
    ('varint -1', wide.token((-1)::wide.varint), 'ff'),
    ('varint -129', wide.token((-129)::wide.varint), 'ff7f'),
    ('varint 2^64', wide.token(18446744073709551616::wide.varint), '010000000000000000'),
    ('varint -2^64', wide.token((-18446744073709551616)::wide.varint), 'ff0000000000000000')
) AS v (key, token, bytes);

-- Domains, varchar, bare literals and VARIADIC arrays change nothing.
CREATE DOMAIN label AS varchar(10);
CREATE DOMAIN serial_number AS wide.varint;
SELECT wide.token('hello') = wide.token('hello'::text) AS literal,
       wide.token('hello'::label) = wide.token('hello'::text) AS domain,
       wide.token(5::wide.counter) = wide.token(5::bigint) AS counter,
       wide.token(5::serial_number) = wide.token(5::wide.varint) AS varint,
       wide.token(VARIADIC ARRAY[1, 2]) = wide.token(1, 2) AS variadic;
SELECT wide.token(VARIADIC a) = t AS same
FROM (VALUES (ARRAY[1], wide.token(1)), (ARRAY[1, 2, 3], wide.token(1, 2, 3)),
             (ARRAY[4], wide.token(4))) AS v (a, t);

SELECT wide.token(1, NULL::int) IS NULL AS of_null,
       wide.token(VARIADIC ARRAY[1, NULL]) IS NULL AS of_null_element;
SELECT wide.token('{}'::jsonb);
SELECT wide.token(VARIADIC '{}'::int[]);
SELECT 2.5::wide.varint;
SELECT 'NaN'::wide.varint;
