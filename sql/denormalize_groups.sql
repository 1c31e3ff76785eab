SET client_min_messages = warning;
\set SHOW_CONTEXT never
\i sql/include/drift.sql
CREATE TYPE rating AS ENUM ('G', 'PG', 'R');
CREATE TABLE films (id int PRIMARY KEY, title text, rating rating);
CREATE TABLE rentals (id int PRIMARY KEY, film int, store smallint, day date, amount numeric,
                      kept interval, note text);
CREATE INDEX ON rentals (film);
INSERT INTO films VALUES (1, 'Box', 'G'), (2, 'Laser', 'R'), (3, 'Stick', 'G');
INSERT INTO rentals VALUES (1, 1, 1, '2024-01-01', 2.5, '1 day', 'a'), (2, 1, 2, '2024-01-01', 4, NULL, NULL),
                           (3, 2, 1, '2024-01-02', NULL, '3 hours', 'b'), (4, NULL, 1, '2024-01-01', 1, NULL, NULL);

SELECT wide.denormalize('revenue', $$
    SELECT store, day, count(*) AS rentals, count(note) AS notes, sum(amount), avg(amount), min(amount),
           max(note), avg(kept) AS kept, sum(id) FILTER (WHERE amount > 2) AS dear, bool_or(film = 1) AS box
    FROM rentals GROUP BY store, day
$$, 'store', 'day DESC');
SELECT wide.denormalize('by_film', $$
    SELECT f.id, f.title, count(r.id) AS rentals, coalesce(sum(r.amount), 0) AS revenue
    FROM films f LEFT JOIN rentals r ON r.film = f.id GROUP BY f.id
$$, 'id');
SELECT wide.denormalize('by_rating', $$
    SELECT f.rating, max(r.day) - min(r.day) AS days, 100 / (count(*) - 1) AS share
    FROM rentals r JOIN films f ON f.id = r.film GROUP BY 1 HAVING count(*) > 1
$$, 'rating');
SELECT wide.denormalize('overall', $$SELECT 'all'::text AS scope, count(*), max(id) FROM rentals$$, 'scope');
SELECT wide.denormalize('stores_of', 'SELECT DISTINCT film, store FROM rentals WHERE film > 0', 'film', 'store');
SELECT wide.create_view('top_films', 'by_film', '0 AS chart', 'revenue DESC');
SELECT wide.create_view('ratings_by_share', 'by_rating', '0 AS chart');
SELECT * FROM revenue ORDER BY 1, 2;
TABLE by_rating;

-- Groups come and go, pass HAVING and fail it, and move in the chart.
INSERT INTO rentals VALUES (5, 2, 2, '2024-01-05', 9.125, '2 days', 'z'), (6, 3, 3, '2024-01-05', 1, NULL, 'y');
SELECT title, revenue FROM top_films WHERE chart = 0 LIMIT 2;
SELECT * FROM by_rating ORDER BY 1;
DELETE FROM rentals WHERE id IN (3, 6);
UPDATE films SET title = 'Big box' WHERE id = 1;
UPDATE rentals SET film = 3, amount = 20 WHERE id = 2;
SELECT title, revenue FROM top_films WHERE chart = 0;
SELECT rating, share FROM ratings_by_share WHERE chart = 0;
TABLE drift;

-- What leaves a sum takes its digits along, and its NaN. An extreme that leaves gives way to the next.
INSERT INTO rentals (id, store, day, amount)
VALUES (7, 1, '2024-01-01', 0.000000000000000000001), (8, 1, '2024-01-01', 'NaN'),
       (9, 1, '2024-01-01', 'Infinity'), (10, 1, '2024-01-01', '-Infinity');
PREPARE totals AS SELECT sum, avg, min, (SELECT count(*) FROM drift) AS drift FROM revenue WHERE store = 1;
EXECUTE totals;
DELETE FROM rentals WHERE id = 8;
EXECUTE totals;
DELETE FROM rentals WHERE id = 10;
EXECUTE totals;
DELETE FROM rentals WHERE id = 9;
EXECUTE totals;
DELETE FROM rentals WHERE id = 7;
EXECUTE totals;

-- The same for terms of many scales, which come and go in any order.
SELECT setseed(0.25);
DO $$
BEGIN
    FOR i IN 1..150 LOOP
        DELETE FROM rentals WHERE id IN ((SELECT 100 + floor(random() * 6)), 100 + i % 6);
        INSERT INTO rentals (id, store, day, amount)
        VALUES (100 + i % 6, 5, '2024-01-01', ('{1,2,0.5,1.50,2.25,0.000,NaN,NULL}'::numeric[])[1 + floor(random() * 8)]);
        ASSERT NOT EXISTS (SELECT differences('revenue', 'revenue_source'));
    END LOOP;
    DELETE FROM rentals WHERE id >= 100;
END $$;

