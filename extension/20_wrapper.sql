CREATE FUNCTION wide.fdw_handler() RETURNS fdw_handler
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_fdw_handler';
COMMENT ON FUNCTION wide.fdw_handler() IS 'handler of the wrapper wide_fdw';

CREATE FUNCTION wide.fdw_validator(text[], oid) RETURNS void
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'wide_fdw_validator';
COMMENT ON FUNCTION wide.fdw_validator(text[], oid) IS 'checks the options of wide tables';

CREATE FOREIGN DATA WRAPPER wide_fdw HANDLER wide.fdw_handler VALIDATOR wide.fdw_validator;
COMMENT ON FOREIGN DATA WRAPPER wide_fdw IS 'wide-column tables stored in this database';

CREATE SERVER wide FOREIGN DATA WRAPPER wide_fdw;
COMMENT ON SERVER wide IS 'the server of all wide tables';
GRANT USAGE ON FOREIGN SERVER wide TO PUBLIC;

CREATE FUNCTION wide.store_handler(internal) RETURNS table_am_handler
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_store_handler';
COMMENT ON FUNCTION wide.store_handler(internal) IS 'handler of the access method wide_store';

CREATE ACCESS METHOD wide_store TYPE TABLE HANDLER wide.store_handler;
COMMENT ON ACCESS METHOD wide_store IS 'holds the rows of a wide table';
