SET client_min_messages = warning;
\set SHOW_CONTEXT never
\i sql/include/drift.sql
SET wide.allow_filtering = on;
CREATE FOREIGN TABLE messages (channel int, id int, topic text OPTIONS (static 'true'), author text, size int,
                               body text)
    SERVER wide OPTIONS (partition_key 'channel', clustering_key 'id');
INSERT INTO messages VALUES (1, 1, 'cats', 'ann', 5), (1, 2, 'cats', 'bob', 7), (2, 1, 'dogs', 'ann', NULL);
SELECT wide.denormalize('by_channel', 'SELECT channel, count(*), sum(size), max(id) FROM messages GROUP BY 1', 'channel');
SELECT wide.denormalize('by_author', $$
    SELECT author, count(*), min(size), avg(size) FROM messages WHERE author IS NOT NULL GROUP BY 1
$$, 'author');
SELECT wide.create_view('chatty', 'by_author', '0 AS chart', 'count DESC');

-- Every way to write.
INSERT INTO messages (channel, id, size) VALUES (1, 1, 9), (3, 1, 1), (3, 1, 2);
UPDATE messages SET author = 'cy', id = 5 WHERE channel = 1 AND id = 2;
UPDATE messages SET topic = 'birds' WHERE channel = 2;
SELECT FROM wide.put('messages', '{"channel": 2, "id": 2, "author": "cy", "size": 3}');
SELECT FROM wide.cql($$BEGIN BATCH INSERT INTO public.messages (channel, id, author, size) VALUES (3, 2, 'di', 7);
                                   UPDATE public.messages SET size = 8 WHERE channel = 3 AND id = 2; APPLY BATCH$$);
SELECT * FROM by_channel ORDER BY 1;
SELECT author, count FROM chatty WHERE chart = 0;
SELECT FROM wide.cql('DELETE FROM public.messages WHERE channel = 1 AND id > 1');
TABLE drift;
INSERT INTO messages SELECT n % 5, n, NULL, 'u' || n % 3, n FROM generate_series(10, 9000) n;
DELETE FROM messages WHERE id > 20;
TABLE drift;

-- Statements within statements, one of which is undone, while an extreme leaves.
WITH gone AS (DELETE FROM messages WHERE channel = 0 AND id = 20)
INSERT INTO messages VALUES (0, 16, NULL, 'u1', 0);
CREATE FUNCTION react() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM messages WHERE channel = NEW.channel AND id = NEW.id;
    BEGIN
        DELETE FROM messages WHERE channel = 2;
        RAISE 'undone';
    EXCEPTION WHEN raise_exception THEN
    END;
    RETURN NULL;
END $$;
CREATE TRIGGER react AFTER INSERT ON messages FOR EACH ROW WHEN (NEW.id = 99) EXECUTE FUNCTION react();
INSERT INTO messages VALUES (0, 98, NULL, 'ann', 1), (0, 99, NULL, 'ann', 0);
DROP FUNCTION react CASCADE;
SELECT * FROM by_channel WHERE channel IN (0, 2) ORDER BY 1;
DELETE FROM messages WHERE channel = 0 AND id = 98;
TABLE drift;

-- Nothing that a group rests on may expire. Other columns may.
SELECT FROM wide.put('messages', '{"channel": 7, "id": 1}', ttl => '1 hour');
SELECT FROM wide.cql('UPDATE public.messages USING TTL 60 SET size = 1 WHERE channel = 1 AND id = 1');
SELECT FROM wide.cql($$UPDATE public.messages USING TTL 60 SET body = 'soon' WHERE channel = 1 AND id = 1$$);
ALTER FOREIGN TABLE messages OPTIONS (default_ttl '1 day');
SELECT wide.denormalize('by_body', 'SELECT body, count(*) FROM messages GROUP BY 1', 'body');

-- A summary belongs to its table's owner, and other writers need no right on it.
CREATE ROLE regress_owner;
CREATE ROLE regress_writer;
ALTER FOREIGN TABLE by_author OWNER TO regress_owner;
ALTER FOREIGN TABLE messages OWNER TO regress_owner;
SELECT wide.denormalize('by_size', 'SELECT size, count(*) FROM messages WHERE size > 0 GROUP BY 1', 'size');
SELECT name, relowner::regrole FROM wide.views JOIN pg_class ON oid = name ORDER BY name::text;
GRANT SELECT, INSERT, DELETE ON messages TO regress_writer;
GRANT CREATE ON SCHEMA public TO regress_writer;
SET ROLE regress_writer;
INSERT INTO messages VALUES (8, 1, NULL, 'eve', 4);
DELETE FROM messages WHERE channel = 4 AND id = 19;
SELECT wide.denormalize('theirs', 'SELECT size, count(*) FROM messages GROUP BY 1', 'size');
RESET ROLE;
TABLE drift;

ALTER FOREIGN TABLE messages RENAME size TO bytes;
ALTER FOREIGN TABLE messages ADD COLUMN seen bool DEFAULT false, DROP COLUMN body;
UPDATE messages SET bytes = bytes + 1;
TABLE drift;
TRUNCATE messages;
SELECT (SELECT count(*) FROM by_author) AS groups, count(*) AS charted FROM chatty;

CREATE VIEW all_messages AS TABLE messages;
SELECT refusal(query) FROM unnest(ARRAY[
    'SELECT id FROM messages',
    'SELECT 1 AS id, count(*) FROM messages',
    'SELECT id, max(topic) FROM messages GROUP BY 1',
    'SELECT id, count(*) FROM all_messages GROUP BY 1',
    'SELECT count AS id, count(*) AS n FROM by_author GROUP BY 1']) query;
DROP OWNED BY regress_owner, regress_writer CASCADE;
DROP ROLE regress_owner, regress_writer;
