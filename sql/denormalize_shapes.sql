SET client_min_messages = warning;
\set SHOW_CONTEXT never
\i sql/include/drift.sql
CREATE TABLE users (id int PRIMARY KEY, gone int, name text, boss int);
ALTER TABLE users DROP gone;
CREATE TABLE videos (id int PRIMARY KEY, owner int NOT NULL, title text, tags text[], attrs jsonb);
CREATE TABLE likes (who int, video int);
INSERT INTO users VALUES (1, 'ann', NULL), (2, 'bob', 1), (3, 'cy', 1);
INSERT INTO videos VALUES (10, 1, 'Box', '{cats,fun}', '{"lang": "en"}'), (11, 2, NULL, '{}', '{}');
INSERT INTO likes VALUES (2, 10), (3, 10);

CREATE VIEW titled AS SELECT id, owner, coalesce(title, 'untitled') AS title, 1 AS one FROM videos WHERE id < 99;
CREATE VIEW credits (video, title, author) AS
    SELECT t.id, title, upper(name) FROM titled t JOIN users u ON u.id = t.owner ORDER BY 2;
CREATE VIEW tagged AS SELECT unnest(tags) AS tag, id FROM videos;
CREATE VIEW popularity AS SELECT video, count(*) AS n FROM likes WHERE video > 0 GROUP BY video;

SELECT count(wide.denormalize(name, query, partition_key, clustering_key)) FROM (VALUES
    ('by_tag', 'SELECT DISTINCT tag, v.id, title FROM videos v, unnest(tags) tag', 'tag', 'id'),
    ('by_place', $$SELECT v.id, coalesce(t.n, 0) AS n, t.tag, u.name FROM videos v JOIN users u ON u.id = v.owner
                   LEFT JOIN unnest(v.tags) WITH ORDINALITY t (tag, n) ON true$$, 'id', 'n'),
    ('by_attr', 'SELECT key, value, id FROM videos, jsonb_each_text(attrs)', 'key, value', 'id'),
    ('tag_counts', 'SELECT upper(unnest(tags)) AS tag, count(*) FROM videos GROUP BY 1', 'tag', NULL),
    ('tag_likes', 'SELECT tag, count(*) FROM tagged JOIN likes ON video = id GROUP BY 1', 'tag', NULL),
    ('liked', 'SELECT id, title FROM videos v WHERE EXISTS (SELECT FROM likes WHERE video = v.id LIMIT 1)', 'id', NULL),
    ('lurkers', $$SELECT id FROM users u WHERE NOT EXISTS (SELECT FROM videos WHERE owner = u.id)
                  OR id IN (SELECT who FROM likes GROUP BY who HAVING count(*) > 1)$$, 'id', NULL),
    ('fans', $$SELECT id, name FROM users WHERE id IN (
                   SELECT who FROM likes WHERE video IN (SELECT video FROM credits WHERE author = 'ANN'))$$, 'id', NULL),
    ('silent', 'SELECT id FROM users WHERE id NOT IN (SELECT owner FROM videos)', 'id', NULL),
    ('unliked', 'SELECT id FROM videos WHERE id NOT IN (SELECT video FROM likes WHERE video IS NOT NULL)', 'id', NULL),
    ('own_likes', 'SELECT id FROM videos WHERE (owner, id) IN (SELECT DISTINCT who, video FROM likes)', 'id', NULL),
    ('all_liked', $$SELECT id FROM users u WHERE NOT EXISTS (SELECT FROM videos v WHERE owner = u.id
                        AND NOT EXISTS (SELECT FROM likes WHERE video = v.id AND who <> u.id))$$, 'id', NULL),
    ('flags', $$SELECT id, EXISTS (SELECT FROM users k WHERE k.boss = u.id) AS leads,
                       (SELECT count(*) FROM likes WHERE who = u.id) AS likes FROM users u$$, 'id', NULL),
    ('hits', $$SELECT u.id, coalesce(v.id, 0) AS video FROM users u
               LEFT JOIN videos v ON v.owner = u.id AND v.id IN (SELECT video FROM likes)$$, 'id', 'video'),
    ('liked_counts', 'SELECT owner, count(*) FROM videos WHERE id IN (SELECT video FROM likes) GROUP BY 1', 'owner', NULL),
    ('by_author', 'SELECT * FROM credits WHERE author IS NOT NULL', 'author', 'video'),
    ('shelves', $$SELECT u.id, coalesce(t.id, 0) AS video, t.title, t.one FROM users u
                  LEFT JOIN titled t ON t.owner = u.id$$, 'id', 'video'),
    ('popular', 'SELECT video, n * 2 AS points FROM popularity WHERE n > 1', 'video', NULL),
    ('bosses', $$WITH named AS (SELECT id, name, boss FROM users), led AS (SELECT * FROM named WHERE boss > 0)
                 SELECT j.id, j.name, b.name AS boss
                 FROM (led JOIN (SELECT id FROM named) n USING (id)) j JOIN named b ON b.id = j.boss$$, 'id', NULL)
) copy (name, query, partition_key, clustering_key);
TABLE drift;

