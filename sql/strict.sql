-- In a strict table an INSERT needs a key that has no row.
\pset format unaligned
\pset tuples_only on
CREATE FOREIGN TABLE t (k int, c text, v int, w int, s int OPTIONS (static 'true'), attrs jsonb OPTIONS (attributes 'true'))
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c', on_conflict ' Error');
ALTER FOREIGN TABLE t OPTIONS (SET on_conflict 'ignore');
INSERT INTO t VALUES (1, 'a', 1, 1, 1), (1, 'b', 2, 2, 2);

INSERT INTO t VALUES (1, 'a', 9);
INSERT INTO t VALUES (1, 'a', 9) RETURNING *;
INSERT INTO t VALUES (2, 'a'), (3, 'a'), (2, 'a');
INSERT INTO t VALUES (2, 'a'), (2, 'a') RETURNING k;
WITH one AS (INSERT INTO t VALUES (2, 'a')) INSERT INTO t VALUES (2, 'a');
COPY t (k, c) FROM stdin;
1	b
\.
INSERT INTO t (k, c, v) VALUES (1, 'a', 5) ON CONFLICT DO NOTHING;
INSERT INTO t (k, c, v) VALUES (1, 'a', 5) ON CONFLICT (k, c) DO UPDATE SET v = excluded.v;

-- A key is free again once its row is deleted, even ahead of time, or has expired.
SELECT wide.batch(ARRAY[$$DELETE FROM t WHERE k = 1 AND c = 'b'$$], writetime => '2999-01-01');
SELECT wide.put('t', '{"k": 1, "c": "c", "w": 3}', ttl => '1 microsecond');
INSERT INTO t (k, c, v) VALUES (1, 'b', 6), (1, 'c', 7);
SELECT * FROM t;

-- A load that spills and bypasses the log is held to the same, against itself and the table.
SET wide.batch_memory = '1MB';
SET wide.log_size = '1MB';
INSERT INTO t (k, c, s) SELECT 10 + i % 100, i % 49999, 0 FROM generate_series(1, 50000) i UNION ALL SELECT 11, 1, 0;
INSERT INTO t (k, c, s) SELECT 10 + i % 100, i, 0 FROM generate_series(1, 50000) i;
INSERT INTO t (k, c) SELECT 10 + i % 100, i FROM generate_series(50000, 99999) i;
SELECT count(*) FROM t;

-- wide.put and CQL still upsert, but replacing a row is an UPDATE.
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE NOTICE '% % % %', TG_OP, TG_LEVEL, OLD, NEW; RETURN NEW; END $$;
CREATE TRIGGER each_row AFTER INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION tell();
CREATE TRIGGER each_statement BEFORE INSERT OR UPDATE ON t EXECUTE FUNCTION tell();
SELECT wide.put('t', '{"k": 2, "c": "a", "v": 1, "x": 1}', ttl => '1 hour');
SELECT wide.put('t', '{"k": 2, "c": "a", "w": 2, "y": 2}');
SELECT wide.ttl(t, 'v') IS NOT NULL, wide.ttl(t, 'w') IS NULL FROM t WHERE k = 2;
SELECT wide.put('t', '{"k": 2, "c": "a", "w": 3}', replace => true);
SELECT wide.cql($$UPDATE t SET v = 4 WHERE k = 2 AND c = 'a'; UPDATE t SET v = 5 WHERE k = 2 AND c = 'b'$$);
DROP FUNCTION tell CASCADE;

-- So INSERT alone is an append-only grant.
CREATE ROLE regress_appender;
GRANT INSERT ON t TO regress_appender;
SET ROLE regress_appender;
SELECT wide.put('t', '{"k": 3, "c": "a"}');
SELECT wide.put('t', '{"k": 3, "c": "a"}');
INSERT INTO t VALUES (3, 'a');
\set VERBOSITY sqlstate
SELECT wide.cql($$DELETE v FROM t WHERE k = 2 AND c = 'a'$$);
SELECT wide.cql('UPDATE t SET s = 9 WHERE k = 1');
\set VERBOSITY default
RESET ROLE;
DROP OWNED BY regress_appender;
DROP ROLE regress_appender;

-- A table that upserts says how many of a statement's own rows were merged.
ALTER FOREIGN TABLE t OPTIONS (SET on_conflict 'upsert');
INSERT INTO t VALUES (1, 'a'), (4, 'a'), (4, 'b');
INSERT INTO t VALUES (4, 'a'), (4, 'a') RETURNING k;
INSERT INTO t (k, c, s) SELECT 200 + i % 10, i % 40000, 0 FROM generate_series(1, 50000) i;
