-- A title that is copied into three tables changes in all of them or in none.
CREATE FOREIGN TABLE videos (id int, title text) SERVER wide OPTIONS (partition_key 'id');
CREATE FOREIGN TABLE videos_by_user (author int, id int, title text) SERVER wide
    OPTIONS (partition_key 'author', clustering_key 'id');
CREATE FOREIGN TABLE videos_by_tag (tag text, id int, title varchar(12)) SERVER wide
    OPTIONS (partition_key 'tag', clustering_key 'id');
CREATE VIEW titles AS
SELECT title FROM videos UNION ALL SELECT title FROM videos_by_user UNION ALL SELECT title FROM videos_by_tag;

SELECT wide.batch(ARRAY[
    $$INSERT INTO videos VALUES (1, 'Draft')$$,
    $$INSERT INTO videos_by_user VALUES (7, 1, 'Draft')$$,
    $$INSERT INTO videos_by_tag VALUES ('cats', 1, 'Draft'), ('dogs', 1, 'Draft')$$]);

CREATE FUNCTION retitle(title text) RETURNS bigint RETURN wide.batch(ARRAY[
    format('UPDATE videos SET title = %L WHERE id = 1', title),
    format('UPDATE videos_by_user SET title = %L WHERE author = 7 AND id = 1', title),
    format($$UPDATE videos_by_tag SET title = %L WHERE tag IN ('cats', 'dogs') AND id = 1$$, title)]);
SELECT retitle('Final');
\set SHOW_CONTEXT always
SELECT retitle('Too long for the third table');
\echo :LAST_ERROR_SQLSTATE
\set SHOW_CONTEXT never
TABLE titles;

-- Only writes, however they are spelt, and nothing runs before all are judged.
CREATE SEQUENCE ran;
SELECT wide.batch(ARRAY[$$INSERT INTO videos VALUES (nextval('ran'))$$, 'SELECT 1']);
SELECT is_called FROM ran;
SELECT wide.batch(ARRAY['/* INSERT */ DROP FOREIGN TABLE videos']);
SELECT wide.batch(ARRAY['TRUNCATE videos']);
SELECT wide.batch(ARRAY['COMMIT']);
SELECT wide.batch(ARRAY['WITH gone AS (DELETE FROM videos RETURNING *) SELECT * FROM gone']);
SELECT wide.batch(ARRAY['DELETE FROM videos; DROP FOREIGN TABLE videos']);
SELECT wide.batch(ARRAY['DELETE FROM videos', ' -- nothing']);
SELECT wide.batch(ARRAY['DELETE FROM videos', NULL]);
SELECT wide.batch(ARRAY['DELETE FROM videos', 'DELETE videos']);
SELECT wide.batch(ARRAY['DELETE FROM videos', 'DELETE FROM nowhere']);
SELECT wide.batch(NULL);
SELECT wide.batch(ARRAY['DELETE FROM videos'], ttl => '-1 hour');
TABLE titles;

-- Each statement sees those before it, and ordinary tables may take part.
CREATE TABLE audit (title text);
SELECT wide.batch('{}') AS empty, wide.batch(ARRAY[
    E'  -- a comment\r\n insert into videos values (2, ''a;b'');  ',
    'WITH v AS (SELECT * FROM videos WHERE id = 2) INSERT INTO audit SELECT title FROM v RETURNING *',
    'UPDATE videos SET title = NULL WHERE id = 99',
    'DELETE FROM videos WHERE id = 2']) AS written;
TABLE audit;

-- The TTL and the write time reach every statement, and nothing else: not what a trigger
-- writes, and not what follows, even after an error.
CREATE FOREIGN TABLE history (id int, title text) SERVER wide OPTIONS (partition_key 'id');
CREATE FUNCTION remember() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN INSERT INTO history VALUES (NEW.id, NEW.title); RETURN NEW; END $$;
CREATE TRIGGER remember AFTER INSERT ON videos FOR EACH ROW EXECUTE FUNCTION remember();
BEGIN;
SELECT wide.batch(ARRAY['INSERT INTO videos VALUES (3)', 'INSERT INTO videos VALUES (4)'], '1 hour', '2001-01-01');
SAVEPOINT s;
SELECT wide.batch(ARRAY['INSERT INTO videos VALUES (1 / 0)'], '1 hour', '2001-01-01');
ROLLBACK TO s;
INSERT INTO videos VALUES (5);
COMMIT;
SELECT id, wide.ttl(v) IS NOT NULL AS expires, wide.writetime(v) = '2001-01-01' AS dated
FROM videos v WHERE id IN (3, 4, 5) ORDER BY id;
SELECT id, wide.ttl(h) IS NOT NULL AS expires, wide.writetime(h) = '2001-01-01' AS dated
FROM history h ORDER BY id;

-- Of two writes at one time, the later wins.
SELECT wide.batch(ARRAY[
    'INSERT INTO history VALUES (6, ''deleted''), (7, ''deleted'')',
    'DELETE FROM history WHERE id IN (6, 7)',
    'INSERT INTO history VALUES (7, ''inserted again'')'], writetime => '2001-01-01');
SELECT * FROM history WHERE id IN (6, 7);
