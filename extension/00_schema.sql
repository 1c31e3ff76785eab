\echo Use "CREATE EXTENSION wide_fdw" to load this file. \quit

-- The script makes the schema, so that it belongs to the extension and goes
-- with it. A schema of this name that someone else made first is an error.
-- Names are created in pg_catalog unless they are qualified: qualify them all.
CREATE SCHEMA wide;
COMMENT ON SCHEMA wide IS 'functions, types and views of wide_fdw';
GRANT USAGE ON SCHEMA wide TO PUBLIC;
