-- INSERT is an upsert.
CREATE FOREIGN TABLE t (p int, c int, v text, w int, d int DEFAULT 7)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');

INSERT INTO t VALUES (1, 1, 'one', 1, 1), (1, 2, 'two', 2, 2);
INSERT INTO t VALUES (1, 1, 'uno', NULL, 1);
SELECT * FROM t WHERE p = 1;

-- An unlisted column keeps its value, unless it has a default.
INSERT INTO t (p, c, v) VALUES (1, 2, 'dos'), (1, 3, 'tres');
SELECT * FROM t WHERE p = 1;
SELECT wide.flush('t');
INSERT INTO t (p, c, w) VALUES (1, 3, 30) RETURNING *;

-- Of two rows with one key in a statement, the later wins.
INSERT INTO t VALUES (2, 1, 'first', 1), (2, 1, 'second', 2);
SELECT * FROM t WHERE p = 2;

-- A row of nothing but its key exists.
INSERT INTO t (p, c, d) VALUES (3, 1, NULL);
SELECT * FROM t WHERE p = 3;

-- A deleted row's values do not come back.
DELETE FROM t WHERE p = 1 AND c = 2;
INSERT INTO t (p, c) VALUES (1, 2) RETURNING *;

-- ON CONFLICT DO NOTHING is IF NOT EXISTS, also within one statement.
INSERT INTO t VALUES (1, 1, 'taken'), (4, 1, 'new'), (4, 1, 'again')
    ON CONFLICT DO NOTHING RETURNING p, c, v;
SELECT v FROM t WHERE p IN (1, 4) AND c = 1 ORDER BY v;

-- A statement does not see its own rows.
INSERT INTO t SELECT p, c + 10, v FROM t WHERE p = 1;
SELECT c FROM t WHERE p = 1;

-- A volatile function does, even from a block that rolls back.
CREATE FUNCTION rows_so_far() RETURNS int LANGUAGE plpgsql AS $$
DECLARE
    n int;
BEGIN
    n := count(*) FROM t WHERE p = 5;
    RAISE division_by_zero;
EXCEPTION WHEN division_by_zero THEN
    RETURN n;
END $$;
INSERT INTO t SELECT 5, i, 'counted', rows_so_far() FROM generate_series(1, 3) i;
SELECT c, w FROM t WHERE p = 5;

-- An updatable view's default counts as listed.
CREATE VIEW tv AS SELECT * FROM t;
ALTER VIEW tv ALTER w SET DEFAULT 99;
INSERT INTO tv (p, c) VALUES (2, 1);
SELECT * FROM t WHERE p = 2;

-- Keys are never NULL, and there are limits.
\set VERBOSITY sqlstate
INSERT INTO t VALUES (NULL, 1);
INSERT INTO t VALUES (6, 1, repeat('x', 16 * 1024 * 1024 + 1));
\set VERBOSITY default
INSERT INTO t VALUES (6, 1), (6, NULL);
CREATE FOREIGN TABLE long_keys (p text, c bytea, v text)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO long_keys VALUES (repeat('p', 4096), decode(repeat('00', 4097), 'hex'));
INSERT INTO long_keys VALUES (repeat('p', 4096), decode(repeat('00', 4096), 'hex'), repeat('x', 16 * 1024 * 1024));
SELECT length(p), length(c), length(v) FROM long_keys;
SELECT count(*) FROM t WHERE p = 6;
SELECT * FROM wide.verify('t') UNION ALL SELECT * FROM wide.verify('long_keys');
