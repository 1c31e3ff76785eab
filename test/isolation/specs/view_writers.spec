# Writers of one base, and what they find through its views.

setup
{
    CREATE FOREIGN TABLE t (p int, c int, v int, w int, s int OPTIONS (static 'true'))
        SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
    INSERT INTO t VALUES (1, 1, 1, 0, 0), (1, 2, 1, 0, 0);
    SELECT FROM wide.create_view('by_v', 't', 'v', columns => ARRAY['w']);
}

teardown
{
    SET client_min_messages = warning;
    DROP FOREIGN TABLE t CASCADE;
}

session a
step a_begin { BEGIN; }
step a_serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT count(*) FROM t WHERE v = 5; }
step a_claim { INSERT INTO t (p, c, v) VALUES (2, 1, 5); }
step a_move { UPDATE t SET v = 2 WHERE p = 1 AND c = 1; }
step a_static { UPDATE t SET s = 9 WHERE p = 1 AND c = 1; }
step a_static_view { SELECT FROM wide.create_view('by_s', 't', 's', columns => ARRAY['s']); }
step a_manual_view { SELECT FROM wide.create_view('manual', 't', 'v', refresh => 'manual'); }
step a_refresh { SELECT FROM wide.refresh_view('manual'); }
step a_lock { SELECT FROM pg_advisory_lock(1); }
step a_brief { SELECT FROM wide.put('t', jsonb_build_object('p', 1, 'c', 1, 'v', 7), '1 microsecond'); }
step a_unlock { SELECT FROM pg_advisory_unlock(1); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t; }
step b_serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT count(*) FROM t WHERE v = 5; }
step b_claim { INSERT INTO t (p, c, v) VALUES (3, 1, 5); }
step b_upsert { INSERT INTO t (p, c, w) VALUES (1, 1, 8); }
step b_insert { INSERT INTO t (p, c) VALUES (1, 3); }
step b_routed { UPDATE t SET w = w + 1 WHERE v = 1 RETURNING c; }
step b_view { SELECT * FROM by_v ORDER BY p, c; }
step b_static_view { SELECT * FROM by_s ORDER BY c; }
step b_manual_view { SELECT c, v, w FROM manual ORDER BY c; }
step b_refresh { SELECT FROM wide.refresh_view('manual'); }
step b_long
{
    DO $$ BEGIN
        PERFORM pg_advisory_xact_lock(1);
        RAISE NOTICE '%', ARRAY(SELECT v FROM by_v ORDER BY c, v);
    END $$;
}
step b_commit { COMMIT; }

# Two writers of one row leave it in the view once, with both changes.
permutation a_begin a_move b_view b_upsert a_commit b_view
permutation a_begin a_move b_upsert a_rollback b_view

# An UPDATE that found a row by the view skips it if it has left.
permutation a_begin a_move b_routed a_commit b_view

# The view keeps to the snapshot.
permutation b_repeatable a_move b_view b_commit b_view

# Reading through a view takes predicate locks: only one can claim a value.
permutation a_serializable b_serializable a_claim b_claim a_commit b_commit b_view

# A new row and a change to its partition's statics.
permutation a_static_view a_begin a_static b_insert a_commit b_static_view

# A refresh holds up neither readers nor writers, but only another refresh.
permutation a_manual_view a_move a_begin a_refresh b_manual_view b_upsert b_refresh a_commit b_manual_view
permutation a_manual_view b_repeatable a_move a_refresh b_manual_view b_refresh b_commit

# A statement whose "now" precedes the expiry of an old key does not find the row under it.
permutation a_lock b_long a_brief a_move a_unlock
