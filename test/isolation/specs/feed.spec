# A reader of a feed beside transactions that commit in another order than they began or wrote.
# A prepared transaction has written its changes to the feed, and is still open.

setup
{
	CREATE FOREIGN TABLE t (k int, v text) SERVER wide OPTIONS (partition_key 'k');
	SELECT FROM wide.create_feed('f', 't');
	CREATE TABLE place (cursor text);
	INSERT INTO place VALUES (NULL);
	CREATE FUNCTION page(size int) RETURNS SETOF text LANGUAGE plpgsql AS $$
	DECLARE
		change record;
	BEGIN
		FOR change IN SELECT * FROM wide.changes('f', (TABLE place), size) LOOP
			UPDATE place SET cursor = change.cursor;
			RETURN NEXT concat_ws(' ', change.op, change.key->>'k', change.old->>'v', change.new->>'v');
		END LOOP;
	END
	$$;
}

teardown { DROP FOREIGN TABLE t; DROP TABLE place; DROP FUNCTION page; }

session a
setup			{ LOAD 'wide_fdw'; BEGIN; }
step a_write	{ INSERT INTO t VALUES (1, 'a'); INSERT INTO t VALUES (2, 'a'); }
step a_other	{ INSERT INTO t VALUES (9, 'a'); }
step a_prepare	{ PREPARE TRANSACTION 'a'; }
step a_finish	{ COMMIT PREPARED 'a'; }
step a_undo		{ ROLLBACK PREPARED 'a'; }
step a_commit	{ COMMIT; }

session b
setup			{ LOAD 'wide_fdw'; }
step b_write	{ INSERT INTO t VALUES (3, 'b'); INSERT INTO t VALUES (4, 'b'); }
step b_same		{ INSERT INTO t VALUES (1, 'b'); }
step b_create	{ SELECT FROM wide.create_feed('g', 't'); }
step b_count	{ SELECT count(*) FROM wide.changes('g'); }

session r
setup			{ LOAD 'wide_fdw'; }
step r_one		{ SELECT page(1); }
step r_all		{ SELECT page(100); }

session old
setup			{ LOAD 'wide_fdw'; }
step old_begin	{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM t; }
step old_read	{ SELECT count(*) FROM wide.changes('f'); }
step old_write	{ INSERT INTO t VALUES (7, 'old'); COMMIT; }

# An open transaction holds nobody back.
permutation a_write b_write r_all a_commit r_all r_all

# A hole closes between pages, in the middle of another transaction, and is itself read in pages.
permutation a_write a_prepare b_write r_one a_finish r_one r_one b_same r_one r_all r_all
permutation a_write a_prepare r_all b_write r_all r_all a_undo b_same r_all

# One key's changes come in order, though the later one has the earlier xid or waited for a hole.
permutation a_other b_same a_write a_commit r_all
# The tester cannot see a wait for a prepared transaction, so it is told of that one.
permutation a_write a_prepare b_write r_all b_same(*) a_finish r_all

# A new feed waits for those who are writing, and hears from older snapshots.
permutation old_begin a_write b_create a_commit b_count old_read old_write b_count
