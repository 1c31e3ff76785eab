-- wide.convert() of an ordinary table, and wide.revert().
\set SHOW_CONTEXT never
CREATE ROLE regress_app;
CREATE ROLE regress_reader;
CREATE SCHEMA "My App" AUTHORIZATION regress_app;
SET ROLE regress_app;
SET search_path = "My App";

CREATE TABLE messages (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    gone int,
    channel int NOT NULL,
    serial serial,
    "Author" varchar(20) NOT NULL CHECK ("Author" <> ''),
    body text COMPRESSION pglz DEFAULT 'empty',
    length int GENERATED ALWAYS AS (length(body)) STORED,
    slug text CONSTRAINT one_slug UNIQUE,
    tags text[]
) WITH (fillfactor = 70);
ALTER TABLE messages DROP gone;
INSERT INTO messages (channel, "Author", body, slug, tags)
SELECT n % 3, 'user ' || n % 4, 'text ' || n, CASE WHEN n % 2 = 0 THEN 's' || n END, ARRAY['t' || n % 5]
FROM generate_series(1, 20) n;
UPDATE messages SET body = (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 1000) n) WHERE id = 1;
ALTER TABLE messages ADD likes int NOT NULL DEFAULT 7;
CREATE INDEX by_author ON messages ("Author", likes DESC, slug);
CREATE INDEX by_channel ON messages (channel);
CREATE INDEX slug_like ON messages (slug text_pattern_ops);
CREATE UNIQUE INDEX one_body ON messages (md5(body)) INCLUDE (likes) WHERE channel > 0;
CREATE INDEX by_tag ON messages USING gin (tags);
COMMENT ON TABLE messages IS 'what was said';
COMMENT ON COLUMN messages.body IS 'the words';
COMMENT ON INDEX by_author IS 'for profiles';
GRANT USAGE ON SCHEMA "My App" TO regress_reader;
GRANT SELECT (id, channel, "Author") ON messages TO regress_reader;
CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.body := upper(NEW.body); RETURN NEW; END $$;
CREATE TRIGGER shout BEFORE INSERT ON messages FOR EACH ROW EXECUTE FUNCTION shout();
CREATE VIEW liked AS SELECT id, channel, likes FROM messages WHERE likes > 7;
CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM messages;
CREATE FUNCTION latest(c int) RETURNS SETOF messages LANGUAGE sql
    BEGIN ATOMIC SELECT * FROM messages WHERE channel = c ORDER BY id DESC LIMIT 1; END;
PREPARE by_id(int) AS SELECT id, "Author" FROM messages WHERE id = $1;
EXECUTE by_id(2);
CREATE TEMP TABLE before AS SELECT m::text FROM messages m;
CREATE VIEW pg_temp.relations AS
    SELECT relname, relkind FROM pg_class WHERE relnamespace = '"My App"'::regnamespace ORDER BY 1;

CALL wide.convert('messages', 'Channel', 'id DESC');
(SELECT m::text FROM messages m EXCEPT ALL TABLE before) UNION ALL (TABLE before EXCEPT ALL SELECT m::text FROM messages m);
TABLE relations;
SELECT unnest(ftoptions) FROM pg_foreign_table WHERE ftrelid = 'messages'::regclass ORDER BY 1;
SELECT name, partition_key, clustering_key, columns, filter, is_unique, obj_description(name) FROM wide.views ORDER BY name::text;
SELECT wide.verify(name) FROM wide.views UNION ALL SELECT wide.verify('messages');
SELECT obj_description('messages'::regclass), col_description('messages'::regclass, 6), tgname FROM pg_trigger WHERE tgrelid = 'messages'::regclass;

-- The application goes on.
EXECUTE by_id(2);
INSERT INTO messages (channel, "Author") VALUES (1, 'ada') RETURNING *;
INSERT INTO messages (channel, "Author") VALUES (1, '');
INSERT INTO messages (channel, "Author", body, slug) VALUES (1, 'bob', 'b', 's2');
INSERT INTO messages (channel, "Author") VALUES (2, 'bob');
INSERT INTO messages (id, channel, "Author", body) OVERRIDING SYSTEM VALUE VALUES (3, 0, 'bob', 'b');
INSERT INTO messages (id, channel, "Author", body) OVERRIDING SYSTEM VALUE VALUES (3, 1, 'bob', 'b');
UPDATE messages SET likes = 9 WHERE id = 5;
UPDATE liked SET likes = likes + 1 RETURNING *;
REFRESH MATERIALIZED VIEW totals;
SELECT count, (latest(1)).id FROM totals;
SELECT count(*) FROM messages a JOIN messages b USING (length);
EXPLAIN (COSTS OFF) SELECT id FROM messages WHERE "Author" = 'user 1';
SELECT count(*) FROM messages WHERE tags @> '{t1}';

SET ROLE regress_reader;
SELECT count(*) FROM messages WHERE "Author" = 'user 1';
SELECT body FROM messages;
SELECT * FROM one_slug;
CALL wide.convert('messages', 'id');
CALL wide.revert('messages');
SET ROLE regress_app;
GRANT SELECT ON one_slug TO regress_reader;
SET ROLE regress_reader;
SELECT * FROM one_slug;
SET ROLE regress_app;

-- And back, which a transaction can undo.
TRUNCATE before;
INSERT INTO before SELECT m::text FROM messages m;
BEGIN;
CALL wide.revert('messages');
ROLLBACK;
SELECT count(*) FROM messages_pkey;
CALL wide.revert('messages');
(SELECT m::text FROM messages m EXCEPT ALL TABLE before) UNION ALL (TABLE before EXCEPT ALL SELECT m::text FROM messages m);
TABLE relations;
SELECT pg_get_indexdef(indexrelid), indisprimary, obj_description(indexrelid) FROM pg_index WHERE indrelid = 'messages'::regclass ORDER BY 1;
INSERT INTO messages (channel, "Author", body) VALUES (1, 'eve', 'back') RETURNING id, body, likes;
UPDATE liked SET likes = likes + 1 RETURNING *;
EXECUTE by_id(2);
VACUUM FULL messages;
SELECT length(body) FROM latest(1) UNION ALL SELECT length(body) FROM messages WHERE id = 1;

-- A key that is the primary key, given by a superuser; and a table without one.
RESET ROLE;
CREATE TABLE pairs (a int, b numeric, v text, PRIMARY KEY (a, b));
CREATE TABLE bare (a int, b int);
ALTER TABLE pairs OWNER TO regress_app;
INSERT INTO pairs VALUES (1, 2.50, 'x');
SET client_min_messages = warning;
CALL wide.convert('pairs', 'a', 'b');
CALL wide.convert('bare', 'a', '');
INSERT INTO pairs VALUES (1, 2.5, 'y') ON CONFLICT (a, b) DO UPDATE SET v = pairs.v || excluded.v RETURNING *;
SELECT ftrelid::regclass, 'on_conflict=error' = ANY (ftoptions) AS strict, relowner::regrole
FROM pg_foreign_table JOIN pg_class ON oid = ftrelid ORDER BY 2;
CALL wide.revert('bare');
SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'bare'::regclass AND contype = 'p';

DROP SCHEMA "My App" CASCADE;
DROP OWNED BY regress_app;
DROP ROLE regress_app, regress_reader;
SELECT count(*) FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid NOT IN (SELECT oid FROM pg_class);
SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND mode = 'ShareUpdateExclusiveLock';
