-- EXPLAIN, with what differs between runs and between releases taken out.

CREATE FUNCTION scan_of(query text, options text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE format('EXPLAIN (FORMAT JSON, %s) %s', options, query) INTO plan;
    RETURN jsonb_path_query_first(plan, 'strict $.** ? (@."Node Type" == "Foreign Scan")');
END $$;

-- What the query's first scan of a wide table did.
CREATE FUNCTION work_of(query text, OUT rows int, OUT runs_opened int, OUT runs_skipped int,
                        OUT blocks int, OUT tombstones int) LANGUAGE sql AS $$
    SELECT scan['Actual Rows']::int, scan['Runs Opened']::int, scan['Runs Skipped']::int,
           scan['Blocks Read']::int, scan['Tombstones Passed']::int
    FROM scan_of(query, 'ANALYZE') scan
$$;
