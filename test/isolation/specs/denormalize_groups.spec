# Writers of a grouped copy's tables, and a concurrent build: who waits for whom, and what it holds after.

setup
{
    CREATE TABLE stores (id int PRIMARY KEY, city text);
    CREATE TABLE sales (id int, store int, month int, amount int) PARTITION BY LIST (month);
    CREATE TABLE january PARTITION OF sales FOR VALUES IN (1);
    CREATE TABLE february (LIKE sales);
    CREATE FOREIGN TABLE visits (id int, store int) SERVER wide OPTIONS (partition_key 'id');
    CREATE VIEW shops AS SELECT id FROM stores;
    INSERT INTO stores VALUES (1, 'Oslo'), (2, 'Lima');
    INSERT INTO sales VALUES (10, 1, 1, 5), (11, 1, 1, 7), (12, 1, 1, 9), (20, 2, 1, 1);
    INSERT INTO february VALUES (30, 1, 2, 100);
    DO $$ BEGIN
        PERFORM wide.denormalize('totals', 'SELECT city, count(*), sum(amount), max(amount)
                                            FROM sales JOIN stores s ON s.id = store GROUP BY 1', 'city');
        PERFORM wide.create_view('top', 'totals', '0 AS chart', 'sum DESC');
        PERFORM wide.denormalize('crowds', 'SELECT store, count(*) FROM visits GROUP BY 1', 'store');
    END $$;
}

teardown
{
    SET client_min_messages = warning;
    DROP TABLE stores, sales, february CASCADE;
    DROP FOREIGN TABLE visits CASCADE;
}

session a
step a_begin        { BEGIN; }
step a_sell         { INSERT INTO sales VALUES (13, 1, 1, 2); }
step a_refund       { DELETE FROM sales WHERE id = 12; }
step a_move         { UPDATE stores SET city = 'Lima' WHERE id = 1; }
step a_visit        { INSERT INTO visits VALUES (1, 1); }
step a_attach       { ALTER TABLE sales ATTACH PARTITION february FOR VALUES IN (2); }
step a_commit       { COMMIT; }
step a_rollback     { ROLLBACK; }

session b
setup               { SET wide.allow_filtering = on; }
step b_repeatable   { BEGIN ISOLATION LEVEL REPEATABLE READ; DO $$ BEGIN PERFORM FROM stores; END $$; }
step b_serializable { BEGIN ISOLATION LEVEL SERIALIZABLE; DO $$ BEGIN PERFORM FROM stores; END $$; }
step b_sell         { INSERT INTO sales VALUES (14, 1, 1, 3); }
step b_refund       { DELETE FROM sales WHERE id = 11; }
step b_move         { UPDATE stores SET city = 'Rome' WHERE id = 1; }
step b_visit        { INSERT INTO visits VALUES (2, 1); }
step b_elsewhere    { INSERT INTO sales VALUES (21, 2, 1, 50); INSERT INTO visits VALUES (3, 2); }
step b_commit       { COMMIT; }
step b_top          { SELECT city, count, sum, max FROM top WHERE chart = 0; }
step b_crowds       { SELECT * FROM crowds ORDER BY 1; }
step b_idle         { SELECT id, (SELECT count(*) FROM wide.verify('idle')) AS faults FROM idle; }
step b_busy         { TABLE busy; }
step b_replace      { CREATE OR REPLACE VIEW shops AS SELECT id FROM sales; }
step b_open         { INSERT INTO stores VALUES (3, 'Pune'); }
teardown            { SELECT count(*) AS faults FROM wide.views, wide.verify(name); }

session c
step c_build        { CALL wide.denormalize_concurrently('idle', 'SELECT id FROM stores s
                          WHERE NOT EXISTS (SELECT FROM sales WHERE store = s.id AND amount > 8)', 'id'); }
step c_summarize    { CALL wide.denormalize_concurrently('busy', 'SELECT store, count(*) FROM visits GROUP BY 1', 'store'); }
step c_copy_view    { CALL wide.denormalize_concurrently('listed', 'SELECT id FROM shops', 'id'); }

# Writers of different groups do not wait, though their groups share a partition of the chart.
permutation a_begin a_sell a_visit b_elsewhere a_commit b_top b_crowds

# Those of one group take turns.
permutation a_begin a_sell b_sell a_commit b_top
permutation a_begin a_sell b_sell a_rollback b_top
permutation a_begin a_visit b_visit a_commit b_crowds

# The two greatest leave, and neither writer sees the other's leave.
permutation a_begin a_refund b_refund a_commit b_top

# A sale follows its store into another group.
permutation a_begin a_move b_sell a_commit b_top

# An old snapshot keeps its totals, and may write only the groups that have not changed.
permutation b_repeatable a_sell a_visit b_elsewhere b_top b_crowds b_commit b_top
permutation b_repeatable a_sell b_sell b_commit b_top
permutation b_serializable a_refund b_refund b_commit b_top
permutation b_serializable a_visit b_visit b_commit b_crowds

# A partition comes beside a writer, and after the snapshot of another.
permutation a_begin a_attach b_sell a_commit b_top
permutation b_repeatable a_attach b_move b_commit b_top

# A build that waits for one writer lets another pass.
permutation a_begin a_refund c_build b_open(*) b_top a_commit b_idle

# It waits for a writer of a wide table too.
permutation a_begin a_visit c_summarize a_commit b_busy

# DDL that gets its lock as soon as the copy exists must heed it.
permutation a_begin a_move c_copy_view b_replace(c_copy_view) a_commit
