-- Makes random tables and queries, and reports any on which a wide table and an
-- ordinary one disagree.  The environment variables SEED and ROUNDS ask for
-- other queries, and for that many times as many.
\set seed 1
\set rounds 1
\getenv seed SEED
\getenv rounds ROUNDS
SELECT setseed(:seed / 1e9) AS seeded \gset
\i sql/include/collation.sql
SET client_min_messages = warning;
SET timezone = 'America/New_York';
SET jit = off;
SET wide.tombstone_warn_threshold = -1;

CREATE FUNCTION pick(VARIADIC choices text[]) RETURNS text
RETURN choices[1 + floor(random() * cardinality(choices))];

CREATE FUNCTION chance(p float8) RETURNS bool RETURN random() < p;

CREATE FUNCTION upto(n int) RETURNS int RETURN floor(random() * (n + 1));

-- A column holds the values of its type, and is compared with any of its family.
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE TABLE types (type text, collate_clause text, family text, pool text[]);
INSERT INTO types VALUES
    ('bool', '', 'bool', '{f,t}'),
    ('int2', '', 'int', '{-32768,-1,0,1,255,32767}'),
    ('int4', '', 'int', '{-2147483648,-32769,-1,0,1,32768,2147483647}'),
    ('int8', '', 'int', '{-9223372036854775808,-1,0,1,2147483648,4294967297,9223372036854775807}'),
    ('positive', '', 'int', '{1,2,255,256}'),
    ('float4', '', 'float', '{-Infinity,-0,0.1,1,3.4e38,Infinity,NaN}'),
    ('float8', '', 'float', '{-1e300,0,1e-300,0.1,1,1e300,Infinity,NaN}'),
    ('numeric', '', 'numeric', '{-Infinity,-10.5,0,0.001,2.50,1e30,NaN}'),
    ('numeric(6,1)', '', 'numeric', '{-10.5,-10.4,0,2.5,100}'),
    ('text', '', 'text', '{"",a,a%,a_b,"a\\",ab,B,é}'),
    ('text', 'COLLATE linguistic', 'text', '{"",a,A,ab,B,c,é}'),
    ('varchar(3)', 'COLLATE "C"', 'text', '{"",a,"a ",ab,abc,b}'),
    ('name', '', 'text', '{a,aa,ab,z}'),
    ('bytea', '', 'bytea', '{"","\\x00","\\x0000","\\x0001","\\x61","\\xff","\\xffff"}'),
    ('uuid', '', 'uuid', '{00000000-0000-0000-0000-000000000000,7fffffff-0000-1000-8000-000000000001,
        80000000-0000-4000-8000-000000000000,ffffffff-ffff-ffff-ffff-ffffffffffff}'),
    ('wide.timeuuid', '', 'timeuuid', '{ffffffff-0000-1000-8000-000000000000,
        00000000-0001-1000-8000-000000000000,00000000-0001-1000-807f-000000000000,
        00000000-0001-1000-8080-000000000000}'),
    ('date', '', 'datetime', '{-infinity,1999-12-31,2024-03-10,2024-11-03,2024-11-04,
        5000000-01-01,infinity}'),
    ('timestamp', '', 'datetime', '{-infinity,1999-12-31 12:00,2024-03-10,2024-03-10 02:30,
        2024-03-10 03:00,2024-03-10 03:30,2024-11-03 01:30,294276-12-31 23:59}'),
    ('timestamptz', '', 'datetime', '{1999-12-31,2024-03-10 07:30Z,2024-11-03,2024-11-03 05:30Z,
        2024-11-03 06:30Z,infinity}'),
    ('time', '', 'time', '{00:00,00:00:00.000001,12:00,24:00}'),
    ('inet', '', 'inet', '{10.0.0.0/8,10.0.0.1/8,10.0.0.0/16,10.0.0.1,::1,ffff::/16}');

-- The columns of the present pair of tables, in key order.
CREATE TABLE columns (position int, name text, in_partition bool, descending bool, LIKE types);

