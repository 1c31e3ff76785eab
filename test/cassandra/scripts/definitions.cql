-- Tables.
CREATE TABLE users (id uuid PRIMARY KEY, name text, email text, tags set<text>, prefs map<text, int>,)
    WITH comment = 'it''s people' AND default_time_to_live = 0;
CREATE TABLE users (id int PRIMARY KEY);
CREATE TABLE IF NOT EXISTS users (id int PRIMARY KEY);
CREATE COLUMNFAMILY "Scores" (game text, year int, "select" text, score int, note text, p1 int,
    PRIMARY KEY ((game, year), "select")) WITH CLUSTERING ORDER BY ("select" DESC) AND default_time_to_live = 950000;
CREATE TABLE bad (a int);
CREATE TABLE bad (a int PRIMARY KEY, b int PRIMARY KEY);
CREATE TABLE bad (a int PRIMARY KEY, a int);
CREATE TABLE bad (a int, PRIMARY KEY (b));
CREATE TABLE bad (a int, PRIMARY KEY (a, a));
CREATE TABLE bad (a int PRIMARY KEY, s int STATIC);
CREATE TABLE bad (a int, b int STATIC, PRIMARY KEY (a, b));
CREATE TABLE bad (a int, b int, c int, PRIMARY KEY (a, b, c)) WITH CLUSTERING ORDER BY (c DESC);
CREATE TABLE bad (a int, b int, PRIMARY KEY (a)) WITH CLUSTERING ORDER BY (b DESC);
CREATE TABLE bad (a list<int> PRIMARY KEY);
CREATE TABLE bad (a duration PRIMARY KEY);
CREATE TABLE bad (a int PRIMARY KEY, b list<list<int>>);
CREATE TABLE bad (a int PRIMARY KEY, b list<counter>);
CREATE TABLE bad (a int PRIMARY KEY, b set<duration>);
CREATE TABLE bad (a int PRIMARY KEY, b frozen<int>);
CREATE TABLE bad (a int PRIMARY KEY, b string);
CREATE TABLE bad (a int PRIMARY KEY, from int);
CREATE TABLE bad (a int PRIMARY KEY) WITH default_ttl = 5;
CREATE TABLE bad (a int PRIMARY KEY) WITH default_time_to_live = -1;
CREATE TABLE bad (a int PRIMARY KEY, b counter) WITH default_time_to_live = 5;
CREATE TABLE "a b" (a int PRIMARY KEY);
CREATE TABLE nowhere.t (a int PRIMARY KEY);
USE nowhere;
DROP TABLE bad;
DROP TABLE IF EXISTS bad;
DROP TABLE IF EXISTS nowhere.bad;
DROP KEYSPACE IF EXISTS nowhere;

-- Indexes.
INSERT INTO users (id, name, email, tags, prefs) VALUES (00000000-0000-4000-8000-000000000001, 'Ann', 'a@x', {'x'}, {'k': 1});
INSERT INTO users (id, name, email, tags, prefs) VALUES (00000000-0000-4000-8000-000000000002, 'Ann', 'b@x', {'y'}, {'k': 2});
SELECT email FROM users WHERE name = 'Ann';
CREATE INDEX ON users (name);
CREATE INDEX again ON users (name);
CREATE INDEX IF NOT EXISTS ON users (name);
CREATE INDEX by_tag ON users (tags);
CREATE INDEX by_tag ON users (email);
CREATE INDEX ON users (KEYS(prefs));
CREATE INDEX ON users (ENTRIES(prefs));
CREATE INDEX ON users (id);
CREATE INDEX ON users (KEYS(tags));
CREATE INDEX ON users (FULL(email));
SELECT email, ttl(email) FROM users WHERE name = 'Ann';
SELECT email FROM users WHERE name > 'A';
SELECT email FROM users WHERE name IN ('Ann', 'Bo');
SELECT email FROM users WHERE tags CONTAINS 'y';
SELECT email FROM users WHERE prefs CONTAINS KEY 'k';
SELECT email FROM users WHERE prefs['k'] = 1;
SELECT email FROM users WHERE prefs CONTAINS 1;
SELECT email FROM users WHERE name = 'Ann' AND tags CONTAINS 'y';
DROP INDEX users_prefs_idx_1;
DROP INDEX users_prefs_idx_1;
DROP INDEX IF EXISTS users_prefs_idx_1;
SELECT email FROM users WHERE prefs['k'] = 1;

