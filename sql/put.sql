-- An email system in one table: each kind of item brings its own fields.
SET timezone = 'UTC';
SET datestyle = 'ISO';
SET intervalstyle = 'postgres';
CREATE FOREIGN TABLE mail (pk text, sk text COLLATE "C", attrs jsonb OPTIONS (attributes 'true'))
    SERVER wide OPTIONS (partition_key 'pk', clustering_key 'sk');

SELECT count(wide.put('mail', item)) FROM jsonb_array_elements('[
    {"pk": "user#ada", "sk": "profile", "email": "ada@example.com", "tags": ["beta"]},
    {"pk": "user#ada", "sk": "plan", "plan": "pro", "limits": {"daily": 500}},
    {"pk": "user#ada", "sk": "bounce#2024-01-05", "code": 550, "hard": true},
    {"PK": "user#ada", "SK": "bounce#2024-02-11", "Code": 421},
    {"pk": "user#bob", "sk": "profile"}]') AS item;
SELECT * FROM mail ORDER BY pk, sk;
SELECT sk, attrs->'code' AS code FROM mail WHERE pk = 'user#ada' AND sk LIKE 'bounce#%';

-- A put keeps the fields that its item lacks; replace clears them.
CREATE VIEW ada AS SELECT attrs FROM mail WHERE pk = 'user#ada' AND sk = 'plan';
SELECT wide.flush('mail');
SELECT wide.put('mail', '{"pk": "user#ada", "sk": "plan", "plan": "team", "seats": 5}');
SELECT wide.put('mail', '{"pk": "user#ada", "sk": "plan"}');
TABLE ada;
SELECT wide.put('mail', '{"pk": "user#ada", "sk": "plan", "plan": "free"}', if_not_exists => true);
SELECT wide.put('mail', '{"pk": "user#ada", "sk": "plan", "attrs": {"a": 1}, "b": 2}', replace => true);
TABLE ada;
SELECT wide.put('mail', to_jsonb(m), replace => true) FROM mail m WHERE pk = 'user#ada' AND sk = 'plan';
TABLE ada;
SELECT wide.put('mail', '{"pk": "user#ada", "sk": "plan"}', replace => true);
TABLE ada;

-- Values as people write them.
CREATE TYPE point3 AS (x int, y int);
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE FOREIGN TABLE typed (
    id int, n bigint, d numeric(5, 2), b bool, t varchar(5), at timestamptz, span interval,
    ints int[], pt point3, j jsonb, pos positive, "Odd ""name""" text
) SERVER wide OPTIONS (partition_key 'id');
SELECT count(wide.put('typed', item)) FROM jsonb_array_elements('[
    {"id": 1, "n": 9007199254740993, "d": 2.5, "b": true, "t": "é", "at": "2024-07-04T18:30:00Z",
     "span": "1 day", "ints": [1, null], "pt": {"x": 1}, "j": {"a": []}, "pos": 1, "Odd \"name\"": "''"},
    {"id": " 2 ", "n": 5.0, "d": "1e2", "b": "yes", "t": 42, "at": 1720117800,
     "span": 90, "ints": "{3}", "pt": "(1,2)", "j": "text", "pos": "2"},
    {"id": 3, "n": 1e3, "d": null, "b": 0, "t": false, "at": "July 4, 2024 6:30 PM", "ints": [], "j": null}
]') AS item;
SELECT * FROM typed ORDER BY id;

