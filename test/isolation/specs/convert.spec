# wide.convert() and ALTER COLUMN ... TYPE beside writers and old snapshots.

setup
{
    CREATE TABLE t (id int PRIMARY KEY, p int NOT NULL, v int);
    INSERT INTO t VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3);

    -- Holds a conversion up after its copy, as it builds the index's view, while lock 1 is taken.
    CREATE FUNCTION gate(v int) RETURNS int LANGUAGE plpgsql IMMUTABLE STRICT AS $$
    BEGIN
        IF current_setting('application_name') LIKE '%/converter' THEN
            PERFORM pg_advisory_lock_shared(1), pg_advisory_unlock_shared(1);
        END IF;
        RETURN v;
    END $$;
    CREATE INDEX gated ON t (v) WHERE gate(v) > 0;
}

teardown
{
    SET client_min_messages = warning;
    DO $$ BEGIN
        EXECUTE format('DROP %s TABLE t CASCADE', (SELECT 'FOREIGN' FROM pg_foreign_table WHERE ftrelid = 't'::regclass));
    END $$;
    DROP FUNCTION gate;
}

session converter
setup { SET client_min_messages = warning; }
step c_convert { CALL wide.convert('t', 'p'); }
step c_rekey { CALL wide.convert('t', 'v', 'id'); }
step c_retype { ALTER TABLE t ALTER v TYPE int USING v * 10; }
step c_show { SELECT *, (SELECT count(*) FROM wide.views, wide.verify(name)) AS faults FROM t ORDER BY id; }
step c_left { SELECT count(*) FROM pg_class WHERE relname LIKE 'wide\_convert%'; }

session writer
step w_close { SELECT FROM pg_advisory_lock(1); }
step w_open { SELECT FROM pg_advisory_unlock(1); }
step w_progress { SELECT name, job, unit FROM wide.progress WHERE job = 'convert'; }
step w_change { UPDATE t SET p = 3 - p WHERE id < 3; DELETE FROM t WHERE id = 3; INSERT INTO t VALUES (4, 3, 4); }
step w_undone { BEGIN; DELETE FROM t; ROLLBACK; }
step w_duplicate { INSERT INTO t VALUES (4, 1, 4); }
step w_begin { BEGIN; INSERT INTO t VALUES (5, 5, 5); }
step w_commit { COMMIT; }
step w_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS one; }
step w_read { SELECT count(*) FROM t; }

# Writes between the copy and the switch arrive, in an ordinary table and in a wide one.
permutation w_close c_convert w_progress w_change w_undone w_open c_show c_left
permutation c_convert w_close c_rekey w_change w_undone w_open c_show c_left

# One that spoils the key fails the conversion, and is kept.
permutation w_close c_convert w_duplicate w_open c_show c_left

# A writer from before the log is waited for.
permutation w_begin c_convert w_commit c_show

# A snapshot from before the rows were rewritten is refused.
permutation w_snapshot c_convert w_read w_commit w_read
permutation c_convert w_snapshot c_rekey w_read w_commit
permutation c_convert w_snapshot c_retype w_read w_commit c_show