-- ALTER.
ALTER TABLE users ADD age int;
ALTER TABLE users ADD age int;
ALTER TABLE users ADD IF NOT EXISTS (age int, visits list<frozen<tuple<date, text>>>);
ALTER TABLE users ADD s int STATIC;
ALTER TABLE users DROP email;
ALTER TABLE users DROP email;
ALTER TABLE users DROP IF EXISTS email;
ALTER TABLE users DROP name;
ALTER TABLE users DROP id;
ALTER TABLE users RENAME name TO title;
ALTER TABLE users RENAME id TO uid;
ALTER TABLE users ALTER age TYPE bigint;
ALTER TABLE users WITH default_time_to_live = 250000;
ALTER TABLE IF EXISTS bad ADD a int;
UPDATE users SET age = 3 WHERE uid = 00000000-0000-4000-8000-000000000001;
SELECT * FROM users WHERE name = 'Ann';
SELECT ttl(age) / 100000 AS t, ttl(name) FROM users;

-- Views.
INSERT INTO "Scores" (game, year, "select", score) VALUES ('go', 2020, 'ann', 5);
INSERT INTO "Scores" (game, year, "select", score) VALUES ('go', 2021, 'bo', 9);
INSERT INTO "Scores" (game, year, "select") VALUES ('go', 2021, 'cy');
CREATE MATERIALIZED VIEW best AS SELECT * FROM "Scores"
    WHERE game IS NOT NULL AND score IS NOT NULL AND year IS NOT NULL AND "select" IS NOT NULL
    PRIMARY KEY (game, score, year, "select") WITH CLUSTERING ORDER BY (score DESC, year ASC, "select" ASC);
CREATE MATERIALIZED VIEW recent AS SELECT year, game, "select", score FROM "Scores"
    WHERE year IS NOT NULL AND game IS NOT NULL AND "select" IS NOT NULL AND "select" > 'b'
    PRIMARY KEY (year, game, "select");
CREATE MATERIALIZED VIEW bad AS SELECT * FROM "Scores" WHERE game IS NOT NULL AND year IS NOT NULL PRIMARY KEY (year, game);
CREATE MATERIALIZED VIEW bad AS SELECT * FROM "Scores" WHERE game IS NOT NULL PRIMARY KEY (year, game, "select");
CREATE MATERIALIZED VIEW bad AS SELECT * FROM best WHERE game IS NOT NULL PRIMARY KEY (game, score, year, "select");
SELECT * FROM best WHERE game = 'go';
SELECT * FROM recent;
UPDATE "Scores" SET score = 12 WHERE game = 'go' AND year = 2020 AND "select" = 'ann';
UPDATE "Scores" SET score = null WHERE game = 'go' AND year = 2021 AND "select" = 'bo';
ALTER TABLE "Scores" ADD moves set<int>;
UPDATE "Scores" SET moves = {2, 1} WHERE game = 'go' AND year = 2020 AND "select" = 'ann';
ALTER TABLE "Scores" RENAME year TO season;
SELECT * FROM best;
SELECT season, ttl(score) / 100000 AS t FROM recent;
DELETE FROM best WHERE game = 'go';
TRUNCATE best;
DROP TABLE best;
DROP TABLE "Scores";
DROP MATERIALIZED VIEW users;
ALTER TABLE "Scores" DROP note;
ALTER MATERIALIZED VIEW best WITH comment = 'by score';
ALTER MATERIALIZED VIEW best WITH default_time_to_live = 5;
TRUNCATE TABLE "Scores";
SELECT * FROM best;
DESCRIBE TABLES;

-- A keyspace goes with all that is in it.
CREATE KEYSPACE brief WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1} AND durable_writes = false;
CREATE KEYSPACE brief WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
ALTER KEYSPACE brief WITH durable_writes = true;
CREATE TABLE brief.t (a int PRIMARY KEY, b int);
CREATE INDEX ON brief.t (b);
DROP TABLE brief.t;
CREATE TABLE brief.t (a int PRIMARY KEY, b int);
CREATE INDEX ON brief.t (b);
DROP KEYSPACE brief;
SELECT * FROM brief.t;
