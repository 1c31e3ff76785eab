-- CQL as people paste it, and as they get it wrong.
\pset format unaligned
\pset tuples_only on
CREATE FUNCTION try(script text, params jsonb = NULL) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    hint text;
BEGIN
    RETURN (SELECT coalesce(string_agg(r::text, E'\n'), 'done') FROM wide.cql(script, params) r);
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(E'\n    ', SQLSTATE || ' ' || SQLERRM, nullif(hint, ''));
END $$;

-- A byte order mark, Windows line ends, any case, every kind of comment, no last semicolon.
SELECT try(E'\uFEFF# users\r\ncreate TABLE Users (ID uuid primary KEY, -- the key\r\n  Name text, // a name\r\n'
           '  /* ; */ age INT);\r\n;insert into USERS (id, name) values (5B6962DD-3F90-4C93-8F61-EABFA4A803E2, ''a;b'');\r\n'
           'select\u00A0name from users');
SELECT try(''), try(' ; -- nothing');

-- A syntax error has a line, a column and a word.
SELECT try(E'SELECT * FROM users;\r\nSELECT name\r\n  FORM users');
SELECT try(script) FROM unnest(ARRAY[
    'SELECT * FROM users WHERE',
    'SELECT * FROM users WHERE name = ''é'' AND age == 1',
    'INSERT INTO users (id, name) VALUES (uuid(), ''open)',
    'INSERT INTO users (id, name) VALUES (uuid(), ‘Ada’)',
    'INSERT INTO users (id, name) VALUES (uuid(), "Ada")',
    'INSERT INTO users (id) VALUES (5b6962dd-3f90-4c93-8f61-eabfa4a803e)',
    'INSERT INTO users (id) VALUES (5b6962dd-3f90-4c93-8f61-eabfa4a803eg)',
    'INSERT INTO users (id) VALUES (''5b6962dd-3f90-4c93-8f61-eabfa4a803e2'')',
    'INSERT INTO users (id, email) VALUES (uuid(), ''a@example.com'')',
    'INSERT INTO users (id, age) VALUES (uuid(), 3000000000)',
    'INSERT INTO users (name) VALUES (''Ada'')',
    'SELECT "Name" FROM users',
    'SELECT * FROM nobody',
    'CREATE TABLE videos (id uuid, PRIMARY KEY (id, added))',
    'CREATE TABLE videos (id uuid PRIMARY KEY) WITH default_ttl = 5',
    'SELECT * FROM users WHERE name = ''Ada''']) script;

-- What is not supported is named.
SELECT try(script) FROM unnest(ARRAY[
    'SELECT u.name FROM users u JOIN videos v ON v.user_id = u.id',
    'SELECT * FROM users WHERE age = 1 OR age = 2',
    'CREATE TABLE homes (id int PRIMARY KEY, at frozen<address>)',
    'CREATE FUNCTION f (a int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS ''return a;''',
    'CREATE ROLE ada',
    'GRANT SELECT ON users TO ada',
    'CREATE CUSTOM INDEX ON users (name) USING ''com.example.Lucene''',
    'CREATE INDEX ON users (name) USING ''sai''',
    'CREATE TABLE points (id int PRIMARY KEY, v vector<float, 3>)',
    'SOURCE ''more.cql''']) script;

-- A failing script changes nothing.
SELECT try('CREATE TABLE kept (id int PRIMARY KEY); TRUNCATE users; INSERT INTO kept (id) VALUES (1); oops');
SELECT to_regclass('kept'), count(*) FROM users;
SELECT * FROM wide.cql(E'SELECT name FROM users;\nBEGIN BATCH\nINSERT INTO users (id) VALUES (1)\nAPPLY BATCH');

-- Markers take JSON, and what they hold stays a value.
SELECT try('CREATE TABLE notes (id int, at timestamp, "it''s; ""odd""" text, tags set<text>, PRIMARY KEY (id, at))');
SELECT try('INSERT INTO notes (id, at, "it''s; ""odd""", tags) VALUES (?, ?, ?, ?) USING TTL ?',
           '[1, "2024-07-04 18:30+0200", "''); DROP TABLE notes; --", ["b", "a", "b"], null]');
SELECT try('SELECT * FROM notes WHERE id IN :ids AND at > :since LIMIT :limit',
           '{"ids": [1, 2], "since": 0, "limit": 5}');
SELECT try('INSERT INTO notes JSON ?; SELECT id FROM notes WHERE id = ?', '[{"id": 2, "at": 0}, 2]');
SELECT try('SELECT id FROM notes WHERE id = ' || marker, params::jsonb)
FROM (VALUES ('?', NULL), ('?', '[]'), ('?', '[1, 2]'), ('?', '["one"]'), ('?', '[null]'), ('?', '1'),
             ('?', '{"id": 1}'), (':id', '{"di": 1}')) v (marker, params);

-- Limits.
SELECT try(NULL);
SELECT try(repeat(' ', 16 * 1024 * 1024)), try(repeat(' ', 16 * 1024 * 1024 + 1));
SELECT try(format('SELECT id FROM notes WHERE id = %s1%s', repeat('(', depth), repeat(')', depth)))
FROM unnest('{150, 201, 100000}'::int[]) depth;
SELECT try('SELECT id FROM notes WHERE id = 0' || repeat(' + 0', 100000));
SELECT try(format('CREATE TABLE deep (id int PRIMARY KEY, v %sint%s)', repeat('frozen<list<', 101), repeat('>>', 101)));
