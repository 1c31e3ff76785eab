-- Replays statements that a real Cassandra 5 has answered.  "make test-cassandra RECORD=1" records them.
SET timezone = 'UTC';
SET client_min_messages = warning;
CREATE TEMP TABLE recorded (number int GENERATED ALWAYS AS IDENTITY, entry json);
\copy recorded (entry) FROM 'test/cassandra/recorded.jsonl' (FORMAT csv, DELIMITER E'\x01', QUOTE E'\x02')

-- Rows and columns keep their order, but for those that a failed condition shows.
CREATE FUNCTION pg_temp.comparable(answer json) RETURNS jsonb LANGUAGE sql AS $$
    SELECT coalesce(jsonb_agg(CASE WHEN r::jsonb ? '[applied]' THEN r::jsonb ELSE
               (SELECT jsonb_agg(jsonb_build_array(key, value) ORDER BY place)
                FROM json_each(r) WITH ORDINALITY AS c (key, value, place)) END ORDER BY place), '[]')
    FROM json_array_elements(answer) WITH ORDINALITY AS a (r, place)
$$;

CREATE FUNCTION pg_temp.replay(statement text, theirs json) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    ours json;
BEGIN
    SELECT json_agg(r) INTO ours FROM wide.cql(statement) r;
    RETURN CASE WHEN json_typeof(theirs) = 'null' THEN format('%s: not refused', statement)
                WHEN pg_temp.comparable(ours) <> pg_temp.comparable(theirs)
                    THEN format('%s: %s, not %s', statement, ours, theirs)
                WHEN ours IS NULL THEN 'the same, without rows'
                ELSE 'the same rows' END;
EXCEPTION WHEN OTHERS THEN
    RETURN CASE WHEN json_typeof(theirs) = 'null' AND SQLSTATE NOT LIKE 'XX%' THEN 'refused by both'
                ELSE format('%s: %s', statement, SQLERRM) END;
END $$;

CREATE TEMP TABLE outcomes (outcome text);
SET client_min_messages = error;
DO $$
DECLARE
    entry json;
BEGIN
    FOR entry IN SELECT r.entry FROM recorded r ORDER BY number LOOP
        INSERT INTO outcomes SELECT pg_temp.replay(entry->>'cql', entry->'rows');
        COMMIT;
    END LOOP;
END $$;
SELECT outcome, count(*) FROM outcomes GROUP BY 1 ORDER BY 1;