-- Bad input names its field, and writes nothing.
TRUNCATE typed;
SELECT wide.put('typed', '[{"id": 1}]');
SELECT wide.put('typed', '"id"');
SELECT wide.put('typed', NULL);
SELECT wide.put('typed', '{"n": 1}');
SELECT wide.put('typed', '{"id": null}');
SELECT wide.put('typed', '{"id": 1, "ID": 2}');
SELECT wide.put('typed', '{"id": 1, "colour": "red"}');
SELECT wide.put('typed', '{"id": 1, "ctid": "(0,1)"}');
SELECT wide.put('typed', '{"id": 1, "n": "many"}');
SELECT wide.put('typed', '{"id": 1, "n": 1.5}');
SELECT wide.put('typed', '{"id": 1e10}');
SELECT wide.put('typed', '{"id": 1, "t": "too long"}');
SELECT wide.put('typed', '{"id": 1, "t": {"a": 1}}');
SELECT wide.put('typed', '{"id": 1, "at": 1e18}');
SELECT wide.put('typed', '{"id": 1, "ints": [1, "two"]}');
SELECT wide.put('typed', '{"id": 1, "pos": 0}');
SELECT wide.put('mail', '{"pk": "a", "sk": "b", "attrs": 5}');
SELECT wide.put('pg_class', '{}');
SELECT count(*) FROM typed;

-- The limits hold for the row as merged.
\set VERBOSITY sqlstate
SELECT wide.put('mail', jsonb_build_object('pk', repeat('k', 9000), 'sk', ''));
SELECT wide.put('mail', jsonb_build_object('pk', 'big', 'sk', '', 'a', repeat('a', 9000000)));
SELECT wide.put('mail', jsonb_build_object('pk', 'big', 'sk', '', 'b', repeat('b', 9000000)));
\set VERBOSITY default
SELECT jsonb_object_keys(attrs) FROM mail WHERE pk = 'big';

-- It is an INSERT: defaults, constraints, generated columns and triggers act.
CREATE FOREIGN TABLE notes (
    author int, id serial, body text CHECK (body <> ''), state text DEFAULT 'new', remark text,
    size int GENERATED ALWAYS AS (length(body)) STORED, motto text OPTIONS (static 'true')
) SERVER wide OPTIONS (partition_key 'author', clustering_key 'id');
CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN NEW.body := upper(NEW.body); RETURN CASE WHEN NEW.author > 0 THEN NEW END; END $$;
CREATE TRIGGER shout BEFORE INSERT ON notes FOR EACH ROW EXECUTE FUNCTION shout();
SELECT wide.put('notes', '{"author": 1, "body": "hi", "state": "read", "remark": "r", "motto": "m"}') AS written,
       wide.put('notes', '{"author": 0}') AS skipped;
SELECT * FROM notes;
SELECT wide.put('notes', '{"author": 1, "id": 1, "body": "hello"}', replace => true);
SELECT * FROM notes;
\set VERBOSITY terse
SELECT wide.put('notes', '{"author": 1, "body": ""}');

-- Its plans follow the table through renames and other changes.
SELECT wide.put('typed', '{"id": 1, "n": 1}');
ALTER FOREIGN TABLE typed RENAME TO renamed;
CREATE FOREIGN TABLE typed (id text, n text) SERVER wide OPTIONS (partition_key 'id');
SELECT wide.put('typed', '{"id": "a", "n": "b"}'), wide.put('renamed', '{"id": 2, "n": 2}');
SELECT id, n FROM typed UNION ALL SELECT id::text, n::text FROM renamed ORDER BY 1;

-- More shapes of item than plans are kept for.
SELECT count(wide.put('renamed', (SELECT jsonb_object_agg(name, NULL) FILTER (WHERE shape >> n::int & 1 = 1)
                                  FROM unnest('{n, d, b, t, at, span, ints, pt}'::text[])
                                       WITH ORDINALITY AS c (name, n)) || jsonb_build_object('id', shape)))
FROM generate_series(2, 510, 2) AS shape;

-- The caller's privileges hold, column by column.
CREATE ROLE regress_put;
GRANT INSERT (id, n) ON renamed TO regress_put;
SET ROLE regress_put;
SELECT wide.put('renamed', '{"id": 1, "n": 2}');
SELECT wide.put('renamed', '{"id": 1, "t": "x"}');
SELECT wide.put('renamed', '{"id": 1}', replace => true);
SELECT wide.put('typed', '{"id": "a", "n": "b"}');
RESET ROLE;
DROP OWNED BY regress_put;
DROP ROLE regress_put;
