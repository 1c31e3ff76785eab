-- Videos: three pages of a video site, from four normalized tables and from three wide ones.
\set ECHO none
\ir scale.psql
CREATE SCHEMA videos;
SET search_path = videos;

\echo
\echo '== A normalized schema, with the indexes that its three queries deserve'
\echo
\set ECHO queries
CREATE TABLE users (id int PRIMARY KEY, name text NOT NULL);
CREATE TABLE videos (id int PRIMARY KEY, user_id int NOT NULL, title text NOT NULL,
                     added timestamptz NOT NULL, views bigint NOT NULL);
CREATE TABLE tags (video_id int, tag text, PRIMARY KEY (video_id, tag));
CREATE TABLE comments (id bigint PRIMARY KEY, video_id int NOT NULL, user_id int NOT NULL,
                       posted timestamptz NOT NULL, body text NOT NULL);
\set ECHO none

-- A few users upload most videos, a few tags are on many, and a few videos draw most comments.
-- Rows arrive in time order, so those that one page shows lie far apart.
INSERT INTO users SELECT n, 'user ' || n FROM generate_series(1, 200 * :scale) n;
INSERT INTO videos
SELECT n, 1 + floor(200 * :scale * random() ^ 2), 'video ' || n,
       timestamptz '2022-01-01' + interval '1000 days' * n / (1000 * :scale),
       floor(1e7 * random() ^ 8) * 1000 + n % 1000
FROM generate_series(1, 1000 * :scale) n;
INSERT INTO tags
SELECT DISTINCT n, 'tag ' || floor((50 * :scale) ^ random())
FROM generate_series(1, 1000 * :scale) n, generate_series(1, 3) ORDER BY 1, 2;
INSERT INTO comments
SELECT n, 1 + floor(1000 * :scale * random() ^ 3), 1 + floor(200 * :scale * random()),
       timestamptz '2024-10-01' + interval '400 days' * n / (3000 * :scale), 'comment ' || n
FROM generate_series(1, 3000 * :scale) n;

\set ECHO queries
CREATE INDEX ON videos (user_id, added DESC);
CREATE INDEX ON videos (views DESC);
CREATE INDEX ON tags (tag, video_id);
CREATE INDEX ON comments (video_id, posted DESC);
CREATE INDEX ON comments (user_id);
\set ECHO none
ALTER TABLE videos ADD FOREIGN KEY (user_id) REFERENCES users ON DELETE CASCADE;
ALTER TABLE tags ADD FOREIGN KEY (video_id) REFERENCES videos ON DELETE CASCADE;
ALTER TABLE comments ADD FOREIGN KEY (video_id) REFERENCES videos ON DELETE CASCADE,
                     ADD FOREIGN KEY (user_id) REFERENCES users ON DELETE CASCADE;
VACUUM ANALYZE users, videos, tags, comments;

\echo
SELECT (SELECT count(*) FROM users) AS users, (SELECT count(*) FROM videos) AS videos,
       (SELECT count(*) FROM tags) AS tags, (SELECT count(*) FROM comments) AS comments;

\echo '== Its queries: videos by user, videos by tag, and the latest comments on a video'
\echo
\set ECHO queries
CREATE TABLE pages (name text, query text);
INSERT INTO pages VALUES
('videos_by_user', $$
    SELECT v.id, v.title, v.added, u.name FROM videos v JOIN users u ON u.id = v.user_id
    WHERE v.user_id = 7 ORDER BY v.added DESC LIMIT 20 $$),
('videos_by_tag', $$
    SELECT v.id, v.title, v.views, u.name
    FROM videos v JOIN tags t ON t.video_id = v.id JOIN users u ON u.id = v.user_id
    WHERE t.tag = 'tag 30' ORDER BY v.views DESC LIMIT 20 $$),
('comments_by_video', $$
    SELECT c.posted, u.name, c.body FROM comments c JOIN users u ON u.id = c.user_id
    WHERE c.video_id = 7 ORDER BY c.posted DESC LIMIT 10 $$);
\set ECHO none

\echo
\echo '== wide.advise designs a table for each: equalities partition it, and order clusters it'
\echo
\set ECHO queries
CREATE TABLE advice AS SELECT p.*, a.* FROM pages p, wide.advise(p.query, p.name) a;
SELECT name, partition_key, clustering_key FROM advice;
\set ECHO none
SELECT string_agg(regexp_replace(name || ', ' || note, '(.{80,95}) ', E'\\1\n    ', 'g'), E'\n') AS notes
FROM advice, unnest(notes) note \gset
\echo :notes
\echo

\echo '== The advice runs as given. Here is one of the three'
\echo
SELECT ddl, rewritten FROM advice WHERE name = 'videos_by_tag' \gset
\echo :ddl
\echo
\echo :rewritten
\echo
\o /dev/null
SELECT ddl FROM advice \gexec
\o

\echo '== A title changes, and its copies change in the same transaction'
\echo
SELECT video_id AS video FROM tags WHERE tag = 'tag 30' ORDER BY 1 LIMIT 1 \gset
\set ECHO queries
UPDATE videos SET title = 'A better title' WHERE id = :video;
SELECT tag, id, title FROM videos_by_tag WHERE tag = 'tag 30' AND id = :video;
\set ECHO none

\echo '== Side by side'
\echo
\echo 'By tag, no index can both filter one table and order another, so the join does far more work'
\echo 'than the page shows. By user and by video an index gives the order already: there is little'
\echo 'to gain, and the normalized side can win. The price is the size of each copy, on top of the'
\echo 'tables, and extra_writes: the rows of the copy that one changed row of a table rewrites.'
\echo
SELECT name AS page, :figures
FROM advice, wide.compare(query, rewritten, timing => :timing);
