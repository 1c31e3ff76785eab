# Transactions that race for a key of a unique view.

setup
{
	CREATE FOREIGN TABLE users (id int, email text) SERVER wide OPTIONS (partition_key 'id');
	INSERT INTO users VALUES (1, 'old');
	DO $$ BEGIN PERFORM wide.create_view('emails', 'users', 'email', is_unique => true); END $$;
}

teardown
{
	SET client_min_messages = warning;
	DROP FOREIGN TABLE users CASCADE;
}

session a
setup			{ BEGIN; }
step a_take		{ INSERT INTO users VALUES (2, 'new'); }
step a_free		{ DELETE FROM users WHERE id = 1; }
step a_retake	{ INSERT INTO users VALUES (4, 'old'); }
step a_commit	{ COMMIT; }
step a_abort	{ ROLLBACK; }

session b
step b_begin	{ BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM users; }
step b_new		{ INSERT INTO users VALUES (3, 'new'); }
step b_old		{ INSERT INTO users VALUES (3, 'old'); }
step b_other	{ INSERT INTO users VALUES (3, 'other'); }
step b_end		{ COMMIT; }
step b_show		{ SELECT * FROM emails ORDER BY id; }

permutation a_take b_new a_commit b_show
permutation a_take b_new a_abort b_show
permutation a_take b_other a_commit b_show
permutation a_free b_old a_commit b_show
permutation a_free b_old a_abort b_show
permutation a_free b_old a_retake a_commit b_show
permutation b_begin a_take a_commit b_new b_end b_show
