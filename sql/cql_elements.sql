-- Each element of a collection, and each field of a type that is not frozen, has its own write time and TTL.
\pset format unaligned
\pset tuples_only on
SELECT probin AS library FROM pg_proc WHERE oid = 'wide.cql'::regproc \gset
CREATE FUNCTION as_driver(jsonb, bigint) RETURNS SETOF json AS :'library', 'wide_cql_probe_batch' LANGUAGE c STRICT;
SELECT wide.cql($$CREATE TYPE pair (a int, b text);
                  CREATE TABLE t (k int PRIMARY KEY, v int, l list<int>, s set<text>, m map<int, int>, u pair)$$);

-- Writes to different elements do not compete.
SELECT wide.cql($$UPDATE t USING TIMESTAMP 20 SET m[10] = 1, u.b = 'x', l = l + [1] WHERE k = 1;
                  UPDATE t USING TIMESTAMP 10 SET m[9] = 2, m[10] = 3, u.a = 1, l = [0] + l WHERE k = 1;
                  SELECT m, writetime(m), writetime(m[9]), maxwritetime(m), m[10..], writetime(m[..9]) FROM t;
                  SELECT l, writetime(l), u, writetime(u), writetime(u.b) FROM t$$);

-- An assignment and a delete of the row take only what is older, and hide what comes later with an older time.
SELECT wide.cql($$UPDATE t USING TIMESTAMP 15 SET m = {5: 5} WHERE k = 1;
                  UPDATE t USING TIMESTAMP 14 SET m[6] = 6 WHERE k = 1;
                  SELECT m FROM t;
                  DELETE FROM t USING TIMESTAMP 17 WHERE k = 1;
                  UPDATE t USING TIMESTAMP 16 SET m[7] = 7, s = s + {'a'} WHERE k = 1;
                  SELECT * FROM t$$);

-- A removal is remembered where there is no row, and through a compaction of one that there is.
SELECT wide.cql($$UPDATE t USING TIMESTAMP 20 SET s = s - {'a'} WHERE k = 2;
                  SELECT count(*) FROM t WHERE k = 2;
                  UPDATE t USING TIMESTAMP 10 SET s = s + {'a', 'b'} WHERE k = 2$$);
SELECT FROM wide.compact('t');
SELECT wide.cql($$UPDATE t USING TIMESTAMP 11 SET s = s + {'a', 'c'} WHERE k = 2; SELECT s FROM t WHERE k = 2$$);

-- SQL writes the whole value, against the latest time in it.
SELECT wide.put('t', '{"k": 2, "s": ["early"]}', writetime => '1970-01-01 00:00:00.000015+00') IS NULL;
SELECT s FROM t WHERE k = 2;
UPDATE t SET s = '{z,y}' WHERE k = 2;
SELECT wide.cql($$UPDATE t SET s = s + {'a'} WHERE k = 2; SELECT s FROM t WHERE k = 2$$);

-- An unset value leaves its element alone.
SELECT as_driver('[["UPDATE t SET m[10] = ?, s = s + ?, u.b = ?, l = ? WHERE k = 1"], ["DELETE l[?] FROM t WHERE k = 1"]]', 30);
SELECT l, m, u FROM t WHERE k = 1;

-- For a driver, a tie goes to a delete, then to what expires, then to the greater bytes.  wide.cql takes the later.
TRUNCATE t;
SELECT as_driver('[["UPDATE t SET v = -1, m[1] = 5, s = {''a''} WHERE k = 1"], ["UPDATE t SET v = 7, m[1] = 3, s = {''b''} WHERE k = 1"],
                   ["DELETE v, s FROM t WHERE k = 2"], ["UPDATE t SET v = 1, s = s + {''a''}, l = [1] WHERE k = 2"],
                   ["DELETE FROM t WHERE k = 3"], ["INSERT INTO t (k, v) VALUES (3, 1)"],
                   ["UPDATE t USING TTL 100000 SET v = 1, s = null WHERE k = 4"], ["UPDATE t SET v = 2, s = s + {''a''} WHERE k = 4"]]', 50);
