# Writers of a denormalized view's tables: who waits for whom, and what the copy holds after.

setup
{
    CREATE TABLE customers (id int PRIMARY KEY, name text, balance int);
    CREATE TABLE orders (id int PRIMARY KEY, customer int);
    CREATE TABLE notes (id int PRIMARY KEY, about int);
    INSERT INTO customers VALUES (1, 'ann'), (2, 'bob');
    INSERT INTO orders VALUES (10, 1), (20, 2);
    INSERT INTO notes VALUES (100, 10), (101, 10);
    DO $$ BEGIN PERFORM wide.denormalize('copy',
        'SELECT o.id, coalesce(n.id, 0) AS note, c.name
         FROM customers c JOIN orders o ON o.customer = c.id LEFT JOIN notes n ON n.about = o.id',
        'id', 'note'); END $$;
}

teardown
{
    SET client_min_messages = warning;
    DROP TABLE customers, orders, notes CASCADE;
}

session a
step a_begin      { BEGIN; }
step a_rename     { UPDATE customers SET name = 'anna' WHERE id = 1; }
step a_pay        { UPDATE customers SET balance = 1 WHERE id = 1; }
step a_order      { INSERT INTO orders VALUES (11, 1); }
step a_customer   { INSERT INTO customers VALUES (3, 'cy'); }
step a_unnote     { DELETE FROM notes WHERE id = 100; }
step a_note       { INSERT INTO notes VALUES (200, 20); }
step a_cancel     { DELETE FROM orders WHERE id = 20; }
step a_truncate   { TRUNCATE notes; }
step a_commit     { COMMIT; }
step a_rollback   { ROLLBACK; }

session b
step b_repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; DO $$ BEGIN PERFORM FROM orders; END $$; }
step b_rename     { UPDATE customers SET name = 'annie' WHERE id = 1; }
step b_order      { INSERT INTO orders VALUES (12, 1); }
step b_unrelated  { UPDATE customers SET name = 'bobby' WHERE id = 2; INSERT INTO orders VALUES (21, 2); }
step b_orphan     { INSERT INTO orders VALUES (30, 3); }
step b_reorder    { INSERT INTO orders VALUES (20, 1); }
step b_unnote     { DELETE FROM notes WHERE id = 101; }
step b_note       { INSERT INTO notes VALUES (201, 20); }
step b_second     { DO $$ BEGIN PERFORM wide.denormalize('second', 'TABLE orders', 'id'); END $$; }
step b_count      { SELECT count(*) FROM second; }
step b_commit     { COMMIT; }
step b_show       { SELECT *, (SELECT count(*) FROM wide.verify('copy')) AS faults FROM copy ORDER BY 1, 2; }

# A rename and a new order meet, whichever comes first.
permutation a_begin a_rename b_order a_commit b_show
permutation a_begin a_order b_rename a_commit b_show
permutation a_begin a_rename b_order a_rollback b_show

# Neither row exists for the other, and no foreign key makes them wait.
permutation a_begin a_customer b_orphan a_commit b_show

# Two tables apart.
permutation a_begin a_unnote b_rename a_commit b_show

# A left join loses its last two matches, and gains its first two.
permutation a_begin a_unnote b_unnote a_commit b_show
permutation a_begin a_note b_note a_commit b_show

# Nobody waits: other customers, orders of one customer, a column that is not copied.
permutation a_begin a_rename a_order a_unnote b_unrelated a_commit b_show
permutation a_begin a_order b_order a_commit b_show
permutation a_begin a_pay b_order a_commit b_show

# A snapshot that misses a related change fails, and one that misses another change does not.
permutation b_repeatable a_order b_rename b_commit b_show
permutation b_repeatable a_rename b_order b_commit b_show
permutation b_repeatable a_rename a_order b_unrelated b_commit b_show
permutation b_repeatable a_pay a_order b_order b_commit b_show

# The snapshot would have two orders 20, which the copy cannot.
permutation b_repeatable a_cancel b_reorder b_commit b_show

# TRUNCATE, and a view that is made beside a writer.
permutation a_begin a_truncate b_rename a_commit b_show
permutation a_begin a_order b_second a_commit b_count
permutation a_begin a_order b_repeatable b_second a_commit b_commit b_count