CREATE FUNCTION stored_value(c columns) RETURNS text
RETURN format('%L::%s', pick(VARIADIC c.pool), c.type);

CREATE FUNCTION relative(c columns) RETURNS types LANGUAGE sql AS $$
    SELECT * FROM types WHERE family = c.family
    ORDER BY random() - 0.5 * (type = c.type)::int LIMIT 1
$$;

CREATE FUNCTION literal(t types) RETURNS text
RETURN format(CASE t.type WHEN 'name' THEN '(%L::%s COLLATE "default")' ELSE '%L::%s' END,
              CASE WHEN chance(0.96) THEN pick(VARIADIC t.pool) END, t.type);

CREATE FUNCTION opaque(value anyelement) RETURNS anyelement STABLE LANGUAGE plpgsql
AS 'BEGIN RETURN value; END';

-- A constant, or the same where the planner cannot see it.
CREATE FUNCTION disguise(value text) RETURNS text
RETURN format(pick('%s', '%s', '%s', '(SELECT %s)', 'opaque(%s)'), value);

CREATE FUNCTION probe(c columns) RETURNS text RETURN disguise(literal(relative(c)));

CREATE FUNCTION equality(c columns) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    t types := relative(c);
    list text := (SELECT string_agg(literal(t), ', ') FROM generate_series(0, upto(5)));
BEGIN
    RETURN pick(format('%s = %s', c.name, probe(c)),
                format('%s = %s', stored_value(c), c.name),
                format('%s IN (%s, %s)', c.name, stored_value(c), stored_value(c)),
                format('%s = ANY (%s)', c.name, pick(format('ARRAY[%s]', list),
                                                     format('opaque(ARRAY[%s])', list))),
                format('(%s = %s OR %1$s = %3$s)', c.name, probe(c), stored_value(c)));
END $$;

CREATE FUNCTION inequality(c columns) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    IF c.family = 'text' AND chance(0.4) THEN
        RETURN format('%s %s %s', c.name, pick('LIKE', 'LIKE', '^@', 'NOT LIKE'),
                      disguise(quote_literal(pick('a%', 'a', '%', '', 'a_', 'a\%', 'a\_%', 'a\\%',
                                                  '%b', 'a%c', 'é%', 'a%%')) || '::text'));
    ELSIF c.family = 'bytea' AND chance(0.3) THEN
        RETURN format('%s LIKE %L', c.name, pick('\000%', '\377%', '\000_', 'a'));
    END IF;
    RETURN pick(format('%s %s %s', c.name, pick('<', '<=', '>', '>=', '<>'), probe(c)),
                format('%s %s %s', probe(c), pick('<', '<=', '>', '>='), c.name),
                format('%s BETWEEN %s AND %s', c.name, probe(c), probe(c)),
                format('%s %s (ARRAY[%s, %s])', c.name, pick('< ANY', '= ALL', '<> ALL'),
                       stored_value(c), stored_value(c)));
END $$;

CREATE FUNCTION partition_condition() RETURNS text LANGUAGE sql AS $$
    SELECT pick(string_agg(equality(c), ' AND '),
                string_agg(equality(c), ' AND '),
                format('(%s) IN ((%s), (%s), (%s))', string_agg(name, ', '),
                       string_agg(stored_value(c), ', '), string_agg(stored_value(c), ', '),
                       string_agg(stored_value(c), ', ')))
    FROM columns c WHERE in_partition
$$;

