-- Triggers of one event fire in the order of their names. These come after those
-- that make and fill a table's store.

CREATE FUNCTION wide._view_event() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_sql_view_event';
COMMENT ON FUNCTION wide._view_event IS 'internal: keeps views whole through DDL';

CREATE EVENT TRIGGER wide_views_start ON ddl_command_start EXECUTE FUNCTION wide._view_event();
COMMENT ON EVENT TRIGGER wide_views_start IS 'keeps a wide view with its source, and with the owner of its base';
ALTER EVENT TRIGGER wide_views_start ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_views_end ON ddl_command_end EXECUTE FUNCTION wide._view_event();
COMMENT ON EVENT TRIGGER wide_views_end IS 'checks new wide views, and gives them the new columns of their base';
ALTER EVENT TRIGGER wide_views_end ENABLE ALWAYS;

CREATE EVENT TRIGGER wide_views_drop ON sql_drop EXECUTE FUNCTION wide._view_event();
COMMENT ON EVENT TRIGGER wide_views_drop IS 'drops a wide view with its source';
ALTER EVENT TRIGGER wide_views_drop ENABLE ALWAYS;
