-- Random filters, aggregates, groups and DISTINCTs over long runs give what they give on an ordinary table.
\set ECHO none
\i sql/include/random_queries.sql
\set ECHO all
CREATE FOREIGN TABLE readings (
    site int, probe text, kind int2, at timestamptz, small int2, walk int, big int8, single float4, decimal float8,
    odd float8, flag bool, day date, word text, prose text, id uuid, amount numeric, owner int OPTIONS (static 'true')
) SERVER wide OPTIONS (partition_key 'site, probe', clustering_key 'kind, at DESC', allow_filtering 'true');

-- Floats are small multiples of a quarter, so that their sums do not depend on the order.
CREATE TABLE twin AS
SELECT p % 3 AS site, 'p' || p / 3 AS probe, (i / 700 - 1)::int2 AS kind,
       timestamptz '2024-11-01Z' + i % 700 * interval '7 min' AS at,
       nullif(upto(9), 0)::int2 - 5::int2 AS small,
       (sum(upto(4) - 2) OVER (PARTITION BY p ORDER BY i) + 1000 * p)::int AS walk,
       CASE p WHEN 1 THEN 9223372036854775807 - i WHEN 2 THEN i - 9223372036854775807 ELSE i * 1000003::int8 END AS big,
       (upto(80) / 4.0 - 10)::float4 AS single,
       CASE WHEN i % 300 > 40 THEN (p * 100 + upto(200) / 4.0)::float8 END AS decimal,
       CASE WHEN p < 3 AND chance(0.003) THEN pick('NaN', 'Infinity', '-Infinity', '-0') ELSE upto(3)::text END::float8 AS odd,
       CASE WHEN chance(0.9) THEN chance(0.5) END AS flag, date '2024-01-01' + i / 100 AS day,
       pick('alpha', '', 'gamma ray', NULL) AS word,
       CASE WHEN i % 211 > 0 THEN repeat(left(md5((i % 301)::text), 7) || ' ', i % 5) || i END AS prose,
       md5((i % 4)::text)::uuid AS id, round(upto(5), upto(2)) AS amount, nullif(p % 4, 0) AS owner
FROM (VALUES (0, 2100), (1, 1500), (2, 1100), (3, 2100), (4, 300), (5, 40), (6, 2), (7, 1), (8, 1400)) s (p, n),
     generate_series(1, n) i;
INSERT INTO readings TABLE twin;
ANALYZE readings;
SELECT wide.compact('readings');