CREATE FUNCTION clustering_condition(depth int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    first int := (SELECT max(position) + 1 FROM columns WHERE in_partition);
    last int := first + upto(2);
BEGIN
    IF depth > 0 AND chance(0.3) THEN
        RETURN format(pick('(%s OR %s)', '(%s OR %s)', '(%s AND %s)', '(%s AND NOT %s)'),
                      clustering_condition(depth - 1), clustering_condition(depth - 1));
    ELSIF chance(0.25) THEN
        first := first - chance(0.2)::int + chance(0.2)::int;
        RETURN coalesce((SELECT '(' || string_agg(name, ', ') || ') ' || pick('<', '<=', '>', '>=') ||
                                ' (' || string_agg(probe(c), ', ') || ')'
                         FROM columns c WHERE position BETWEEN first AND last + 1), 'true');
    END IF;
    RETURN coalesce((SELECT '(' || string_agg(CASE WHEN chance(CASE WHEN position < last THEN 0.85 ELSE 0.3 END)
                                                   THEN equality(c) ELSE inequality(c) END, ' AND ') || ')'
                     FROM columns c WHERE position BETWEEN first AND last AND chance(0.9)),
                    pick('true', 'v % 2 = 0', 'w IS NULL'));
END $$;

-- A condition that binds the whole partition key.
CREATE FUNCTION keyed_condition() RETURNS text
RETURN CASE WHEN chance(0.15)
            THEN format('(%s AND %s OR %s AND %s)', partition_condition(), clustering_condition(0),
                        partition_condition(), clustering_condition(0))
            ELSE concat_ws(' AND ', partition_condition(),
                           CASE WHEN chance(0.75) THEN clustering_condition(2) END,
                           CASE WHEN chance(0.1) THEN 'v % 3 > 0' END) END;

-- Some of the key's columns, mostly as they are stored or in the reverse of that.
CREATE FUNCTION ordering(OUT names text, OUT clause text) LANGUAGE sql AS $$
    WITH plan AS (SELECT chance(0.5) AS reverse, chance(0.4) AS whole, 2 + upto(4) AS last)
    SELECT coalesce(string_agg(name, ', '), 'v'),
           coalesce(string_agg(name || CASE WHEN family = 'text' AND chance(0.3)
                                            THEN pick(' COLLATE "C"', ' COLLATE linguistic') ELSE '' END ||
                               CASE WHEN (descending <> reverse) <> chance(0.1) THEN ' DESC' ELSE '' END ||
                               pick('', '', ' NULLS FIRST', ' NULLS LAST'), ', '), 'v')
    FROM columns, plan WHERE (whole OR NOT in_partition) AND position <= last AND chance(0.93)
$$;

CREATE FUNCTION aggregates() RETURNS text LANGUAGE sql AS $$
    SELECT concat_ws(', ', pick('count(*)', 'count(w)', 'sum(v)', 'sum(v::int8 << 50)', 'max(w)'),
                     string_agg(format('%s(%s)', pick('min', 'max', 'count'), name), ', '))
    FROM columns WHERE family IN ('int', 'float', 'numeric', 'text', 'datetime', 'time', 'inet')
                   AND chance(0.4)
$$;

-- Runs a statement on both tables, which it calls @t.
CREATE PROCEDURE on_both(statement text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE replace(statement, '@t', 'plain');
    EXECUTE replace(statement, '@t', 'wide');
END $$;

CREATE PROCEDURE choose_columns() LANGUAGE sql AS $$
    DELETE FROM columns;
    INSERT INTO columns
    WITH shape AS (SELECT 1 + chance(0.3)::int AS npartition, upto(3) + chance(0.3)::int AS nclustering)
    SELECT i, 'k' || i, i <= npartition, i > npartition AND chance(0.4), t.*
    FROM shape, generate_series(1, npartition + nclustering) i,
         LATERAL (SELECT * FROM types WHERE type <> 'name' AND i > 0 ORDER BY random() LIMIT 1) t;
$$;

-- Leaves rows, overwrites and tombstones in runs and in the memtable.
CREATE PROCEDURE fill_tables(leaves regclass[]) LANGUAGE plpgsql AS $$
DECLARE
    names text := (SELECT string_agg(name, ', ') FROM columns);
BEGIN
    EXECUTE format('INSERT INTO plain SELECT DISTINCT ON (%s) * FROM '
                   '(SELECT %s, i, pick(''x'', ''y'', NULL) FROM generate_series(1, 250) i) r (%1$s)',
                   names, (SELECT string_agg(format('pick(VARIADIC %L)::%s', pool, type), ', ') FROM columns));
    FOR layer IN 0..2 LOOP
        INSERT INTO wide SELECT * FROM plain WHERE v % 3 = layer;
        CALL on_both(format('UPDATE @t SET w = ''z'' WHERE v %% 3 <= %s AND v %% 7 = %1$s', layer));
        CALL on_both(format('DELETE FROM @t WHERE v %% 3 <= %s AND v %% 17 = %1$s', layer));
        COMMIT;
        PERFORM CASE WHEN chance(0.25) THEN wide.compact(leaf) WHEN layer < 2 THEN wide.flush(leaf) END
        FROM unnest(leaves) leaf;
    END LOOP;
    IF chance(0.5) THEN
        ANALYZE wide;
    END IF;
END $$;

-- Makes the tables plain and wide, and others, which has values to join them to.
CREATE PROCEDURE make_tables(partitioned bool) LANGUAGE plpgsql AS $$
DECLARE
    definition text;
    options text;
BEGIN
    CALL choose_columns();
    SELECT string_agg(concat_ws(' ', name, type, collate_clause), ', ') || ', v int, w text',
           concat_ws(', ', 'partition_key ' || quote_literal(string_agg(name, ', ') FILTER (WHERE in_partition)),
                     'clustering_key ' || quote_literal(string_agg(name || CASE WHEN descending THEN ' DESC' ELSE '' END, ', ')
                                                        FILTER (WHERE NOT in_partition)))
    INTO definition, options FROM columns;
    PERFORM set_config('test.table', format('(%s) OPTIONS (%s)', definition, options), false);

    EXECUTE format('CREATE TABLE plain (%s)', definition);
    EXECUTE format('CREATE TABLE others AS SELECT i, %s FROM generate_series(1, 12) i',
                   (SELECT string_agg(format('CASE WHEN chance(0.9) THEN pick(VARIADIC %L) END::%s AS o%s',
                                             t.pool, replace(t.type, 'name', 'text'), position), ', ')
                    FROM columns c, relative(c) t));
    IF partitioned THEN
        EXECUTE format('CREATE TABLE wide (%s) PARTITION BY HASH (%s)', definition,
                       (SELECT name FROM columns ORDER BY random() LIMIT 1));
        FOR i IN 0..1 LOOP
            EXECUTE format('CREATE FOREIGN TABLE wide%s PARTITION OF wide FOR VALUES WITH '
                           '(MODULUS 2, REMAINDER %1$s) SERVER wide OPTIONS (%s)', i, options);
        END LOOP;
    ELSE
        EXECUTE format('CREATE FOREIGN TABLE wide (%s) SERVER wide OPTIONS (%s)', definition, options);
    END IF;
    SET wide.allow_filtering = on;
    CALL fill_tables(CASE WHEN partitioned THEN '{wide0,wide1}' ELSE '{wide}' END::regclass[]);
    SET wide.allow_filtering = off;

    -- PostgreSQL's merge join loses rows at a local time that the clocks skip.
    PERFORM set_config('enable_mergejoin', bool_and(family <> 'datetime')::text, false) FROM columns;
END $$;

CREATE FUNCTION rows_of(query text, ordered bool) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    r record;
    result text[] := '{}';
BEGIN
    FOR r IN EXECUTE query LOOP
        result := result || r::text;
    END LOOP;
    RETURN CASE WHEN ordered THEN result ELSE ARRAY(SELECT unnest(result) ORDER BY 1) END;
END $$;

-- Whether the query has rows.  What it writes, and the settings, are undone.
CREATE FUNCTION compare(query text, ordered bool = false, settings text = '') RETURNS bool
LANGUAGE plpgsql AS $$
DECLARE
    expected text[];
    got text[];
BEGIN
    expected := rows_of(replace(query, '@t', 'plain'), ordered);
    EXECUTE settings;
    got := rows_of(replace(query, '@t', 'wide'), ordered);
    RAISE 'undo';
EXCEPTION WHEN OTHERS THEN
    IF sqlerrm <> 'undo' OR got <> expected THEN
        RAISE WARNING E'%\n%\n% %\nexpected %\ngot %', sqlerrm, current_setting('test.table'),
            settings, query, expected, got;
    END IF;
    RETURN expected <> '{}';
END $$;

-- Calls a function that compares one query.  A test whose queries found nothing would prove nothing.
CREATE PROCEDURE try(comparison regproc, tables int, queries int, partitioned bool = false)
LANGUAGE plpgsql AS $$
DECLARE
    with_rows int := 0;
BEGIN
    FOR i IN 1..tables LOOP
        CALL make_tables(partitioned);
        EXECUTE format('SELECT $1 + count(*) FROM generate_series(1, $2) WHERE %s()', comparison)
        INTO with_rows USING with_rows, queries;
        DROP TABLE plain, others;
        EXECUTE CASE WHEN partitioned THEN 'DROP TABLE wide' ELSE 'DROP FOREIGN TABLE wide' END;
        COMMIT;
    END LOOP;
    ASSERT with_rows > tables * queries / 4;
END $$;

-- ---- The kinds of query ----

CREATE FUNCTION keyed_read() RETURNS bool
RETURN compare(format('SELECT %s FROM @t WHERE %s', pick('*', '*', 'v', 'k1, w'), keyed_condition()));

-- The least work_mem makes the partitions of a merge take turns at its readers.
CREATE FUNCTION ordered_read() RETURNS bool LANGUAGE sql AS $$
    SELECT compare(format('SELECT %s FROM @t WHERE %s ORDER BY %s %s', names, keyed_condition(), clause,
                          pick('', 'LIMIT 1', 'LIMIT 5', 'LIMIT 4 OFFSET 3')),
                   true, pick('', 'SET enable_sort = off', 'SET enable_sort = off; SET work_mem = 64'))
    FROM ordering()
$$;

CREATE FUNCTION grouped_read() RETURNS bool LANGUAGE sql AS $$
    SELECT compare(format(pick('SELECT %s FROM @t WHERE %s', 'SELECT %s FROM @t WHERE %s',
                               'SELECT %s, %3$s FROM @t WHERE %2$s GROUP BY %3$s',
                               'SELECT DISTINCT %3$s FROM @t WHERE %2$s',
                               'SELECT %3$s, rank() OVER (ORDER BY %4$s) FROM @t WHERE %2$s'),
                          aggregates(), keyed_condition(), names, clause),
                   false, pick('', 'SET enable_hashagg = off; SET enable_sort = off'))
    FROM ordering()
$$;

CREATE FUNCTION unkeyed_read() RETURNS bool LANGUAGE sql AS $$
    SELECT compare(format('SELECT %s FROM @t WHERE %s', pick('*', aggregates()),
                          pick('true', clustering_condition(1), partition_condition() || ' OR v < 50',
                               format('wide.token(%s) %s %s', string_agg(name, ', '), pick('<', '>=', '>'),
                                      pick('0', '-4000000000000000000', 'opaque(1::int2)', 'NULL')))),
                   false, 'SET wide.allow_filtering = on')
    FROM columns WHERE in_partition
$$;

CREATE FUNCTION join_condition() RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(format('%s %s o%s', name, CASE WHEN in_partition THEN '=' ELSE pick('=', '<', '>=') END,
                             position), ' AND ') ||
           CASE WHEN chance(0.3) THEN ' AND ' || clustering_condition(1) ELSE '' END
    FROM columns WHERE in_partition OR chance(0.3)
$$;

CREATE FUNCTION joined_read() RETURNS bool LANGUAGE sql AS $$
    SELECT compare(format(pick('SELECT i, v FROM @t JOIN others ON %s',
                               'SELECT * FROM others LEFT JOIN @t ON %s',
                               'SELECT i FROM others WHERE EXISTS (SELECT FROM @t WHERE %s)',
                               'SELECT i FROM others WHERE NOT EXISTS (SELECT FROM @t WHERE %s)',
                               'SELECT i FROM others WHERE i = 1 OR EXISTS (SELECT FROM @t WHERE %s)',
                               'SELECT v FROM @t WHERE EXISTS (SELECT FROM others WHERE %6$s)',
                               'SELECT i, (SELECT sum(v) FROM @t WHERE %s) FROM others',
                               'SELECT i, l.* FROM others, LATERAL (SELECT %3$s FROM @t WHERE %1$s ORDER BY %4$s LIMIT 2) l',
                               'SELECT i, l.* FROM others, LATERAL (SELECT %5$s FROM @t WHERE %1$s) l',
                               'SELECT i, l.* FROM others LEFT JOIN LATERAL (SELECT v, i + v AS s FROM @t WHERE %s) l ON true',
                               'SELECT i, v FROM @t LEFT JOIN others ON %s WHERE %s'),
                          join_condition(), keyed_condition(), names, clause, aggregates(),
                          (SELECT string_agg(format('%s = o%s', name, position), ' AND ')
                           FROM columns WHERE in_partition)),
                   false, pick('', '', 'SET enable_nestloop = off', 'SET wide.joins = ''any''',
                               'SET enable_hashjoin = off; SET enable_hashagg = off'))
    FROM ordering()
$$;

-- The plan is made without the values, and is then run with three sets of them.
CREATE FUNCTION prepared_read() RETURNS bool LANGUAGE plpgsql AS $$
DECLARE
    query text;
    parameter_types text;
    with_rows bool := false;
BEGIN
    CREATE TEMP TABLE parameters AS SELECT position, name, in_partition, relative(c) AS t FROM columns c
    WHERE in_partition OR position = (SELECT min(position) FROM columns WHERE NOT in_partition);
    SELECT 'SELECT * FROM @t WHERE ' ||
           string_agg(format('%s %s $%s', name, CASE WHEN in_partition THEN '=' ELSE pick('=', '<', '>=') END,
                             position), ' AND '),
           string_agg(replace((t).type, 'name', 'text'), ', ')
    INTO query, parameter_types FROM parameters;
    CALL on_both(format('PREPARE @t (%s) AS %s', parameter_types, query));
    FOR i IN 1..3 LOOP
        with_rows := compare((SELECT format('EXECUTE @t (%s)', string_agg(literal(t), ', ')) FROM parameters),
                             false, 'SET plan_cache_mode = force_generic_plan') OR with_rows;
    END LOOP;
    CALL on_both('DEALLOCATE @t');
    DROP TABLE parameters;
    RETURN with_rows;
END $$;

-- Moves a cursor back and forth.
CREATE FUNCTION scroll(query text, moves int[]) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    place refcursor;
    r record;
    move int;
BEGIN
    OPEN place SCROLL FOR EXECUTE query;
    FOREACH move IN ARRAY moves LOOP
        FETCH RELATIVE move FROM place INTO r;
        RETURN NEXT CASE WHEN found THEN r::text END;
    END LOOP;
    CLOSE place;
END $$;

CREATE FUNCTION cursor_read() RETURNS bool LANGUAGE sql AS $$
    SELECT compare(format('SELECT * FROM scroll(%L, %L) r WHERE r IS NOT NULL',
                          format('SELECT %s FROM @t WHERE %s ORDER BY %s', names, keyed_condition(), clause),
                          ARRAY(SELECT upto(7) - 3 FROM generate_series(1, 10))), true)
    FROM ordering()
$$;

CREATE FUNCTION keyed_write() RETURNS bool
RETURN compare(format(pick('DELETE FROM @t WHERE %s RETURNING *',
                           'UPDATE @t SET v = -v WHERE %s RETURNING *',
                           'DELETE FROM @t t USING others WHERE %2$s RETURNING t.*',
                           'SELECT * FROM @t WHERE %s FOR UPDATE'),
                      keyed_condition(), join_condition()));
