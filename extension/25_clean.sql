CREATE FUNCTION wide._before_clean() RETURNS event_trigger
    LANGUAGE c AS 'MODULE_PATHNAME', 'wide_before_clean';
COMMENT ON FUNCTION wide._before_clean IS 'internal: lets a restore drop a store that went with its table';

CREATE EVENT TRIGGER wide_before_clean ON ddl_command_start
    WHEN TAG IN ('DROP TABLE', 'DROP FOREIGN TABLE', 'DROP VIEW')
    EXECUTE FUNCTION wide._before_clean();
ALTER EVENT TRIGGER wide_before_clean ENABLE ALWAYS;
COMMENT ON EVENT TRIGGER wide_before_clean IS 'lets a restore drop a store that went with its table';
