-- What an application sees of the shards, through the front server.
SET timezone = 'UTC';

\echo
\echo '1. Rows go to the shard that their channel hashes to, a thousand to a statement.'
\echo
\set ECHO queries
INSERT INTO messages
SELECT n % 100, timestamptz '2025-01-01' + n * interval '1 second', n, 'user ' || n % 7, 'message ' || n
FROM generate_series(1, 10000) AS n;
SELECT tableoid::regclass AS shard, count(DISTINCT channel) AS channels, count(*) AS rows
FROM messages GROUP BY 1 ORDER BY 1;
\set ECHO none

\echo '2. A query by key goes to one shard, with its range and its order.'
\echo
\set ECHO queries
EXPLAIN (VERBOSE, COSTS OFF)
SELECT sent, body FROM messages WHERE channel = 42 AND sent < '2025-01-01 01:00' ORDER BY sent DESC LIMIT 3;
SELECT sent, body FROM messages WHERE channel = 42 AND sent < '2025-01-01 01:00' ORDER BY sent DESC LIMIT 3;
\set ECHO none

\echo '3. So do updates and deletes.'
\echo
\set ECHO queries
UPDATE messages SET body = 'edited' WHERE channel = 42 AND id = 42 RETURNING id, body;
DELETE FROM messages WHERE channel = 42 AND id = 142 RETURNING id, body;