-- Renaming a label, a rollback, and the last row.
ALTER TYPE rating RENAME VALUE 'G' TO 'U';
BEGIN;
SAVEPOINT s;
UPDATE rentals SET amount = amount * 2, store = 9;
ROLLBACK TO s;
UPDATE films SET rating = 'U';
TABLE by_rating;
DELETE FROM rentals;
TABLE overall;
TABLE drift;
ROLLBACK;
BEGIN;
TRUNCATE rentals;
SELECT title, revenue FROM top_films WHERE chart = 0;
TABLE drift;
ROLLBACK;

-- The cost of a write does not depend on its group, unless the only extreme leaves.
BEGIN;
INSERT INTO rentals SELECT n, 1, 1, '2024-01-01', n % 50, NULL, 'n' || n % 7 FROM generate_series(100, 3000) n;
SELECT wide.drop_view('overall');
ANALYZE films, rentals;
CREATE VIEW rows_read AS SELECT seq_tup_read + idx_tup_fetch AS n FROM pg_stat_xact_user_tables WHERE relname = 'rentals';
SELECT n AS before FROM rows_read \gset
INSERT INTO rentals VALUES (99, 1, 1, '2024-01-01', 3, NULL, 'x');
UPDATE rentals SET amount = 7 WHERE id = 99;
DELETE FROM rentals WHERE id = 2000;
SELECT n - :before < 50 AS few_read FROM rows_read;
TABLE drift;
ROLLBACK;

-- Totals of floats are exact, where PostgreSQL's own depend on the order of the rows.
CREATE TABLE readings (sensor int, id int, celsius float8, small float4, big bigint, price money);
SELECT wide.denormalize('by_sensor', $$
    SELECT sensor, sum(celsius), avg(celsius), sum(small) AS small, sum(big) AS big, avg(big) AS mean,
           avg(id) AS id, sum(price) AS price
    FROM readings GROUP BY 1
$$, 'sensor');
INSERT INTO readings VALUES (1, 1, 1e300, 'NaN', 9223372036854775807, 1), (1, 2, 0.25, 0.5, 9223372036854775807, 2),
                            (1, 3, 1.5, 1, 1, 3), (1, 4, 'Infinity', NULL, NULL, NULL);
TABLE by_sensor;
DELETE FROM readings WHERE id IN (1, 4);
TABLE by_sensor;
TABLE drift;

-- Values that are equal but do not look it are one group, under either spelling.
CREATE TABLE prices (id int, price numeric);
SELECT wide.denormalize('by_price', 'SELECT price, min(price), count(*) FROM prices GROUP BY 1', 'price');
INSERT INTO prices VALUES (1, 1.0);
INSERT INTO prices VALUES (2, 1.00);
DELETE FROM prices WHERE id = 1;
SELECT price = 1 AS is_one, count, (SELECT count(*) FROM wide.verify('by_price')) AS faults FROM by_price;
DROP TABLE prices CASCADE;

-- The key must tell groups apart, though one may take over another's.
SELECT wide.denormalize('by_title', 'SELECT title, rating, count(*) FROM films GROUP BY 1, 2', 'title');
UPDATE films SET rating = 'PG' WHERE id = 1;
INSERT INTO films VALUES (4, 'Big box', 'PG');
INSERT INTO films VALUES (5, 'Big box', 'R');
SELECT * FROM by_title WHERE title = 'Big box';
SELECT wide.denormalize('ranked', 'SELECT store, film, count(*) AS n FROM rentals GROUP BY 1, 2', 'store', 'n DESC, film');

-- A group that has missed a change does not fail later writes, and a refresh mends it and its views.
ALTER TABLE rentals DISABLE TRIGGER USER;
INSERT INTO rentals VALUES (20, 2, 7, '2024-02-01', 100), (21, 2, 8, '2024-02-01', 100);
ALTER TABLE rentals ENABLE TRIGGER USER;
DELETE FROM rentals WHERE id = 20;
SELECT count(wide.refresh_view(name)) FROM wide.views WHERE base IS NULL;
SELECT title, revenue FROM top_films WHERE chart = 0 LIMIT 1;
TABLE drift;

-- The state of a group outlasts a flush.
SELECT FROM wide.compact('revenue') r, wide.flush('by_rating') b;
UPDATE rentals SET amount = amount + 1, film = 1;
TABLE drift;

SELECT refusal(query) FROM unnest(ARRAY[
    'SELECT film AS id, count(DISTINCT store) FROM rentals GROUP BY 1',
    'SELECT film AS id, string_agg(note, note) FROM rentals GROUP BY 1',
    'SELECT film AS id, count(*) FROM rentals GROUP BY ROLLUP (1)',
    'SELECT DISTINCT count(*) AS id FROM rentals GROUP BY film',
    'SELECT DISTINCT ON (film) id FROM rentals',
    'SELECT film AS id, max(day) - current_date AS age FROM rentals GROUP BY 1',
    'SELECT film AS id FROM rentals GROUP BY 1 HAVING count(*) IN (SELECT id FROM films)']) query;
