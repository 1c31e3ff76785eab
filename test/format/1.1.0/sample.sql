-- What scripts/save-format stores: all that 1.1.0 added to the format, in runs and in logs.
-- Its types are made in the order of their names, as in the dump, and it drops no column.
SET timezone = 'UTC';

-- An enum in a key and in a cell.
CREATE TYPE mood AS ENUM ('low', 'level', 'high');
CREATE FOREIGN TABLE moods (k mood, c mood, v mood) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO moods VALUES ('high', 'high', 'low'), ('high', 'low', 'level');

-- Missing cells, and values that are borrowed from a run and from the log.
CREATE FOREIGN TABLE notes (k int, c int, body text, n int)
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO notes VALUES (1, 1, repeat('in a run ', 250), 0), (1, 2, 'short', 0), (1, 3, 'short', 0);
SELECT wide.flush('notes');
INSERT INTO notes VALUES (2, 1, repeat('in the log ', 200), 0), (2, 2, 'short', 0);
ALTER FOREIGN TABLE notes ADD COLUMN state text DEFAULT 'old';
UPDATE notes SET n = 1 WHERE k IN (1, 2) AND c = 1;
UPDATE notes SET state = NULL WHERE k = 1 AND c = 2;

-- Range tombstones, in a run of their own and in the log.
SELECT wide.cql('CREATE TABLE queue (k int, c int, v int, PRIMARY KEY (k, c))');
INSERT INTO queue SELECT i % 3, i, i FROM generate_series(1, 60) i;
SELECT wide.compact('queue');
SELECT wide.cql('DELETE FROM queue WHERE k = 0 AND c > 10 AND c <= 30; DELETE FROM queue WHERE k = 1');
SELECT wide.flush('queue');
SELECT wide.cql('DELETE FROM queue WHERE k = 2 AND c < 20; INSERT INTO queue (k, c, v) VALUES (1, 4, -4)');

-- User-defined types, frozen keys, the times of elements, and an index's terms.
SELECT wide.cql($$
    CREATE TYPE spot (x int, name text);
    CREATE TABLE marks (at frozen<spot>, path frozen<list<int>>, pair tuple<int, text>, named frozen<map<text, int>>,
                        home spot, tags set<text>, scores map<text, int>, steps list<int>,
                        PRIMARY KEY (at, path, pair, named)) WITH CLUSTERING ORDER BY (path DESC);
    CREATE INDEX marks_by_tag ON marks (tags)$$);
SELECT wide.cql(format($$
    INSERT INTO marks (at, path, pair, named, home, tags, scores, steps)
        VALUES ({x: %1$s, name: 'é'}, [2, -1], (3, null), {'a': 1}, {x: 0}, {'a', 'b'}, {'one': 1}, [1]) USING TIMESTAMP 1000;
    UPDATE marks USING TIMESTAMP 3000 SET tags = tags + {'c'}, scores['two'] = 2, home.name = 'here', steps = steps + [2] %2$s;
    UPDATE marks USING TIMESTAMP 4000 SET tags = tags - {'a'} %2$s$$,
    x, format($$WHERE at = {x: %s, name: 'é'} AND path = [2, -1] AND pair = (3, null) AND named = {'a': 1}$$, x))),
       CASE WHEN x = 1 THEN wide.flush('marks') END
FROM generate_series(1, 2) x;

-- An element that expires, long after any test has read it.
ALTER FOREIGN TABLE marks OPTIONS (ADD default_ttl '800 years');
SELECT wide.cql($$UPDATE marks USING TIMESTAMP 5000 SET tags = tags + {'e'}
                  WHERE at = {x: 2, name: 'é'} AND path = [2, -1] AND pair = (3, null) AND named = {'a': 1}$$);
ALTER FOREIGN TABLE marks OPTIONS (DROP default_ttl);

-- A strict table, with a unique view, a view of elements, a summary and a feed.
CREATE FOREIGN TABLE users (id int, email text, roles text[], credit int)
    SERVER wide OPTIONS (partition_key 'id', on_conflict 'error');
SELECT wide.create_view('users_by_email', 'users', 'email', is_unique => true),
       wide.create_view('users_by_role', 'users', 'unnest(roles) AS role', columns => '{}'),
       wide.denormalize('credits', 'SELECT id % 2 AS odd, count(*), sum(credit), max(credit) FROM users GROUP BY 1', 'odd'),
       wide.create_feed('news', 'users', retain => '900 years');
INSERT INTO users SELECT i, 'u' || i, ARRAY['all', 'r' || i % 2], i * 10 FROM generate_series(1, 6) i;
SELECT wide.flush(tbl) FROM wide._stores() WHERE tbl::text ~ '^(users|credits|news)';
UPDATE users SET email = 'moved', roles = '{all}', credit = 5 WHERE id = 1;
DELETE FROM users WHERE id = 2;

-- A feed's alarm, for a row that will expire.
CREATE FOREIGN TABLE leases (id int, holder text) SERVER wide OPTIONS (partition_key 'id', default_ttl '800 years');
SELECT wide.create_feed('lapses', 'leases', retain => '900 years', old_rows => false);
INSERT INTO leases VALUES (1, 'ada');
