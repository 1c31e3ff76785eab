-- The session's cache of indexes, filters and symbol tables changes no answer.
SET check_function_bodies = off;

-- Enough text for a symbol table, which differs with the salt.
CREATE FUNCTION note(n int, salt text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN concat_ws(' ', left(md5(salt || n % 101), 9), left(md5(salt || n % 103), 11),
                     left(md5(salt || n % 107), 7));
CREATE PROCEDURE fill(salt text) LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL wide.log_size = '1MB';
    INSERT INTO notes SELECT n % 100, n, note(n, salt) FROM generate_series(1, 30000) n;
END $$;
CREATE FUNCTION right_rows(salt text) RETURNS bigint LANGUAGE sql AS $$
    SELECT count(*) FROM generate_series(1, 30000, 97) n
    WHERE (SELECT body FROM notes WHERE k = n % 100 AND c = n) = note(n, salt)
$$;
CREATE FUNCTION pages_for_a_row() RETURNS int LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    FOR turn IN 1..2 LOOP
        EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT body FROM notes WHERE k = 7 AND c = 15007 INTO plan;
    END LOOP;
    RETURN (plan #>> '{0,Plan,Shared Hit Blocks}')::int + (plan #>> '{0,Plan,Shared Read Blocks}')::int;
END $$;

-- A table made in this transaction is truncated in place, and numbers its runs from 1 again.
BEGIN;
CREATE FOREIGN TABLE notes (k int, c int, body text)
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
CALL fill('a');
SELECT right_rows('a');
TRUNCATE notes;
CALL fill('b');
SELECT right_rows('b');
COMMIT;

BEGIN;
TRUNCATE notes;
CALL fill('c');
SELECT right_rows('c');
ROLLBACK;
SELECT right_rows('b');

-- A cursor goes on with what it took from the cache, while its runs are replaced.
BEGIN;
DECLARE all_notes CURSOR FOR SELECT body = note(c, 'b') AS is_right FROM notes WHERE k = 7;
FETCH 1 FROM all_notes;
SET LOCAL wide.read_cache = 0;
CALL fill('d');
SELECT right_rows('d');
MOVE 298 IN all_notes;
FETCH ALL FROM all_notes;
ROLLBACK;
SELECT right_rows('b');

-- It spares pages, and may be too small or off.
SELECT pages_for_a_row() AS cached \gset
SET wide.read_cache = '64kB';
SELECT right_rows('b');
SET wide.read_cache = 0;
SELECT right_rows('b');
SELECT pages_for_a_row() > :cached AS spares_pages;
