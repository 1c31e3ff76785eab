-- Manual views, and builds that let writers go on.
\set SHOW_CONTEXT never
CREATE FOREIGN TABLE orders (id int, city text COLLATE "C", total int) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO orders VALUES (1, 'Oslo', 10), (2, 'Oslo', 20), (3, 'Lima', 30);
SELECT wide.create_view('by_city', 'orders', 'city', 'total DESC', refresh => ' Manual ');
SELECT refresh, state, last_refresh AS built, writes FROM wide.views \gset
\echo :refresh :state :writes

INSERT INTO orders VALUES (4, 'Lima', 40);
UPDATE orders SET total = 25 WHERE id = 2;
DELETE FROM orders WHERE id = 3;
SELECT * FROM by_city ORDER BY id;
SELECT * FROM wide.verify('by_city') ORDER BY 1;

-- It may be stale, so no query is routed to it.
SELECT * FROM orders WHERE city = 'Lima';

BEGIN;
SELECT wide.refresh_view('by_city');
SELECT * FROM by_city ORDER BY id;
ROLLBACK;
SELECT * FROM by_city ORDER BY id;
SELECT last_refresh = :'built' AS as_built FROM wide.views;

SELECT wide.refresh_view('by_city');
SELECT * FROM by_city ORDER BY id;
SELECT wide.verify('by_city');

-- A refresh writes only the differences.
SELECT last_refresh > :'built' AS refreshed, writes FROM wide.views \gset
SELECT wide.refresh_view('by_city');
SELECT :'refreshed'::bool AS refreshed, writes - :writes AS more_writes FROM wide.views;

-- It keeps its rows through a TRUNCATE, but they expire on time.
SELECT wide.put('orders', '{"id": 5, "city": "Rome", "total": 50}', '1 day');
SELECT wide.refresh_view('by_city');
TRUNCATE orders;
SELECT count(*) FROM by_city;
SET wide.clock_offset = '2 days';
SELECT count(*) FROM by_city;
SELECT wide.refresh_view('by_city');
RESET wide.clock_offset;
SELECT wide.refresh_view('by_city');
SELECT count(*) FROM by_city;
SELECT wide.drop_view('by_city');

BEGIN READ ONLY;
SELECT wide.create_view('by_city', 'orders', 'city');
ROLLBACK;

-- A concurrent build, here with more rows than its memory holds.
INSERT INTO orders SELECT i, 'city ' || i % 100, i FROM generate_series(1, 20000) i;
SET wide.batch_memory = '128kB';
SET maintenance_work_mem = '1MB';
CALL wide.create_view_concurrently('by_city', 'orders', 'city');
SELECT count(*), sum(total) FROM orders WHERE city = 'city 7';
SELECT wide.verify('by_city');

BEGIN READ ONLY;
SELECT wide.refresh_view('by_city');
ROLLBACK;

\set VERBOSITY terse
BEGIN;
CALL wide.create_view_concurrently('in_block', 'orders', 'total');
ROLLBACK;

-- One that fails leaves a view that is never read, and can be finished or dropped.
CALL wide.create_view_concurrently('by_share', 'orders', '1000 / (total - 7) AS share');
CALL wide.create_view_concurrently('doomed', 'orders', '1000 / (total - 8) AS share');
\set VERBOSITY default
SELECT name, state, last_refresh IS NOT NULL AS built FROM wide.views ORDER BY name::text;
SELECT * FROM by_share;
SELECT * FROM orders WHERE 1000 / (total - 7) = 500;
SELECT wide.verify('by_share');

UPDATE orders SET total = 9 WHERE id = 7;
CALL wide.finish_view('by_share');
SELECT wide.drop_view('doomed');
SELECT name, state FROM wide.views ORDER BY name::text;
SELECT * FROM orders WHERE 1000 / (total - 7) = 500;
SELECT wide.verify('by_share');
SELECT count(*) FROM wide.progress WHERE pid = pg_backend_pid();