INSERT INTO videos VALUES (12, 3, 'Stick', '{dogs,fun,fun,NULL}', '{"lang": "de"}');
SELECT * FROM by_tag WHERE tag = 'fun';
UPDATE videos SET tags = '{fun}', title = NULL WHERE id = 10;
UPDATE videos SET tags = array_remove(tags, NULL);
DELETE FROM videos WHERE id = 11;
SELECT * FROM shelves ORDER BY 1;
TABLE silent;
TABLE drift;

-- Every copy equals its query after each of many changes.
SELECT setseed(0.5);
DO $$
DECLARE
    a int;
    b int;
BEGIN
    FOR i IN 1..60 LOOP
        a := 1 + floor(random() * 4);
        b := 10 + floor(random() * 4);
        CASE floor(random() * 8)
        WHEN 0, 1 THEN INSERT INTO likes VALUES (a, b);
        WHEN 2 THEN DELETE FROM likes WHERE who = a OR video = b;
        WHEN 3 THEN INSERT INTO users VALUES (a, 'ann', b - 9) ON CONFLICT (id) DO UPDATE SET boss = b - 9, name = 'u' || i;
        WHEN 4 THEN INSERT INTO videos VALUES (b, a, 'v', ARRAY['t' || a, 't' || i % 3], jsonb_build_object('k', a))
                    ON CONFLICT (id) DO UPDATE SET owner = a, tags = excluded.tags;
        WHEN 5 THEN WITH v AS (DELETE FROM videos WHERE id = b) UPDATE likes SET video = b WHERE who = a;
        WHEN 6 THEN DELETE FROM users WHERE id = a AND i % 3 = 0;
        ELSE UPDATE videos SET owner = a, title = nullif(title, 'v') WHERE id = b;
        END CASE;
        IF i % 3 = 0 THEN
            ASSERT NOT EXISTS (TABLE drift), (SELECT string_agg(d::text, ' ') FROM drift d);
        END IF;
    END LOOP;
END $$;

-- An element that comes twice is a key that comes twice, unless the query says DISTINCT.
TRUNCATE videos;
SELECT wide.denormalize('plain_tags', 'SELECT unnest(tags) AS tag, id FROM videos', 'tag', 'id');
INSERT INTO videos VALUES (20, 1, 'Echo', '{a,a}');

-- What a query's meaning rests on cannot change under its copy.
CREATE OR REPLACE VIEW titled AS SELECT id, owner, title, 2 AS one FROM videos;
ALTER TABLE videos ALTER owner DROP NOT NULL;
\set VERBOSITY sqlstate
DROP VIEW popularity;
\set VERBOSITY default
ALTER VIEW titled RENAME TO named;
ALTER VIEW named RENAME title TO heading;
INSERT INTO videos VALUES (20, 1, 'Echo', '{a}');
DROP VIEW popularity CASCADE;
SELECT to_regclass('popular');
TABLE drift;

CREATE ROLE regress_viewer;
CREATE VIEW mine AS SELECT who AS id FROM likes;
ALTER VIEW mine OWNER TO regress_viewer;
ALTER TABLE likes ENABLE ROW LEVEL SECURITY;
SELECT refusal('TABLE mine');
ALTER TABLE likes DISABLE ROW LEVEL SECURITY;
SELECT refusal(query) FROM unnest(ARRAY[
    'SELECT id FROM users WHERE id NOT IN (SELECT who FROM likes)',
    'SELECT id FROM users WHERE EXISTS (SELECT FROM likes)',
    'SELECT id FROM users WHERE id IN (SELECT who FROM likes LIMIT 3)',
    'SELECT id, ARRAY(SELECT video FROM likes WHERE who = id) FROM users',
    'SELECT id, (SELECT array_agg(video) FROM likes WHERE who = id) FROM users',
    'SELECT id FROM users WHERE id IN (SELECT who FROM likes WHERE video > random())',
    'SELECT id FROM users JOIN (SELECT who, count(*) FROM likes GROUP BY 1) counts ON who = id',
    'SELECT id, unnest(tags), jsonb_object_keys(attrs) FROM videos',
    'SELECT u.id FROM videos, unnest(tags) tag, users u WHERE u.name = tag']) query;
DROP VIEW mine;
DROP ROLE regress_viewer;
