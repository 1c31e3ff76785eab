-- Everyday queries get a copy that follows its tables, and a rewritten query with the same answer.
SET client_min_messages = warning;
SET timezone = 'UTC';
SET datestyle = 'ISO';
CREATE TYPE rating AS ENUM ('G', 'R');
CREATE TABLE films (id int PRIMARY KEY, title text COLLATE "C" NOT NULL, rating rating, genre text,
                    days int NOT NULL, tags varchar[], extra json);
CREATE TABLE rentals (id int PRIMARY KEY, film int NOT NULL, customer int NOT NULL, store char(2) NOT NULL,
                      day date NOT NULL, at timestamptz NOT NULL, paid numeric NOT NULL, tip int);
CREATE TABLE fees (id int, customer int NOT NULL, film int NOT NULL, PRIMARY KEY (id)) PARTITION BY HASH (id);
CREATE TABLE fees_0 PARTITION OF fees FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE fees_1 PARTITION OF fees FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE VIEW recent AS
SELECT r.id, r.customer, f.title FROM rentals r JOIN films f ON f.id = r.film WHERE r.day > CURRENT_DATE - 3;
INSERT INTO films
SELECT n, 'f' || n % 18, (ARRAY['G', 'R']::rating[])[n % 3], (ARRAY['', 'drama'])[n / 2 % 3], n % 4,
       ARRAY['t' || n % 3, 't' || n % 5, NULL]
FROM generate_series(1, 20) n;
INSERT INTO rentals
SELECT n, 1 + n * n % 17, n % 7, 's' || n % 2, CURRENT_DATE - n % 5, timestamptz '2025-01-01' + n * interval '1 h',
       n % 11 + 0.5, nullif(n % 3, 0)
FROM generate_series(1, 300) n;
INSERT INTO fees SELECT n, n % 7, 1 + n % 20 FROM generate_series(1, 40) n;
ANALYZE films, rentals, fees;

-- Builds what is advised, changes every table, runs both queries, and undoes it all.
CREATE FUNCTION try(query text, arguments text)
RETURNS TABLE (key text, rows bigint, same boolean, notes text) LANGUAGE plpgsql AS $$
DECLARE
    advice record := wide.advise(query, 'advised');
BEGIN
    EXECUTE advice.ddl;
    INSERT INTO films VALUES (21, 'new', 'G', NULL, 1, '{t1,t1}');
    INSERT INTO rentals SELECT 300 + n, 21, 3, 's1', CURRENT_DATE, '2025-01-02', 90, NULL FROM generate_series(1, 3) n;
    INSERT INTO fees VALUES (41, 3, 21);
    UPDATE films SET title = 'renamed', genre = 'drama', tags = '{t1}' WHERE id = 2;
    DELETE FROM rentals WHERE id % 10 = 0 OR film = 5;
    EXECUTE 'PREPARE asked AS ' || query;
    EXECUTE 'PREPARE rewritten AS ' || advice.rewritten;
    EXECUTE 'CREATE TEMP TABLE a AS EXECUTE asked' || arguments;
    EXECUTE 'CREATE TEMP TABLE b AS EXECUTE rewritten' || arguments;
    key := concat_ws(', ', '(' || advice.partition_key || ')', advice.clustering_key)
        || coalesce(' ranked ' || substring(advice.ddl FROM $r$create_view.*'(.*)'$r$), '');
    rows := (SELECT count(*) FROM a);
    same := ARRAY(SELECT a::text FROM a ORDER BY 1) = ARRAY(SELECT b::text FROM b ORDER BY 1)
        AND (SELECT count(DISTINCT result) = 1
             FROM (SELECT array_agg((attname, atttypid) ORDER BY attnum) AS result FROM pg_attribute
                   WHERE attrelid IN (to_regclass('a'), to_regclass('b')) GROUP BY attrelid) r);
    notes := (SELECT string_agg(substring(note FROM '^(?:verdict: )?(\w+)'), ', ') FROM unnest(advice.notes) note
              WHERE note !~ '^(cost|tiebreaker|hotspot|index):');
    DEALLOCATE asked;
    DEALLOCATE rewritten;
    RETURN NEXT;
    RAISE SQLSTATE 'UNDO1';
EXCEPTION WHEN SQLSTATE 'UNDO1' THEN
END $$;

