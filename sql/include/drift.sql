\set ECHO none
-- How each view differs from its query: by plain SQL and as text, and by wide.verify.
CREATE FUNCTION differences(copy regclass, source regclass) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format(
        'WITH copy AS (SELECT c::text FROM %s c), query AS (SELECT q::text FROM %s q)
         (SELECT ''extra '' || c FROM (TABLE copy EXCEPT ALL TABLE query) d (c))
         UNION ALL (SELECT ''lacks '' || q FROM (TABLE query EXCEPT ALL TABLE copy) d (q))', copy, source);
    RETURN QUERY SELECT wide.verify(copy);
END $$;
CREATE VIEW drift AS SELECT name, differences(name, source) FROM wide.views;

-- Why no immediate copy can be made of a query that has a column "id".
CREATE FUNCTION refusal(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    detail text;
BEGIN
    RETURN wide.denormalize('refused', query, 'id');
EXCEPTION WHEN feature_not_supported THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    RETURN detail;
END $$;
\set ECHO all
