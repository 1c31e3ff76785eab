-- View counts.
CREATE FOREIGN TABLE views (
    page text, day date, hits wide.counter, small smallint, note text,
    total wide.counter OPTIONS (static 'true')
) SERVER wide OPTIONS (partition_key 'page', clustering_key 'day');
SET datestyle = 'ISO';
\set monday '''{"page": "home", "day": "2024-07-01"}'''
\set tuesday '''{"page": "home", "day": "2024-07-02"}'''

-- A missing row and a NULL both count from zero.
SELECT wide.increment('views', :monday, 'hits') AS created,
       wide.increment('views', :monday, 'HITS', 10) AS added,
       wide.increment('views', :monday, 'hits', -11) AS back,
       wide.increment('views', :monday, 'small', 32767) AS from_null;
SELECT max(wide.increment('views', :monday, 'hits')) FROM generate_series(1, 100);
UPDATE views SET hits = hits + 1 WHERE page = 'home' AND day = '2024-07-01' RETURNING hits;

-- A static counter is the partition's, whichever row is named.
SELECT wide.increment('views', :monday, 'total', 5) AS monday,
       wide.increment('views', :tuesday, 'total', 5) AS tuesday;
SELECT * FROM views;

-- An overflow names the counter, and changes nothing.
SELECT wide.increment('views', :monday, 'hits', 9223372036854775807);
SELECT wide.increment('views', :monday, 'small');
SELECT wide.increment('views', '{"page": "new", "day": "2024-07-01"}', 'small', 40000);
SELECT wide.increment('views', '{"page": "home"}', 'hits');
SELECT wide.increment('views', '{"page": "home", "day": "someday"}', 'hits');
SELECT wide.increment('views', '{"page": "home", "day": "2024-07-01", "note": ""}', 'hits');
SELECT wide.increment('views', '"home"', 'hits');
SELECT wide.increment('views', :monday, 'misses');
SELECT wide.increment('views', :monday, 'note');
SELECT wide.increment('views', :monday, 'day');
SELECT wide.increment('views', :monday, 'hits', NULL);
BEGIN READ ONLY;
SELECT wide.increment('views', :monday, 'hits');
ROLLBACK;
SELECT * FROM views;

-- A deleted counter starts again. An increment keeps the row's expiry, as a rate limit needs.
DELETE FROM views WHERE page = 'home';
BEGIN;
SELECT wide.using_ttl('1 hour');
SELECT wide.increment('views', :monday, 'hits');
COMMIT;
SELECT wide.increment('views', :monday, 'hits');
SET wide.clock_offset = '1 hour';
SELECT * FROM views;
SELECT wide.increment('views', :monday, 'hits');
RESET wide.clock_offset;

-- The statements that it runs mean the same under any search_path.
CREATE SCHEMA other;
CREATE TABLE other.views ();
CREATE OPERATOR other.+ (LEFTARG = bigint, RIGHTARG = bigint, FUNCTION = int8mi);
CREATE OPERATOR other.= (LEFTARG = text, RIGHTARG = text, FUNCTION = textne);
BEGIN;
SET LOCAL search_path = other, pg_catalog;
SELECT wide.increment('public.views', :monday, 'hits', 10);
ROLLBACK;

CREATE ROLE regress_counter;
GRANT SELECT, UPDATE (hits) ON views TO regress_counter;
SET ROLE regress_counter;
SELECT wide.increment('views', :monday, 'hits');
SELECT wide.increment('views', :monday, 'small');
SELECT wide.increment('views', :tuesday, 'hits');
RESET ROLE;
DROP OWNED BY regress_counter;
DROP ROLE regress_counter;
