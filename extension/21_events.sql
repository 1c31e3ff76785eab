-- PostgreSQL checks nothing of a foreign table, and knows nothing of its store.
-- Triggers fire in the order of their names, so these come before those of views.
CREATE FUNCTION wide._ddl_event() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_ddl_event';
COMMENT ON FUNCTION wide._ddl_event IS 'internal: keeps wide tables and their stores in step with DDL';

CREATE EVENT TRIGGER wide_ddl_start ON ddl_command_start EXECUTE FUNCTION wide._ddl_event();
COMMENT ON EVENT TRIGGER wide_ddl_start IS 'notes how wide tables are before an ALTER, protects stores, and frees their names';
ALTER EVENT TRIGGER wide_ddl_start ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_ddl_end ON ddl_command_end EXECUTE FUNCTION wide._ddl_event();
COMMENT ON EVENT TRIGGER wide_ddl_end IS 'keeps stores and stored rows in step with their wide tables';
ALTER EVENT TRIGGER wide_ddl_end ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_ddl_drop ON sql_drop EXECUTE FUNCTION wide._ddl_event();
COMMENT ON EVENT TRIGGER wide_ddl_drop IS 'drops the option ttl_column when a cascade takes its column';
ALTER EVENT TRIGGER wide_ddl_drop ENABLE ALWAYS;
