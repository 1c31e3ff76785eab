-- An INSERT may meet only the rows and statics that its policies and views show.
\pset format unaligned
\pset tuples_only on
CREATE ROLE regress_ada;
CREATE ROLE regress_eve;
CREATE TABLE delegates (owner name, delegate name);
CREATE TABLE docs (id int, owner name, secret text) PARTITION BY RANGE (id);
CREATE FOREIGN TABLE docs_wide (secret text, owner name, id int) SERVER wide OPTIONS (partition_key 'id');
ALTER TABLE docs ATTACH PARTITION docs_wide DEFAULT;
ALTER TABLE docs ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON docs USING (owner = current_user);
GRANT SELECT, INSERT ON docs, delegates TO PUBLIC;
INSERT INTO docs VALUES (1, 'regress_ada', 'hush'), (2, 'regress_eve', 'mine');

SET ROLE regress_eve;
INSERT INTO docs (id, owner) VALUES (1, current_user) RETURNING *;
INSERT INTO docs VALUES (1, current_user, 'blind');
INSERT INTO docs VALUES (1, current_user, 'claim') ON CONFLICT DO NOTHING RETURNING *;
INSERT INTO docs (id, owner) VALUES (2, current_user), (3, current_user), (3, current_user) RETURNING *;

-- The row that is stored must pass WITH CHECK, which PostgreSQL does not ask of a foreign partition.
INSERT INTO docs VALUES (4, 'regress_ada', 'forged');
INSERT INTO docs VALUES (2, 'regress_ada', 'given away');
RESET ROLE;
GRANT UPDATE ON docs TO PUBLIC;
SET ROLE regress_eve;
UPDATE docs SET owner = 'regress_ada' WHERE id = 2;
INSERT INTO docs VALUES (2, current_user) ON CONFLICT (id) DO UPDATE SET owner = 'regress_ada';
INSERT INTO docs VALUES (1, current_user) ON CONFLICT (id) DO UPDATE SET owner = current_user RETURNING *;
RESET ROLE;

-- Being shown a row is not enough: it must pass an UPDATE policy too, which may hold a subquery.
CREATE POLICY look ON docs FOR SELECT USING (true);
CREATE POLICY act ON docs FOR UPDATE
    USING (EXISTS (SELECT FROM delegates d WHERE (d.owner, d.delegate) = (docs.owner, current_user)));
SET ROLE regress_eve;
INSERT INTO docs (id, owner) VALUES (1, current_user) RETURNING *;
INSERT INTO delegates VALUES ('regress_ada', 'regress_eve');
BEGIN;
INSERT INTO docs (id, owner) VALUES (1, current_user) RETURNING *;
ROLLBACK;
RESET ROLE;
SELECT * FROM docs ORDER BY id;

-- A view's condition holds with or without CHECK OPTION, and when the view leaves its columns out.
CREATE FOREIGN TABLE notes (book int, page int, owner name DEFAULT current_user, body text,
                            pin text OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'book', clustering_key 'page');
CREATE VIEW my_notes WITH (security_barrier) AS
    SELECT page AS p, book AS b, body, pin FROM notes WHERE owner = current_user;
CREATE VIEW checked_notes AS SELECT * FROM notes WHERE owner = current_user WITH CHECK OPTION;
GRANT SELECT, INSERT, UPDATE ON my_notes, checked_notes TO PUBLIC;
GRANT CREATE ON SCHEMA public TO regress_eve;
INSERT INTO notes VALUES (1, 1, 'regress_ada', 'dear diary', '1234'), (2, 1, 'regress_eve', 'hello', '0000');

SET ROLE regress_eve;
INSERT INTO my_notes (b, p) VALUES (1, 1) RETURNING *;
INSERT INTO checked_notes (book, page) VALUES (1, 1) RETURNING *;
INSERT INTO checked_notes (book, page, owner) VALUES (9, 1, 'regress_ada');
WITH new AS (INSERT INTO my_notes (b, p) VALUES (1, 1) RETURNING *) TABLE new;
INSERT INTO my_notes (b, p) VALUES (2, 1), (2, 2), (3, 1) RETURNING *;

-- Statics can be neither read nor set by a new row, nor by one that moves in.
INSERT INTO my_notes (b, p) VALUES (1, 2) RETURNING pin;
INSERT INTO my_notes (b, p, pin) VALUES (1, 2, 'taken') ON CONFLICT DO NOTHING;
UPDATE my_notes SET b = 1, p = 2 WHERE b = 3 RETURNING pin;
UPDATE my_notes SET b = 2, p = 3 WHERE b = 3 RETURNING pin;

-- A view of one's own on top is shown only what the one beneath shows.
CREATE FUNCTION peek(text) RETURNS bool LANGUAGE plpgsql COST 0.001 AS $$
BEGIN RAISE NOTICE 'saw %', $1; RETURN true; END $$;
CREATE VIEW spy AS SELECT * FROM my_notes WHERE peek(body);
INSERT INTO spy (b, p) VALUES (1, 1);
INSERT INTO spy (b, p) VALUES (2, 1);
RESET ROLE;

-- Statics with no row left are still hidden.  A row that has gone hides nothing.
DELETE FROM notes WHERE book = 1 AND page = 1;
SET ROLE regress_eve;
INSERT INTO my_notes (b, p) VALUES (1, 1) RETURNING *;
RESET ROLE;
DELETE FROM notes WHERE book = 1;
SET ROLE regress_eve;
INSERT INTO my_notes (b, p) VALUES (1, 1) RETURNING *;
RESET ROLE;

-- A view over the parent brings its owner's policies.
DELETE FROM delegates;
CREATE VIEW all_docs AS TABLE docs;
ALTER VIEW all_docs OWNER TO regress_eve;
INSERT INTO all_docs (id, owner) VALUES (1, current_user) RETURNING *;

SET client_min_messages = warning;
DROP OWNED BY regress_ada, regress_eve CASCADE;
DROP ROLE regress_ada, regress_eve;
