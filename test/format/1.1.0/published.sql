-- What scripts/save-format writes once the sample is published.  The first is sent in parts.
UPDATE notes SET body = repeat(E'it''s\n', 12000) WHERE k = 2 AND c = 2;
SELECT wide.cql($$
    DELETE FROM queue WHERE k = 0 AND c > 50;
    UPDATE marks SET scores['three'] = 3, tags = tags - {'b'}
        WHERE at = {x: 2, name: 'é'} AND path = [2, -1] AND pair = (3, null) AND named = {'a': 1}$$);
UPDATE users SET id = 7, roles = '{new}' WHERE id = 3;
INSERT INTO leases VALUES (2, 'bob');
