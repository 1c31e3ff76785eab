\set ECHO none
-- news() gives the changes of a feed that it has not given before, as a reader with a cursor gets them.
CREATE TABLE places (feed text PRIMARY KEY, cursor text);
CREATE FUNCTION news(name text = 'f', page int = 3) RETURNS TABLE (op text, key jsonb, old jsonb, new jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    place text := (SELECT cursor FROM places WHERE feed = name);
BEGIN
    LOOP
        FOR place, op, key, old, new IN SELECT * FROM wide.changes(name, place, page) LOOP
            RETURN NEXT;
        END LOOP;
        EXIT WHEN NOT FOUND;
        INSERT INTO places VALUES (name, place) ON CONFLICT (feed) DO UPDATE SET cursor = place;
    END LOOP;
END
$$;

-- Polls until a condition holds, for at most a minute.
CREATE PROCEDURE await(condition text) LANGUAGE plpgsql AS $$
DECLARE
    deadline timestamptz := clock_timestamp() + '1 minute';
    holds bool;
BEGIN
    WHILE clock_timestamp() < deadline LOOP
        EXECUTE 'SELECT ' || condition INTO holds;
        IF holds THEN
            RETURN;
        END IF;
        PERFORM pg_sleep(0.05);
        COMMIT;
    END LOOP;
    RAISE 'gave up waiting for %', condition;
END
$$;

CREATE FUNCTION expiries(name text = 'f') RETURNS bigint
    RETURN (SELECT count(*) FROM wide.changes(name, NULL, 1000000) WHERE op = 'expire');
\set ECHO all
