-- wide.timeuuid, with schema wide not on the search_path.
SET timezone = 'UTC';
SET datestyle = 'ISO';

SELECT '{F81D4FAE7DEC11D0A76500A0C91E6BF6}'::wide.timeuuid AS id,
       wide.timeuuid_time('f81d4fae-7dec-11d0-a765-00a0c91e6bf6') AS at;
SELECT 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::wide.timeuuid;
SELECT 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid::wide.timeuuid;
SELECT 'yesterday'::wide.timeuuid;

-- The order is by time, then by the last eight bytes as signed numbers.
CREATE TABLE ids (rank int, id wide.timeuuid PRIMARY KEY);
INSERT INTO ids VALUES
    (7, '00000000-0000-1001-8000-000000000000'),
    (6, '00000000-0001-1000-8000-000000000000'),
    (5, 'ffffffff-0000-1000-7f00-000000000000'),
    (4, 'ffffffff-0000-1000-8000-00000000007f'),
    (3, 'ffffffff-0000-1000-8000-000000000000'),
    (2, 'ffffffff-0000-1000-8000-000000000080'),
    (1, '00000001-0000-1000-8000-000000000000'::uuid);
SELECT array_agg(rank ORDER BY id) AS as_timeuuid, array_agg(rank ORDER BY id::uuid) AS as_uuid,
       min(id), max(id)
FROM ids;
SELECT bool_and((a.id < b.id, a.id <= b.id, a.id = b.id, a.id <> b.id, a.id >= b.id, a.id > b.id) =
                (a.rank < b.rank, a.rank <= b.rank, a.rank = b.rank, a.rank <> b.rank,
                 a.rank >= b.rank, a.rank > b.rank)) AS operators_agree
FROM ids a, ids b;

SET enable_seqscan = off;
SELECT rank FROM ids WHERE id > 'ffffffff-0000-1000-7f00-000000000000' ORDER BY id;
RESET enable_seqscan;
SET enable_sort = off;
SELECT count(*) AS hashed FROM (SELECT a.id FROM ids a, ids b GROUP BY a.id) AS g;
RESET enable_sort;

-- A comparison with a uuid must say which order it means.
\set VERBOSITY sqlstate
SELECT id < id::uuid FROM ids;
\set VERBOSITY default

SELECT wide.timeuuid_send(id) = uuid_send(id::uuid) AS sent_as_uuid FROM ids WHERE rank = 1;

-- The bounds take in a whole millisecond.
SELECT wide.min_timeuuid(ts), wide.max_timeuuid(ts)
FROM unnest('{1970-01-01, 1970-01-01 00:00:00.0005, -infinity, infinity}'::timestamptz[]) AS ts;
SELECT wide.timeuuid_time(wide.min_timeuuid('-infinity')) AS first,
       wide.timeuuid_time(wide.max_timeuuid('infinity')) AS last;
SELECT wide.min_timeuuid('1500-01-01');
SELECT wide.gen_timeuuid('infinity');

SELECT wide.timeuuid_time(id) = ts AS keeps_time,
       id BETWEEN wide.min_timeuuid(ts) AND wide.max_timeuuid(ts) AS in_bounds,
       id <> wide.gen_timeuuid(ts) AS is_new
FROM (VALUES (timestamptz '2021-07-04 18:30:00.123999')) AS v (ts), wide.gen_timeuuid(ts) AS id;

-- A session's timeuuids rise strictly, and are of RFC 4122's variant.
SELECT bool_and(id > previous) AS rising, bool_and(id::text ~ '^.{14}1.{4}[89ab]') AS well_formed,
       bool_and(abs(extract(epoch FROM wide.timeuuid_time(id) - now())) < 3600) AS current
FROM (SELECT id, lag(id) OVER (ORDER BY n) AS previous
      FROM (SELECT n, wide.gen_timeuuid() AS id FROM generate_series(1, 10000) AS n) AS made) AS pairs;
