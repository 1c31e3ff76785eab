-- Stores get the readers of their tables, and columns that pg_upgrade cannot carry are named.
CREATE FUNCTION wide._update_table(tbl oid) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_update_table';
SELECT wide._update_table(ftrelid) FROM pg_catalog.pg_foreign_table;
DROP FUNCTION wide._update_table(oid);
