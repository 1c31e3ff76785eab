-- ON CONFLICT with the key as its target does what it does on an ordinary table.
\pset format unaligned
\pset tuples_only on
CREATE TABLE heap (k int, c text, n int CHECK (n < 100), note text DEFAULT 'new',
                   twice int GENERATED ALWAYS AS (2 * n) STORED, PRIMARY KEY (k, c));
CREATE FOREIGN TABLE t (k int, c text, n int CHECK (n < 100), note text DEFAULT 'new',
                        twice int GENERATED ALWAYS AS (2 * n) STORED)
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
SELECT wide.create_view('by_n', 't', 'n');
CREATE TABLE fired (at serial, what text);
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO fired (what) VALUES (concat_ws(' ', TG_WHEN, TG_OP, OLD.n, NEW.n));
    RETURN CASE WHEN NEW.note IS DISTINCT FROM 'veto' THEN NEW END;
END $$;
DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY '{heap,t}'::text[] LOOP
        EXECUTE format('CREATE TRIGGER a BEFORE INSERT OR UPDATE ON %1$I FOR EACH ROW EXECUTE FUNCTION tell();
                        CREATE TRIGGER b AFTER INSERT OR UPDATE ON %1$I FOR EACH ROW EXECUTE FUNCTION tell();
                        CREATE TRIGGER c AFTER INSERT OR UPDATE ON %1$I EXECUTE FUNCTION tell()', name);
    END LOOP;
END $$;

-- What a statement returns or fails with, the triggers that it fires, and the rows that it leaves.
CREATE FUNCTION outcome(name text, statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
    stored text;
BEGIN
    DELETE FROM fired;
    BEGIN
        EXECUTE format('WITH r AS (INSERT INTO %I AS x (k, c, n) %s RETURNING *) SELECT string_agg(r::text, '' '') FROM r',
                       name, statement) INTO result;
    EXCEPTION WHEN OTHERS THEN
        result := SQLSTATE;
    END;
    EXECUTE format('SELECT string_agg(x::text, '' '' ORDER BY k, c) FROM %I x', name) INTO stored;
    RETURN concat_ws(E'\n  ', coalesce(result, 'nothing'), (SELECT string_agg(what, ', ' ORDER BY at) FROM fired), stored);
END $$;
SELECT CASE WHEN wide = ordinary THEN wide ELSE format(E'DIFFERS: %s\nfrom: %s', wide, ordinary) END
FROM unnest(ARRAY[
    $$VALUES (1, 'a', 1), (1, 'b', 2) ON CONFLICT (k, c) DO NOTHING$$,
    $$VALUES (1, 'a', 5), (2, 'a', 3), (2, 'a', 4) ON CONFLICT (c, k) DO NOTHING$$,
    $$VALUES (1, 'a', 10), (3, 'a', 7), (1, 'b', 20) ON CONFLICT (k, c) DO UPDATE SET n = x.n + excluded.n$$,
    $$VALUES (1, 'a', 15), (1, 'b', 15) ON CONFLICT (k, c) DO UPDATE SET n = excluded.n, note = 'max' WHERE x.n < excluded.n$$,
    $$VALUES (1, 'a', 0) ON CONFLICT (k, c) DO UPDATE SET note = (SELECT excluded.twice || x::text)$$,
    $$VALUES (1, 'a', 0) ON CONFLICT (k, c) DO UPDATE SET note = 'veto'$$,
    $$VALUES (3, 'a', 0) ON CONFLICT (k, c) DO UPDATE SET c = 'moved'$$,
    $$VALUES (1, 'a', 0) ON CONFLICT (k, c) DO UPDATE SET c = 'b'$$,
    $$VALUES (1, 'a', 0), (1, 'a', 1) ON CONFLICT (k, c) DO UPDATE SET n = 0$$,
    $$VALUES (9, 'a', 0), (9, 'a', 1) ON CONFLICT (k, c) DO UPDATE SET n = 0 WHERE false$$,
    $$VALUES (1, 'a', 0) ON CONFLICT (k, c) DO UPDATE SET n = 100$$,
    $$VALUES (1, 'a', 100) ON CONFLICT (k, c) DO UPDATE SET n = 0$$,
    $$VALUES (1, 'a', 0) ON CONFLICT (k) DO NOTHING$$]) statement,
    outcome('t', statement) wide, outcome('heap', statement) ordinary;
SELECT count(*) FROM wide.verify('by_n');
INSERT INTO t VALUES (1, 'a') ON CONFLICT (k, c, n) DO NOTHING;

-- It needs UPDATE on what it sets, and SELECT on what it reads.
CREATE ROLE regress_upserter;
GRANT ALL ON fired, fired_at_seq TO PUBLIC;
GRANT INSERT, SELECT (k, c), UPDATE (note) ON t TO regress_upserter;
SET ROLE regress_upserter;
INSERT INTO t VALUES (1, 'a') ON CONFLICT (k, c) DO UPDATE SET n = 0;
INSERT INTO t VALUES (1, 'a') ON CONFLICT (k, c) DO UPDATE SET note = t.n;
INSERT INTO t VALUES (1, 'a') ON CONFLICT (k, c) DO UPDATE SET note = 'mine';
RESET ROLE;
DROP OWNED BY regress_upserter;
DROP ROLE regress_upserter;

-- Statics, an expired row, a view, and a parent whose partitions are all wide.
CREATE TABLE parent (k int, c int, n int, s int) PARTITION BY HASH (k);
CREATE FOREIGN TABLE part (s int OPTIONS (static 'true'), n int, c int, k int)
    SERVER wide OPTIONS (partition_key 'k', clustering_key 'c');
ALTER TABLE parent ATTACH PARTITION part FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE VIEW positive AS SELECT * FROM parent WHERE n > 0 WITH CHECK OPTION;
INSERT INTO parent VALUES (1, 1, 1, 10);
SELECT wide.put('part', '{"k": 1, "c": 2, "n": 2}', ttl => '1 microsecond');
INSERT INTO parent (k, c, n) VALUES (1, 1, 5), (1, 2, 5)
    ON CONFLICT (k, c) DO UPDATE SET s = parent.s + excluded.n RETURNING *;
INSERT INTO positive (k, c, n) VALUES (1, 1, 5) ON CONFLICT (k, c) DO UPDATE SET n = 7 RETURNING *;
INSERT INTO positive (k, c, n) VALUES (1, 1, 5) ON CONFLICT (k, c) DO UPDATE SET n = 0;

-- A cached plan notices a partition without that key, however deep it lies.
CREATE TABLE top (k int, n int) PARTITION BY LIST (k);
CREATE TABLE middle PARTITION OF top DEFAULT PARTITION BY LIST (k);
CREATE FOREIGN TABLE leaf PARTITION OF middle FOR VALUES IN (1) SERVER wide OPTIONS (partition_key 'k');
PREPARE bump AS INSERT INTO top VALUES (1, 1) ON CONFLICT (k) DO UPDATE SET n = top.n + 1;
EXECUTE bump;
CREATE TABLE keyless PARTITION OF middle FOR VALUES IN (2);
EXECUTE bump;

-- A new session has the library, and its settings, from the start if the database says so.
ALTER DATABASE :"DBNAME" SET session_preload_libraries = wide_fdw;
\c
INSERT INTO part (k, c, n) VALUES (1, 1, 8) ON CONFLICT (k, c) DO UPDATE SET n = excluded.n RETURNING n;
\c
SHOW wide.batch_memory;
ALTER DATABASE :"DBNAME" RESET session_preload_libraries;
