-- Rows that are older than a column, under writes that do not name it.
\pset format unaligned
\pset tuples_only on
CREATE FOREIGN TABLE t (k int, c int, n int, s int OPTIONS (static 'true'))
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO t (k, c) VALUES (1, 1), (1, 2), (1, 3);

-- A generated column that was NULL when it was added has no cell, and must still get its values.
ALTER TABLE t ADD twice int GENERATED ALWAYS AS (2 * n) STORED;
INSERT INTO t VALUES (1, 1) ON CONFLICT (k, c) DO UPDATE SET n = 5;
SELECT * FROM t;
ALTER TABLE t ADD total int GENERATED ALWAYS AS (s + c) STORED;
UPDATE t SET s = 10 WHERE k = 1 AND c = 2;
SELECT * FROM t;

-- A range delete leaves the default in the rows that outlive it, and shows it to views and triggers.
CREATE FOREIGN TABLE u (k int, c int) SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
INSERT INTO u VALUES (1, 1), (1, 2), (1, 3);
ALTER TABLE u ADD z int DEFAULT 7;
SELECT wide.cql('DELETE FROM u USING TIMESTAMP 5 WHERE k = 1 AND c >= 3');
SELECT * FROM u;
SELECT wide.create_view('by_z', 'u', 'z');
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE NOTICE '%', OLD; RETURN NULL; END $$;
CREATE TRIGGER tell AFTER DELETE ON u FOR EACH ROW EXECUTE FUNCTION tell();
SELECT wide.cql('DELETE FROM u WHERE k = 1 AND c <= 1');
SELECT * FROM by_z;
