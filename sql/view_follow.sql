-- A view follows each way in which its base can change.
CREATE FOREIGN TABLE t (p int, c int, v int, w int) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
SELECT wide.create_view('by_v', 't', 'v');
CREATE VIEW faults AS SELECT name, wide.verify(name) AS fault FROM wide.views;

-- What a BEFORE trigger sets is carried, and an AFTER trigger finds it there.
CREATE FUNCTION set_w() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.w := 7; RETURN NEW; END';
CREATE FUNCTION look() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE NOTICE 'the view has %', (SELECT array_agg(by_v) FROM by_v); RETURN NULL; END $$;
CREATE TRIGGER set_w BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION set_w();
CREATE TRIGGER look AFTER INSERT OR UPDATE ON t EXECUTE FUNCTION look();
INSERT INTO t VALUES (1, 1, 1, 1);
UPDATE t SET v = 2 WHERE p = 1 RETURNING *;
DROP FUNCTION set_w, look CASCADE;

-- Rows that trade keys, and one statement that writes twice.
INSERT INTO t VALUES (1, 2, 2, 8);
UPDATE t SET c = 3 - c WHERE p = 1;
WITH gone AS (DELETE FROM t WHERE p = 1 AND c = 1 RETURNING *) INSERT INTO t SELECT 2, c, v, w FROM gone;
INSERT INTO t VALUES (2, 1, 5, 5), (3, 1, 5, 5) ON CONFLICT DO NOTHING;
SELECT * FROM by_v ORDER BY p, c;

-- A back-dated write changes the view only where it wins.
SELECT wide.put('t', '{"p": 3, "c": 1, "v": 6}', writetime => '2000-01-01');
DELETE FROM t WHERE p = 2;
SELECT wide.put('t', '{"p": 2, "c": 1, "v": 6}', writetime => '2000-01-01');
SELECT wide.put('t', '{"p": 4, "c": 1, "v": 6}', writetime => '2000-01-01');
SELECT * FROM by_v ORDER BY p, c;
TABLE faults;

-- Loads that bypass the log: of new rows, and over stored ones.
SET wide.batch_memory = '128kB';
INSERT INTO t SELECT 10 + i % 50, i, i % 13, i FROM generate_series(1, 20000) i;
INSERT INTO t SELECT 10 + i % 50, i, i % 11, i FROM generate_series(15001, 25000) i;
SELECT count(*) FROM by_v;
TABLE faults;
DELETE FROM t;
SELECT count(*) FROM by_v;

-- A view keeps each row's deadline, whenever it is built.
ALTER FOREIGN TABLE t OPTIONS (ADD default_ttl '2 hours');
INSERT INTO t VALUES (1, 1, 1, 1);
SELECT wide.put('t', '{"p": 2, "c": 1, "v": 1}', '4 hours'), wide.put('t', '{"p": 3, "c": 1, "v": 1}', '0');
SELECT wide.create_view('midway', 't', 'v', columns => '{}');
CREATE VIEW alive AS
SELECT ARRAY(SELECT p FROM t ORDER BY p) AS base, ARRAY(SELECT p FROM by_v ORDER BY p) AS by_v,
       ARRAY(SELECT p FROM midway ORDER BY p) AS midway, ARRAY(SELECT p FROM t WHERE v = 1 ORDER BY p) AS routed;
TABLE alive;
SET wide.clock_offset = '3 hours';
TABLE alive;
SET wide.clock_offset = '5 hours';
TABLE alive;
RESET wide.clock_offset;
SELECT wide.apply_ttl('t', '1 hour');
SET wide.clock_offset = '90 minutes';
TABLE alive;
RESET wide.clock_offset;
TABLE faults;

-- A ttl_column ends the row in a view that lacks the column.
CREATE FOREIGN TABLE passes (id int, holder int, until timestamptz)
    SERVER wide OPTIONS (partition_key 'id', ttl_column 'until');
SELECT wide.create_view('by_holder', 'passes', 'holder', columns => '{}');
INSERT INTO passes SELECT i, 1, now() + '1 day' FROM generate_series(1, 3) i;
UPDATE passes SET until = NULL WHERE id = 2;
SET wide.clock_offset = '60 hours';
SELECT id FROM by_holder;
RESET wide.clock_offset;

-- Generated and static columns, as keys and as copies.
CREATE FOREIGN TABLE posts (thread int, id int, body text, size int GENERATED ALWAYS AS (length(body)) STORED,
                            topic text OPTIONS (static 'true') COLLATE "C")
    SERVER wide OPTIONS (partition_key 'thread', clustering_key 'id');
INSERT INTO posts (thread, id, body, topic) VALUES (1, 1, 'a', 'old');
SELECT wide.create_view('by_size', 'posts', 'size'), wide.create_view('by_topic', 'posts', 'topic', columns => '{}');
INSERT INTO posts (thread, id, body) VALUES (1, 2, 'bb'), (2, 1, 'cc');
INSERT INTO posts (thread, id, body, topic) VALUES (1, 3, 'ddd', 'new'), (1, 2, 'b', 'new');
SELECT * FROM by_size ORDER BY thread, id;
UPDATE posts SET topic = 'newer' WHERE thread = 2;
UPDATE posts SET id = 5, topic = 'newest' WHERE thread = 1 AND id = 3;
SELECT * FROM by_topic ORDER BY thread, id;
SELECT wide.put('posts', '{"thread": 2, "id": 1, "topic": "brief"}', '1 hour');
SET wide.clock_offset = '2 hours';
SELECT * FROM by_size WHERE size = 2;
SELECT count(*) FROM by_topic WHERE topic IN ('brief', 'newer');
RESET wide.clock_offset;
DELETE FROM posts WHERE thread = 1;
INSERT INTO posts (thread, id, body) VALUES (1, 1, 'again');
SELECT * FROM by_size ORDER BY thread, id;
TABLE faults;

-- Choosing another ttl_column moves the deadlines in a view too.
ALTER FOREIGN TABLE passes ADD COLUMN grace timestamptz;
UPDATE passes SET grace = now() + id * interval '1 day';
ALTER FOREIGN TABLE passes OPTIONS (SET ttl_column 'grace');
SET wide.clock_offset = '60 hours';
SELECT ARRAY(SELECT id FROM passes) AS base, ARRAY(SELECT id FROM by_holder) AS by_holder;
RESET wide.clock_offset;
ALTER FOREIGN TABLE passes OPTIONS (DROP ttl_column);
SET wide.clock_offset = '100 hours';
SELECT count(*) FROM by_holder;
RESET wide.clock_offset;
TABLE faults;
