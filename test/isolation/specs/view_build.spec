# Building a view beside writers and readers of its base.

setup
{
    CREATE FOREIGN TABLE t (p int, v int) SERVER wide OPTIONS (partition_key 'p');
    INSERT INTO t VALUES (1, 1), (2, 1), (3, 1);

    -- Holds a build up, in whichever step it is, while lock 1 is taken.
    CREATE FUNCTION gate(v int) RETURNS int LANGUAGE plpgsql IMMUTABLE STRICT AS $$
    BEGIN
        IF current_setting('application_name') LIKE '%/builder' THEN
            PERFORM pg_advisory_lock_shared(1), pg_advisory_unlock_shared(1);
        END IF;
        RETURN v;
    END $$;
}

teardown
{
    SET client_min_messages = warning;
    DROP FOREIGN TABLE t CASCADE;
    DROP FUNCTION gate;
}

session builder
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t; }
step b_begin { BEGIN; }
step b_build { SELECT wide.create_view('by_v', 't', 'v'); }
step b_concurrently { CALL wide.create_view_concurrently('by_v', 't', 'v'); }
step b_gated { CALL wide.create_view_concurrently('by_v', 't', 'v', filter => 'gate(v) > 0'); }
step b_finish { CALL wide.finish_view('by_v'); }
step b_routed { SET LOCAL wide.allow_filtering = on; SELECT p FROM t WHERE v = 1 ORDER BY p; }
step b_commit { COMMIT; }

session writer
step w_begin { BEGIN; }
step w_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t; }
step w_insert { INSERT INTO t VALUES (4, 1); }
step w_change { UPDATE t SET v = 2 WHERE p = 1; DELETE FROM t WHERE p = 2; }
step w_again { UPDATE t SET v = 3 WHERE p = 1; }
step w_commit { COMMIT; }
step w_rollback { ROLLBACK; }

session reader
step r_close { SELECT FROM pg_advisory_lock(1); }
step r_open { SELECT FROM pg_advisory_unlock(1); }
step r_cancel { SELECT pg_cancel_backend(pid) FROM wide.progress WHERE job IN ('build', 'catch up'); }
step r_progress { SELECT name, job, unit FROM wide.progress WHERE job IN ('build', 'catch up'); }
step r_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t; }
step r_filtering { SET LOCAL wide.allow_filtering = on; }
step r_routed { SELECT p FROM t WHERE v = 1 ORDER BY p; }
step r_view { SELECT * FROM by_v ORDER BY p; SELECT wide.verify('by_v'); }
step r_commit { COMMIT; }

# Either form waits for a write that is under way, and then has it.
permutation w_begin w_insert b_build w_commit r_view
permutation w_begin w_insert b_concurrently r_progress w_change w_commit r_view

# A plain build keeps writers out, who then keep it in step, however old their snapshot.
permutation w_repeatable b_begin b_build w_change b_commit w_commit r_view

# At REPEATABLE READ the view has what the builder does not see, so the builder keeps to the base.
permutation b_repeatable w_insert b_build b_routed b_commit r_view

# Writers go on during a concurrent build, and nobody reads it meanwhile.
permutation r_close b_gated r_progress w_insert w_change r_view r_routed r_open r_view

# A cancelled build is not read either, and can be finished: from the start, or from its catching up.
permutation r_close b_gated r_cancel(b_gated) r_open r_view w_change b_finish r_view
permutation w_begin w_insert b_concurrently r_cancel(b_concurrently) r_view w_commit w_change b_finish r_view

# A writer that rolls back does not undo the mending of what the build missed.
permutation w_begin w_change b_concurrently r_cancel(b_concurrently) r_progress w_commit
            w_begin w_again b_finish w_rollback r_view

# A snapshot that is older than the view does not find it empty.
permutation r_repeatable b_build r_filtering r_routed r_view r_commit
