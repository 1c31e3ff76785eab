-- ttl_column: the row vanishes whole at the instant that one of its columns holds.
CREATE FUNCTION hours(ttl interval) RETURNS numeric RETURN round(extract(epoch FROM ttl) / 3600);
CREATE FOREIGN TABLE sessions (id int, note text, ends timestamptz) SERVER wide
    OPTIONS (partition_key 'id', ttl_column 'ends');
CREATE VIEW ttls AS
SELECT id, note, hours(wide.ttl(s)) AS of_row, hours(wide.ttl(s, 'note')) AS of_note
FROM sessions s ORDER BY id;

INSERT INTO sessions VALUES
    (1, 'in two hours', now() + '2 hours'), (2, 'null', NULL), (3, 'infinity', 'infinity'),
    (4, 'past', '2001-01-01'), (5, 'minus infinity', '-infinity');
SELECT wide.put('sessions', jsonb_build_object('id', id, 'note', note, 'ends', now() + ends), ttl)
FROM (VALUES (6, 'the ttl is earlier', interval '9 hours', interval '1 hour'),
             (7, 'the column is earlier', '1 hour', '9 hours')) AS v (id, note, ends, ttl);
TABLE ttls;
SET wide.clock_offset = '3 hours';
TABLE ttls;
RESET wide.clock_offset;

-- Changing the column moves the instant, for cells that were written before too.
SELECT wide.flush('sessions');
UPDATE sessions SET ends = now() + '5 hours' WHERE id IN (1, 2, 7);
INSERT INTO sessions (id, ends) VALUES (3, now() + '1 hour');
SET wide.clock_offset = '3 hours';
TABLE ttls;
RESET wide.clock_offset;
UPDATE sessions SET ends = NULL WHERE id = 1;
UPDATE sessions SET ends = '2001-01-01' WHERE id = 2;

-- A row that has vanished lends nothing to the next one.
INSERT INTO sessions (id, ends) VALUES (2, NULL), (4, NULL);
SELECT wide.compact('sessions');
TABLE ttls;

-- Epoch seconds. A huge one never wraps into the past.
CREATE FOREIGN TABLE tokens (id text, ends bigint) SERVER wide
    OPTIONS (partition_key 'id', ttl_column 'ends');
INSERT INTO tokens VALUES
    ('in an hour', extract(epoch FROM now()) + 3600), ('zero', 0), ('least', -9223372036854775808),
    ('greatest', 9223372036854775807), ('wraps in microseconds', 18446744073710), ('null', NULL);
SELECT id FROM tokens ORDER BY id;
SET wide.clock_offset = '2 hours';
SELECT id FROM tokens ORDER BY id;
RESET wide.clock_offset;