-- Groups that are the query's own.
SELECT t.* FROM (VALUES
($$ SELECT day, sum(paid), count(*), avg(tip), min(at) FROM rentals WHERE store = $1 GROUP BY day ORDER BY day DESC $$, $$('s1')$$),
($$ SELECT store, day, sum(paid) FROM rentals GROUP BY 1, 2 HAVING count(*) > $1 $$, '(27)'),
($$ SELECT f.title, f.days, count(*) FILTER (WHERE tip = 1) FROM films f JOIN rentals r ON r.film = f.id
    WHERE customer = 3 GROUP BY f.id $$, ''),
($$ SELECT genre, rating, count(*) FROM films f JOIN rentals r ON r.film = f.id GROUP BY 1, 2 $$, ''),
($$ SELECT f.id, count(r.id), rank() OVER (ORDER BY count(r.id)) FROM films f LEFT JOIN rentals r ON r.film = f.id
    WHERE rating = 'G' GROUP BY f.id $$, ''),
-- A top ten is a view in the order of the aggregate, unless that can be NULL.
($$ SELECT film, count(*) AS n FROM rentals GROUP BY film ORDER BY n DESC, film LIMIT 30 $$, ''),
($$ SELECT title, sum(paid * 2) FROM rentals r JOIN films f ON f.id = r.film WHERE store = 's1'
    GROUP BY f.id ORDER BY 2 DESC, title, f.id LIMIT 3 $$, ''),
($$ SELECT film, sum(tip) FROM rentals GROUP BY film ORDER BY 2 DESC, film LIMIT 3 $$, ''),
-- Finer groups are added up: for no GROUP BY, a range, a list, DISTINCT and ROLLUP.
($$ SELECT count(*), sum(tip), avg(tip) AS mean, avg(paid), max(day) FROM rentals WHERE customer = $1 $$, '(3)'),
($$ SELECT count(*), sum(tip), avg(paid) FROM rentals WHERE customer = $1 $$, '(99)'),
($$ SELECT count(*) FROM rentals $$, ''),
($$ SELECT store, sum(paid) FROM rentals WHERE customer = 3 AND day > CURRENT_DATE - 2 GROUP BY 1 $$, ''),
($$ SELECT store, avg(paid) FROM rentals WHERE customer IN (1, 3) GROUP BY 1 HAVING min(paid) < 5 $$, ''),
($$ SELECT count(DISTINCT customer) AS n, count(*) FROM rentals WHERE store = 's1' $$, ''),
($$ SELECT store, day, grouping(day), count(*) FROM rentals WHERE customer = 3 GROUP BY ROLLUP (store, day) $$, ''),
-- Groups that a copy cannot hold, or that would be as many as the rows, are made at each read.
($$ SELECT string_agg(id::text, ',' ORDER BY id) FROM rentals WHERE customer = 3 $$, ''),
($$ SELECT sum(paid * $2) FROM rentals WHERE customer = $1 $$, '(3, 2)'),
($$ SELECT at::date, count(*) FROM rentals WHERE customer = 3 GROUP BY 1 $$, ''),
($$ SELECT f.extra::text, count(*) FROM films f JOIN rentals r ON r.film = f.id WHERE customer = 3 GROUP BY f.id $$, '')
) q (query, arguments), try(query, arguments) t;

