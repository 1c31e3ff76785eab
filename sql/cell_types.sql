-- Columns outside the key take any type, and give back exactly what went in.
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE pair AS (n int, note text);
CREATE DOMAIN ratio AS float4 CHECK (VALUE BETWEEN 0 AND 1);

CREATE TABLE h (
    id int, b bool, ch "char", i2 int2, i4 int4, i8 int8, o oid, f4 float4, f8 float8, r ratio,
    n numeric, m money, t text, bp char(5), nm name, by bytea, u uuid, iv interval, tz timetz,
    pt point, mac macaddr, bits varbit, j json, jb jsonb, ts tsvector, rg int4range,
    e mood, ints int[], moods mood[], pr pair, prs pair[]
);
SELECT format('CREATE FOREIGN TABLE w (%s) SERVER wide OPTIONS (partition_key ''id'')',
              string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum))
       AS statement
FROM pg_attribute WHERE attrelid = 'h'::regclass AND attnum > 0 \gset
:statement;

INSERT INTO h (id) VALUES (0);
INSERT INTO h VALUES
    (1, true, '\377', -32768, -2147483648, -9223372036854775808, 4294967295, '-0', 'NaN', 0.1,
     2.50, -1.5, '', 'ab', 'name', '\x', 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6', '1 mon -2 days 3 s',
     '12:00+05:30', '(1.5,-2)', '08:00:2b:01:02:03', B'101', '{"a":  1}', '{"a": [1, null]}', 'a:1 b',
     '[1,5)', 'glad', '[0:1][1:2]={{1,NULL},{3,4}}', '{sad,glad}', (1, NULL), '{"(1,a)",NULL}'),
    (2, false, 'a', 32767, 2147483647, 9223372036854775807, 0, 1e-45, '-Infinity', 1,
     'NaN', 0, 'é', '', '', '\x00', NULL, '0', NULL, NULL, NULL, B'', 'null', '0', '',
     'empty', 'sad', '{}', '{}', (NULL, NULL), '{}');

-- Values that the heap has compressed, moved out of line, or both.
INSERT INTO h (id, t, by, ints, pr)
SELECT 3, repeat('compressible ', 1000), decode(string_agg(md5(i::text), ''), 'hex'), array_agg(i),
       (3, string_agg(md5(i::text) || repeat('x', 100), ''))::pair
FROM generate_series(1, 2000) AS i;
INSERT INTO w SELECT * FROM h;

-- PL/pgSQL keeps arrays and records expanded in memory.
DO $$
DECLARE
    a int[] := '{}';
    p pair;
BEGIN
    FOR i IN 1..100 LOOP
        a[i] := i;
    END LOOP;
    p.n := 4;
    p.note := (SELECT t FROM h WHERE id = 3);
    INSERT INTO h (id, ints, pr) VALUES (4, a, p);
    INSERT INTO w (id, ints, pr) VALUES (4, a, p);
END $$;

-- Nothing that the wide table holds may point into the heap's TOAST table.
CREATE TABLE printed AS SELECT id, h::text AS row FROM h;
DROP TABLE h;

CREATE VIEW compared AS
SELECT id, row = (SELECT w::text FROM w WHERE w.id = printed.id) AS same FROM printed ORDER BY id;
TABLE compared;
SELECT wide.flush('w');
TABLE compared;