SELECT wide.cql($$BEGIN BATCH USING TIMESTAMP 50
                      UPDATE t SET v = -1, m[1] = 5, s = {'a'} WHERE k = 5; UPDATE t SET v = 7, m[1] = 3, s = {'b'} WHERE k = 5;
                  APPLY BATCH$$);
SELECT k, v, l, s, m FROM t WHERE k IN (1, 2, 3, 4, 5) ORDER BY k;

-- Elements expire one by one, for scans, aggregates, statics and views.
SELECT wide.cql($$CREATE TABLE e (k int, c int, s set<text>, m map<text, int>, u pair, z list<int> STATIC, PRIMARY KEY (k, c))$$);
SELECT FROM wide.create_view('by_tag', 'e', 'unnest(s) AS tag');
SELECT wide.cql($$UPDATE e USING TTL 1000 SET s = s + {'soon'}, m['bb'] = 1, u.a = 1, z = z + [1] WHERE k = 1 AND c = 1;
                  UPDATE e USING TTL 2000 SET s = s + {'late'}, m['c'] = 2, u.b = 'x', z = z + [2] WHERE k = 1 AND c = 1;
                  UPDATE e SET m['a'] = 3 WHERE k = 1 AND c = 1;
                  SELECT (ttl(m['bb']) + 500) / 1000 AS bb, (ttl(m['c']) + 500) / 1000 AS c, ttl(m['a']) FROM e$$);
CREATE FUNCTION history() RETURNS SETOF text LANGUAGE plpgsql SET wide.clock_offset = 0 AS $$
BEGIN
    FOR ahead IN 0..2500 BY 1250 LOOP
        PERFORM set_config('wide.clock_offset', ahead || 's', true);
        RETURN QUERY SELECT format('%s | %s %s | %s', (SELECT e FROM e WHERE k = 1), count(s), count(u),
                                   ARRAY(SELECT tag || s::text FROM by_tag WHERE tag IN ('soon', 'late') ORDER BY 1))
                     FROM e WHERE k = 1;
    END LOOP;
END $$;
SELECT history();
CREATE TABLE before AS SELECT history();
SELECT FROM wide.compact('e');
SELECT history() EXCEPT TABLE before;

-- A dump keeps it all.
CREATE TABLE dump AS TABLE e_store;
TRUNCATE e;
INSERT INTO e_store TABLE dump;
SELECT history() EXCEPT TABLE before;
TABLE dump EXCEPT TABLE e_store;
SELECT count(*) FROM wide.verify('by_tag');
TRUNCATE t;
SELECT wide.cql($$UPDATE t USING TIMESTAMP 946684800000020 SET m[1] = 1, s = s - {'it''s'} WHERE k = 1;
                  UPDATE t USING TIMESTAMP 946684800000010 SET m[2] = 2 WHERE k = 1$$);
TABLE t_store;
INSERT INTO t_store VALUES ($$1 row @1 k='9' m='{"1": 1, "2": 2}' *elements @1$$);
INSERT INTO t_store VALUES ($$1 row @1 k='9' v='1' *elements @1$$);

-- What a constraint reads lasts as long as its row.
ALTER FOREIGN TABLE e ADD CHECK (m ? 'bb');
SELECT wide.cql($$UPDATE e USING TTL 1000 SET m['d'] = 4 WHERE k = 1 AND c = 1$$);
SELECT history();
SELECT wide.cql($$DELETE m['bb'] FROM e WHERE k = 1 AND c = 1$$);

-- wide.apply_ttl reaches every element.
SELECT wide.apply_ttl('e', '1500 s', overwrite => true);
SELECT history();

-- A trigger sees the whole value, and what it makes of that is assigned.
CREATE FUNCTION cap() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE NOTICE 'sees %', NEW.l; NEW.l := NEW.l[:2]; RETURN NEW; END $$;
CREATE TRIGGER cap BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION cap();
SELECT wide.cql($$UPDATE t USING TIMESTAMP 1 SET l = l + [1] WHERE k = 7; UPDATE t USING TIMESTAMP 2 SET l = [2] + l WHERE k = 7;
                  SELECT l, writetime(l) FROM t WHERE k = 7;
                  UPDATE t USING TIMESTAMP 3 SET l = [3] + l WHERE k = 7; SELECT l, writetime(l) FROM t WHERE k = 7$$);