SELECT t.* FROM (VALUES
-- Arrays, whose elements may repeat.
($$ SELECT id, title FROM films WHERE $1 = ANY (tags) ORDER BY title, id LIMIT 30 $$, $$('t1')$$),
($$ SELECT id FROM films WHERE tags @> '{t1}' $$, ''),
($$ SELECT id FROM films WHERE tags @> ARRAY[$1::varchar] AND rating = 'G' $$, $$('t1')$$),
($$ SELECT id FROM films, unnest(tags) tag WHERE tag = 't1' ORDER BY id $$, ''),
($$ SELECT r.id, tag FROM films f LEFT JOIN unnest(tags) tag ON true JOIN rentals r ON r.film = f.id WHERE customer = 3 $$, ''),
($$ SELECT tag, count(*) FROM films, unnest(tags) tag GROUP BY 1 $$, ''),
-- A subquery that has the value becomes a join, which may repeat rows.
($$ SELECT title FROM films WHERE id IN (SELECT film FROM rentals WHERE customer = $1) $$, '(3)'),
($$ SELECT count(*) FROM films WHERE id IN (SELECT film FROM rentals WHERE customer IN (1, 3) AND paid > 2) $$, ''),
($$ SELECT id FROM rentals r WHERE EXISTS (SELECT FROM films f WHERE f.id = r.film AND genre = $1) $$, $$('drama')$$),
($$ SELECT id FROM fees WHERE film IN (SELECT id FROM films WHERE id IN (SELECT film FROM rentals WHERE customer = $1)) $$, '(3)'),
-- Others filter the copy, or are its columns; or else stay in the rewritten query.
($$ SELECT id FROM films f WHERE rating = 'R' AND NOT EXISTS (SELECT FROM rentals WHERE film = f.id) $$, ''),
($$ SELECT id, (SELECT count(*) FROM rentals WHERE film = f.id) FROM films f WHERE rating = 'G' $$, ''),
($$ SELECT id FROM films f WHERE rating = 'G' AND NOT EXISTS (SELECT FROM rentals WHERE film = f.id AND customer = $1) $$, '(3)'),
($$ SELECT id, (SELECT paid FROM rentals WHERE film = f.id ORDER BY id DESC LIMIT 1) FROM films f WHERE rating = 'G' $$, ''),
($$ SELECT id FROM rentals WHERE film = (SELECT id FROM films WHERE title = $1) $$, $$('new')$$),
-- Partitions, views and the time of day.
($$ SELECT e.id, title FROM fees e JOIN films f ON f.id = e.film WHERE customer = 3 $$, ''),
($$ SELECT title FROM recent WHERE customer = $1::numeric::int $$, '(2.9)'),
($$ SELECT r.id FROM rentals r JOIN films f ON f.id = r.film WHERE customer = 3 AND day + days < CURRENT_DATE $$, ''),
($$ SELECT id FROM films f WHERE rating = 'G' AND EXISTS (SELECT FROM rentals WHERE film = f.id AND day = CURRENT_DATE) $$, ''),
-- With no equality: what a subquery, a filter or a range picks from a join, or the first rows of an order.
($$ SELECT title FROM films f WHERE NOT EXISTS (SELECT FROM rentals WHERE film = f.id) $$, ''),
($$ SELECT title FROM films WHERE id IN (SELECT film FROM rentals) $$, ''),
($$ SELECT r.id, title FROM rentals r JOIN films f ON f.id = r.film WHERE tip IS NULL $$, ''),
($$ SELECT r.id FROM rentals r JOIN films f ON f.id = r.film WHERE day + days < CURRENT_DATE ORDER BY title $$, ''),
($$ SELECT r.id, title FROM rentals r JOIN films f ON f.id = r.film ORDER BY at DESC, r.id DESC LIMIT 5 $$, ''),
-- The same of one table.
($$ SELECT * FROM rentals WHERE at > $1 $$, $$('2025-01-13')$$),
($$ SELECT id FROM rentals WHERE tip BETWEEN $1 AND $2 ORDER BY paid $$, '(2, 3)'),
($$ SELECT id FROM rentals WHERE day > now() - interval '1 day' $$, ''),
($$ SELECT title FROM films WHERE rating > 'G' $$, ''),
($$ SELECT id, tip FROM rentals ORDER BY tip DESC, id LIMIT $1 $$, '(4)')
) q (query, arguments), try(query, arguments) t;

\pset format unaligned
\pset tuples_only
SELECT ddl, E'\n' || rewritten FROM wide.advise($$
    SELECT film, sum(paid) AS revenue FROM rentals WHERE store = $1 GROUP BY film ORDER BY revenue DESC LIMIT 10 $$);
SELECT ddl, E'\n' || rewritten FROM wide.advise($$
    SELECT r.id FROM rentals r JOIN films f ON f.id = r.film WHERE customer = $1 AND day + days < CURRENT_DATE $$);
SELECT wide.distinct_elements('{{b,a},{NULL,b}}'::text[]), wide.distinct_elements('{}'::int[]);

-- A manual copy's note gives the true cause, also where that is the adviser's own doing.
CREATE TABLE slots (during interval PRIMARY KEY, film int NOT NULL);
SELECT note FROM (VALUES
    ('SELECT 1 FROM slots WHERE film = 1'),
    ('SELECT r.id FROM films f LEFT JOIN rentals r ON r.film = f.id AND r.day = CURRENT_DATE WHERE f.id = 1')
) q (query), wide.advise(query), unnest(notes) note WHERE note LIKE 'manual:%';

-- What depends on the time zone is named, with the way out; the date of now() is not mended by a zone.
\set SHOW_CONTEXT never
SELECT wide.denormalize('daily', 'SELECT at::date AS day, count(*) FROM rentals GROUP BY 1', 'day');
SELECT wide.denormalize('daily', $$SELECT date_trunc('day', at) AS day, id FROM rentals$$, 'day', 'id');
CREATE FOREIGN TABLE visits (id int, at timestamptz) SERVER wide OPTIONS (partition_key 'id');
SELECT wide.create_view('daily', 'visits', 'at::date AS day');
SELECT wide.denormalize('daily', 'SELECT now()::date AS day, id FROM rentals', 'day', 'id');
SELECT wide.advise('SELECT id FROM rentals WHERE at::date > $1');
SELECT note FROM wide.advise('SELECT at::date, count(*) FROM rentals WHERE film = $1 GROUP BY 1'), unnest(notes) note
WHERE note LIKE 'grouping:%';
SELECT wide.denormalize('daily', $$SELECT (at AT TIME ZONE 'UTC')::date AS day, count(*) FROM rentals GROUP BY 1$$, 'day');
