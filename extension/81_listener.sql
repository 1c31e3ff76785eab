CREATE FUNCTION wide.start_cql(port int = 9042, address text = '127.0.0.1',
                               anonymous regrole = NULL, workers int = NULL) RETURNS int
    AS 'MODULE_PATHNAME', 'wide_start_cql' LANGUAGE c;
COMMENT ON FUNCTION wide.start_cql(int, text, regrole, int) IS
    'lets Cassandra''s drivers connect to this database, and returns the port';

CREATE FUNCTION wide.stop_cql() RETURNS void
    AS 'MODULE_PATHNAME', 'wide_stop_cql' LANGUAGE c;
COMMENT ON FUNCTION wide.stop_cql() IS 'stops this database''s CQL listener, if it has one';

CREATE FUNCTION wide.get_cql_clients()
    RETURNS TABLE (address inet, role regrole, keyspace text, driver text, requests bigint,
                   port int, tls boolean, connected timestamptz)
    LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME', 'wide_get_cql_clients';
COMMENT ON FUNCTION wide.get_cql_clients() IS 'the rows of wide.cql_clients';

CREATE VIEW wide.cql_clients AS SELECT * FROM wide.get_cql_clients();
COMMENT ON VIEW wide.cql_clients IS 'the connections to this database''s CQL listener';

GRANT SELECT ON wide.cql_clients TO PUBLIC;