DROP TRIGGER cap ON t;

-- A set that serves as a queue does not grow.
DO $$ BEGIN
    FOR i IN 1..300 LOOP
        PERFORM wide.cql('UPDATE t SET s = s + ?, s = s - ? WHERE k = 8', jsonb_build_array(ARRAY['q' || i], ARRAY['q' || i - 1]));
    END LOOP;
END $$;
SELECT regexp_count(line, '"q') FROM t_store AS lines (line) WHERE line LIKE '%k=''8''%';

-- Dropping a column ends the rows, and the statics, that lived by it alone.
SELECT wide.cql($$CREATE TABLE d (k int, c int, x int, y int, p int STATIC, q int STATIC, PRIMARY KEY (k, c));
                  UPDATE d SET x = 1 WHERE k = 0 AND c = 0; UPDATE d SET x = 1, y = 1 WHERE k = 0 AND c = 1;
                  INSERT INTO d (k, c, x) VALUES (0, 2, 1); UPDATE d SET p = 1 WHERE k = 1;
                  ALTER TABLE d DROP (x, p); SELECT * FROM d$$);

-- A slice of a frozen collection has a write time only if it has an element.
SELECT wide.cql($$CREATE TABLE cold (k int PRIMARY KEY, f frozen<set<int>>);
                  INSERT INTO cold (k, f) VALUES (1, {1, 2}) USING TIMESTAMP 7;
                  SELECT writetime(f[2..]) AS held, writetime(f[3..]) AS empty FROM cold$$);

-- A view that lists elements keeps a key for as long as any of them gives it, while its other inputs expire too.
SELECT wide.cql($$CREATE TABLE g (k int PRIMARY KEY, l list<int>, m map<text, int>, x int); CREATE INDEX ON g (m)$$);
SELECT wide.create_view('g_listed', 'g', 'unnest(l) AS i', 'coalesce(x, 0) AS y', '{}'),
       wide.create_view('g_counted', 'g', 'unnest(l) AS i', 'cardinality(l) AS y', '{}');
SELECT wide.cql($$UPDATE g USING TTL 1000 SET l = l + [1, 2], m['a'] = 1, m['b'] = 2 WHERE k = 1;
                  UPDATE g USING TTL 2000 SET x = 7 WHERE k = 1;
                  UPDATE g USING TTL 3000 SET l = l + [2, 3], m['c'] = 2 WHERE k = 1;
                  UPDATE g SET l = l + [3], m['d'] = 3 WHERE k = 1$$);
CREATE FUNCTION seen(after interval, OUT listed text, OUT counted text, OUT indexed int[]) LANGUAGE sql AS $f$
    SELECT set_config('wide.clock_offset', after::text, true);
    SELECT (SELECT string_agg((i, y)::text, ' ' ORDER BY i) FROM g_listed),
           (SELECT string_agg((i, y)::text, ' ' ORDER BY i) FROM g_counted),
           ARRAY(SELECT v FROM generate_series(1, 3) v, wide.cql('SELECT k FROM g WHERE m CONTAINS ?', to_jsonb(ARRAY[v])))
$f$;
SELECT s, (seen(s * interval '1 s')).* FROM unnest('{0, 1500, 2500, 3500}'::int[]) s;
SELECT wide.verify(name) FROM wide.views WHERE base = 'g'::regclass;

-- A table can be made ordinary once no element has yet to expire.
SELECT wide.cql($$CREATE TABLE r (k int PRIMARY KEY, s set<int>, u pair);
                  UPDATE r USING TTL 1000 SET s = s + {1}, u.a = 1 WHERE k = 1;
                  UPDATE r SET s = s + {2}, u.b = 'stays' WHERE k = 1$$);
\set VERBOSITY terse
CALL wide.revert('r');
SELECT wide.cql($$UPDATE r SET s = s - {1}, u.a = 3 WHERE k = 1$$);
CALL wide.revert('r');
SELECT * FROM r;
