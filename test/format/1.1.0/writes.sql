-- True if what is stored bears on new writes as it should.  They are rolled back.
BEGIN;
DO $do$
DECLARE
    mark text := $$WHERE at = {x: 1, name: 'é'} AND path = [2, -1] AND pair = (3, null) AND named = {'a': 1}$$;
    duplicate text;
BEGIN
    PERFORM wide.cql('UPDATE marks USING TIMESTAMP 2000 SET tags = tags + {''a'', ''d''}, scores[''one''] = 7, scores[''two''] = 7 ' || mark);
    ASSERT (SELECT r::jsonb FROM wide.cql('SELECT tags, scores FROM marks ' || mark) r)
           = '{"tags": ["b", "c", "d"], "scores": {"one": 7, "two": 2}}';

    INSERT INTO moods VALUES ('high', 'level', 'high');
    ASSERT ARRAY(SELECT v FROM moods WHERE k = 'high' ORDER BY c) = '{level,high,low}';

    UPDATE notes SET n = 2 WHERE k = 1;
    ASSERT ARRAY(SELECT concat(length(body), state) FROM notes WHERE k = 1 ORDER BY c) = '{2250old,5,5old}';

    FOREACH duplicate IN ARRAY ARRAY[$$(3, 'fresh')$$, $$(9, 'moved')$$] LOOP
        BEGIN
            EXECUTE 'INSERT INTO users VALUES ' || duplicate;
            RAISE '% was not refused', duplicate;
        EXCEPTION WHEN unique_violation THEN
        END;
    END LOOP;

    DELETE FROM users WHERE id = 5;
END
$do$;
SELECT (count, sum, max) = (2, 35, 30) AND ARRAY(SELECT id FROM users_by_role WHERE role = 'r1') = '{3}'
FROM credits WHERE odd = 1;
ROLLBACK;