CREATE FUNCTION simple_filter() RETURNS text LANGUAGE sql AS $$
    SELECT pick(format('%s %s %s', name, op, disguise(value)), format('%s %s %s', name, op, disguise(value)),
                format('%s %s %s', disguise(value), op, name), format('%s IS %s NULL', name, pick('', 'NOT')),
                format('%s %s IN (%s, %s)', name, pick('', 'NOT'), value, pick(VARIADIC pool)),
                pick('flag', 'NOT flag', 'walk % 3 = 0'))
    FROM (SELECT name, pool, pick('<', '<=', '=', '<>', '>=', '>') AS op,
                 CASE WHEN chance(0.97) THEN pick(VARIADIC pool) ELSE format('nullif(%s, %1$s)', pool[1]) END AS value
          FROM (VALUES ('small', '{-4,0,3,100000}'::text[]), ('walk', '{0,1000,2990,8000}'), ('kind', '{-1,0,1}'),
                       ('site', '{0,2}'), ('owner', '{1,3}'), ('octet_length(prose)', '{4,20}'), ('length(word)', '{5}'),
                       ('big', '{(-9223372036854775807-1),500001500,9223372036854775000,9223372036854775807}'),
                       ('single', '{-10,0.25::float4,0.1}'), ('decimal', '{25,149.75,300,1000}'), ('amount', '{2}'),
                       ('odd', ARRAY['0', '2', '''NaN''::float8', '''Infinity''::float8', '''-Infinity''::float4']),
                       ('day', ARRAY['date ''2024-01-08''', 'timestamp ''2024-01-03 12:00''']),
                       ('at', ARRAY['timestamptz ''2024-11-02Z''', 'timestamptz ''infinity''']),
                       ('word', ARRAY['text ''alpha''', 'text ''''']), ('probe', ARRAY['text ''p1''']),
                       ('prose', ARRAY['text ''5''', 'text ''35''']), ('id', ARRAY['md5(''1'')::uuid'])) c (name, pool)
          ORDER BY random() LIMIT 1 OFFSET 0) c
$$;

CREATE FUNCTION some_filter() RETURNS text
RETURN pick('true', 'true', 'site = 0 AND probe = ''p0''', 'site IN (0, 1, 2) AND probe IN (''p0'', ''p1'')',
            'site = 0 AND probe = ''p1'' AND kind IN (-1, 1) AND at < ''2024-11-03Z''') || ' AND ' ||
       format(pick('true', '%s', '%s', '%s AND %s', '(%s OR %s)', '(%s OR %s AND %s)'),
              simple_filter(), simple_filter(), simple_filter());

CREATE FUNCTION some_aggregate() RETURNS text
RETURN pick('count(*)', format('count(%s)', pick('small', 'prose', 'owner', 'at', 'amount', '1')),
            format('%s(%s)', pick('min', 'max'), pick('at', 'day', 'kind', 'odd', 'decimal', 'big', 'single', 'word')),
            format('%s(%s)', pick('sum', 'avg'), pick('odd', 'decimal', 'big', 'single', 'small', 'walk')),
            format('%s(%s)', pick('sum', 'avg', 'min', 'max'),
                   pick('site', 'kind', 'owner', 'walk::int8', 'single::float8', 'walk + small',
                        'octet_length(prose)', 'octet_length(word)', 'octet_length(probe)')));

CREATE FUNCTION aggregate_read() RETURNS text LANGUAGE sql AS $$
    SELECT format('SELECT %s, %s, %s FROM readings WHERE %s %s %s', coalesce(groups, '0'), some_aggregate(),
                  some_aggregate(), some_filter(), 'GROUP BY ' || groups,
                  CASE WHEN chance(0.15) THEN 'HAVING count(small) > 5' END)
    FROM (SELECT nullif(concat_ws(', ', pick(NULL, 'site, probe', 'site, probe', 'probe', 'owner'), pick(NULL, 'kind'),
                                  pick(NULL, NULL, NULL, 'date_trunc(''hour'', at)', 'date_trunc(''day'', at)', 'at::date',
                                       'date_bin(''5 hours'', at, ''2000-01-01Z'')', 'wide.bucket(at, ''1 day'')',
                                       'kind / 2')), '') OFFSET 0) g (groups)
$$;

CREATE FUNCTION row_read() RETURNS text
RETURN format(pick('SELECT kind, at, prose, odd, owner FROM readings WHERE %s', 'SELECT walk FROM readings WHERE %s',
                   'SELECT DISTINCT site, probe, owner FROM readings WHERE %s',
                   'SELECT DISTINCT probe, kind FROM readings WHERE %s',
                   'SELECT DISTINCT ON (probe, site) * FROM readings WHERE %s ORDER BY probe, site, kind, at DESC',
                   'SELECT DISTINCT ON (site, probe) * FROM readings WHERE %s ORDER BY site, probe, kind DESC, at',
                   'SELECT DISTINCT ON (site, probe) at FROM readings WHERE %s ORDER BY site, probe, kind, at',
                   'SELECT DISTINCT ON (site, probe, kind) at, walk FROM readings WHERE %s ORDER BY site, probe, kind, at',
                   'SELECT DISTINCT ON (site, probe, kind) at FROM readings WHERE %s ORDER BY site, probe, kind, at DESC'),
              some_filter());

CREATE FUNCTION disagreements(count int) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    query text;
    same bool;
BEGIN
    FOR i IN 1..count LOOP
        query := CASE WHEN i % 3 > 0 THEN aggregate_read() ELSE row_read() END;
        EXECUTE format('WITH a AS MATERIALIZED (%s), b AS MATERIALIZED (%s)
                        SELECT NOT EXISTS ((TABLE a EXCEPT ALL TABLE b) UNION ALL (TABLE b EXCEPT ALL TABLE a))',
                       query, replace(query, 'readings', 'twin')) INTO same;
        IF NOT same THEN
            RETURN NEXT query;
        END IF;
    END LOOP;
END $$;

CREATE PROCEDURE on_twins(statement text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(statement, 'readings');
    EXECUTE format(statement, 'twin');
END $$;

SELECT disagreements(180 * :rounds);

-- Under a newer run and a memtable, with tombstones in both.
CALL on_twins('UPDATE %I SET walk = -walk, word = NULL WHERE walk %% 37 = 0');
CALL on_twins('DELETE FROM %I WHERE kind = 0 AND at < ''2024-11-02Z''');
SELECT wide.flush('readings');
CALL on_twins('UPDATE %I SET decimal = 1000 WHERE big %% 173 = 0');
CALL on_twins('DELETE FROM %I WHERE big %% 101 = 0 OR at > ''2024-11-04 09:00Z''');
SELECT disagreements(90 * :rounds);

-- With columns that are newer than most rows, and so have a value that those do not store.
CALL on_twins('ALTER TABLE %I DROP COLUMN small, DROP COLUMN word, DROP COLUMN decimal');
CALL on_twins('ALTER TABLE %I ADD small int2 DEFAULT 3, ADD word text DEFAULT ''alpha'', ADD decimal float8 DEFAULT 25');
CALL on_twins('UPDATE %I SET small = nullif(walk %% 5, 0), word = nullif(probe, ''p1''), decimal = walk WHERE big %% 7 = 0');
SELECT wide.compact('readings');
SELECT disagreements(90 * :rounds);

-- With cells and rows that have expired in the midst of a run.
SELECT wide.batch(ARRAY['UPDATE readings SET decimal = decimal, prose = prose WHERE big % 13 = 0',
                        'INSERT INTO readings (site, probe, kind, at, walk)
                         SELECT site, probe, kind, at + ''1 s'', 0 FROM twin WHERE big % 89 = 0'], ttl => '1 hour');
SELECT wide.compact('readings');
UPDATE twin SET decimal = NULL, prose = NULL WHERE big % 13 = 0;
SET wide.clock_offset = '2 hours';
SELECT disagreements(90 * :rounds);
