-- A first tour of wide tables, and then of designing them. "make demo" runs it on a throwaway cluster.
\set ECHO none
SET timezone = 'UTC';

\echo
\echo '1. A wide table keeps the rows of a partition together, in the order of its clustering key.'
\echo
\set ECHO queries
CREATE FOREIGN TABLE messages (
    channel bigint, sent timestamptz, id bigint, author text, body text
) SERVER wide OPTIONS (partition_key 'channel', clustering_key 'sent DESC, id DESC');
\set ECHO none

\echo
\echo '2. Load a million messages, which arrive in time order across 1,000 channels.'
\echo
\set ECHO queries
\timing on
INSERT INTO messages
SELECT n % 1000, timestamptz '2025-01-01' + n * interval '1 second', n,
       'user ' || n % 97, 'message ' || n || ' of the day'
FROM generate_series(1, 1000000) AS n;
\timing off
SELECT count(*) AS rows, pg_size_pretty(wide.size('messages')) AS on_disk FROM messages;
\set ECHO none

\echo '3. Read by key. The newest messages of a channel come first, so nothing is sorted.'
\echo
\set ECHO queries
\timing on
SELECT sent, author, body FROM messages WHERE channel = 42 ORDER BY sent DESC LIMIT 3;
\timing off
\set ECHO none
\echo
\set ECHO queries
EXPLAIN (COSTS OFF)
SELECT sent, author, body FROM messages WHERE channel = 42 ORDER BY sent DESC LIMIT 3;
\set ECHO none

\echo '4. INSERT is an upsert, and columns that it does not list keep their values. It rolls back like any write.'
\echo
\set ECHO queries
BEGIN;
INSERT INTO messages (channel, sent, id, body)
VALUES (42, '2025-01-01 00:00:42', 42, 'edited')
RETURNING author, body;
ROLLBACK;
SELECT author, body FROM messages WHERE channel = 42 AND sent = '2025-01-01 00:00:42';
\set ECHO none

\echo '5. A join runs if it reaches the wide table by its partition key.'
\echo
\set ECHO queries
CREATE TABLE subscriptions (reader text, channel bigint);
INSERT INTO subscriptions VALUES ('user 7', 42), ('user 7', 43);
SELECT s.channel, count(*) AS messages
FROM subscriptions s JOIN messages m ON m.channel = s.channel
GROUP BY s.channel ORDER BY s.channel;
\set ECHO none

\echo '6. A join that would have to read every partition is refused, before any row is read.'
\echo
\set ON_ERROR_STOP off
\set ECHO queries
SELECT count(*) FROM subscriptions s JOIN messages m ON m.author = s.reader;
\set ECHO none
\set ON_ERROR_STOP on

\if :ERROR
\else
    DO $$ BEGIN RAISE 'the join should have been refused'; END $$;
\endif

\echo
\echo '7. That error was the point: a wide table serves the query that it is keyed for. So how is one'
\echo '   designed, and is it worth it? Here is a video site, normalized and then query-first.'
\ir videos.sql

\echo '8. Not every query deserves a copy. The site has three more, and wide.advise gives each of the six'
\echo '   a verdict: leave it, add an index, or copy. Each verdict is then tried out.'
\echo
CREATE TABLE more_pages (name text, query text);
INSERT INTO more_pages VALUES
('one_video', $$SELECT title, views FROM videos WHERE id = 7$$),
('videos_by_title', $$SELECT id, added FROM videos WHERE title = 'video 4242' ORDER BY added DESC$$),
('most_commented', $$SELECT video_id, count(*) FROM comments GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10$$);
SELECT * FROM more_pages;
INSERT INTO advice SELECT p.*, a.* FROM more_pages p, wide.advise(p.query, p.name) a;

CREATE FUNCTION try(page advice, OUT verdict text, OUT before float8, OUT after float8, OUT pages text, OUT price text)
LANGUAGE plpgsql SET client_min_messages = warning AS $$
DECLARE
    runs integer := 11;
BEGIN
    verdict := substring(page.notes[1] FROM '^verdict: (\w+)');
    IF verdict = 'copy' THEN
        IF to_regclass(page.name) IS NULL THEN
            EXECUTE page.ddl;
        END IF;
        SELECT max(median_ms) FILTER (WHERE design = 'normalized'),
               max(median_ms) FILTER (WHERE design = 'query-first'),
               string_agg(buffers::text, ' -> ' ORDER BY design),
               max(format('%s; a change to %s rewrites %s',
                          (SELECT pg_size_pretty(sum(v.bytes)) FROM wide.views v
                           WHERE page.name::regclass IN (v.name, v.base)),
                          worst.key, round(worst.value::numeric))) FILTER (WHERE design = 'query-first')
        INTO before, after, pages, price
        FROM wide.compare(page.query, page.rewritten, runs)
        LEFT JOIN LATERAL (SELECT * FROM jsonb_each(extra_writes) ORDER BY value DESC LIMIT 1) worst ON true;
        RETURN;
    END IF;

    SELECT min(median_ms), min(buffers), 'none' INTO before, pages, price FROM wide.compare(page.query, page.query, runs);
    IF verdict = 'index' THEN
        EXECUTE replace(substring(page.notes[1] FROM 'CREATE INDEX.*'), 'INDEX', 'INDEX ' || page.name);
        SELECT min(median_ms), pages || ' -> ' || min(buffers) INTO after, pages
        FROM wide.compare(page.query, page.query, runs);
        price := pg_size_pretty(pg_relation_size(page.name)) || '; one more index to keep';
    END IF;
END
$$;

\echo 'The gain is how many times faster the read has become. Fewer pages matter once they come from disk.'
\echo 'The price is the space taken, and the rows of the copy that one changed row rewrites, where that is most.'
\echo
SELECT name AS query, verdict, concat_ws(' -> ', round(before::numeric, 3), round(after::numeric, 3)) AS ms,
       coalesce(round((before / after)::numeric, (before < 10 * after)::int) || 'x', '-') AS gain, pages, price
FROM advice, try(advice)
ORDER BY array_position('{leave,index,copy}', verdict), name;
