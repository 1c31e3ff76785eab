-- Users by email: a view shows each write at once, and serves queries on its base.
CREATE FOREIGN TABLE users (id int, email text COLLATE "C", name text, age int)
    SERVER wide OPTIONS (partition_key 'id');
INSERT INTO users VALUES (1, 'ada@a.org', 'Ada', 36), (2, 'bob@b.org', 'Bob', 41), (3, NULL, 'Cy', 29);

SELECT * FROM users WHERE email = 'ada@a.org';
SELECT wide.create_view('users_by_email', 'users', 'email');
SELECT * FROM users WHERE email = 'ada@a.org';
EXPLAIN (COSTS OFF) SELECT * FROM users WHERE email = 'ada@a.org';

SELECT wide.create_view('users_by_email_age', 'users', 'email, age', columns => '{}');
SELECT name, base, partition_key, clustering_key, columns, refresh, state FROM wide.views ORDER BY name::text;

-- Each user, and what either view has of them.
CREATE VIEW sides AS
WITH base AS MATERIALIZED (SELECT * FROM users),
     first AS MATERIALIZED (SELECT * FROM users_by_email),
     second AS MATERIALIZED (SELECT * FROM users_by_email_age)
SELECT id, base::text AS users, first::text AS by_email, second::text AS by_email_age
FROM base FULL JOIN first USING (id) FULL JOIN second USING (id) ORDER BY id;
TABLE sides;

-- An insert, a partial upsert, and upserts that change, give and null an email.
INSERT INTO users VALUES (4, 'ada@a.org', 'Another Ada', NULL);
INSERT INTO users (id, name) VALUES (1, 'Ada L.');
INSERT INTO users (id, email) VALUES (2, 'rob@b.org'), (3, 'cy@c.org');
TABLE sides;
INSERT INTO users (id, email) VALUES (3, NULL);
UPDATE users SET age = 20 WHERE id = 4;
TABLE sides;

-- UPDATE and DELETE find their rows by the view, even those that they move in it.
EXPLAIN (COSTS OFF) UPDATE users SET age = age + 1 WHERE email = 'ada@a.org';
UPDATE users SET age = age + 1, id = id + 10 WHERE email = 'ada@a.org' RETURNING *;
DELETE FROM users WHERE email = 'rob@b.org' RETURNING *;
TABLE sides;

-- Of two rows with one key in a statement, the view has only the later.
COPY users FROM stdin;
5	eve@e.org	Eve	50
5	eva@e.org	Eva	51
11	ada@l.org	Ada L.	37
\.
TABLE sides;

BEGIN;
TRUNCATE users;
TABLE sides;
INSERT INTO users VALUES (6, 'fay@f.org', 'Fay', 60);
SAVEPOINT s;
UPDATE users SET email = 'lost@f.org' WHERE id = 6;
ROLLBACK TO s;
TABLE sides;
ROLLBACK;
TABLE sides;
TRUNCATE users;

-- Expiry: of a row, of its email, and of its name.
INSERT INTO users VALUES (8, 'hal@h.org', 'Hal', 80), (9, 'ida@i.org', 'Ida', 90);
SELECT wide.put('users', '{"id": 7, "email": "gil@g.org", "name": "Gil", "age": 70}', '1 day');
SELECT wide.put('users', '{"id": 8, "email": "hal@guest.org"}', '1 day');
SELECT wide.put('users', '{"id": 9, "name": "Ida (away)"}', '1 day');
TABLE sides;
SET wide.clock_offset = '25 hours';
TABLE sides;
SELECT * FROM users WHERE email IN ('gil@g.org', 'hal@h.org', 'hal@guest.org', 'ida@i.org');
RESET wide.clock_offset;

SELECT wide.verify(name) FROM wide.views;

-- A view is read-only.
INSERT INTO users_by_email VALUES (1, 'x@x.org');
\echo :LAST_ERROR_SQLSTATE
UPDATE users_by_email SET name = 'X' WHERE email = 'ida@i.org';
DELETE FROM users_by_email WHERE email = 'ida@i.org';
DELETE FROM users_by_email;
TRUNCATE users_by_email;
COPY users_by_email FROM stdin;
\.
