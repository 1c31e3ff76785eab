-- A function that gains an argument is dropped and made again. after/00_privileges.sql
-- gives the new one what was granted on the old.
CREATE TABLE wide._old_routines AS
SELECT oid AS routine, proname, proacl FROM pg_catalog.pg_proc WHERE pronamespace = 'wide'::regnamespace;
