-- Plans that are made before their values are known.
CREATE FOREIGN TABLE t (p varchar(10), c int) SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t SELECT 'k' || p, c FROM generate_series(1, 12) p, generate_series(1, p) c;

-- Key kN has N rows.
CREATE FUNCTION wrong_counts(statement text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
    found_rows int;
    wrong int := 0;
BEGIN
    FOR i IN 1..12 LOOP
        EXECUTE format(statement, 'k' || i);
        GET DIAGNOSTICS found_rows = ROW_COUNT;
        wrong := wrong + (found_rows <> i)::int;
    END LOOP;
    RETURN wrong;
END $$;
CREATE FUNCTION rows_of(key varchar) RETURNS SETOF int LANGUAGE plpgsql
AS 'BEGIN RETURN QUERY SELECT c FROM t WHERE p = key; END';
CREATE FUNCTION sql_rows_of(key varchar) RETURNS SETOF int LANGUAGE sql AS 'SELECT c FROM t WHERE p = key';
PREPARE by_key AS SELECT c FROM t WHERE p = $1;
PREPARE by_keys (varchar[]) AS SELECT c FROM t WHERE p = ANY ($1) ORDER BY c;
PREPARE latest (varchar, int, int) AS SELECT c FROM t WHERE p = $1 AND c < $2 ORDER BY c DESC LIMIT $3;
CREATE VIEW outcomes AS SELECT statement, wrong_counts(statement) FROM unnest(ARRAY[
    'EXECUTE by_key (%L)', 'EXECUTE by_keys (ARRAY[%L, NULL])', 'EXECUTE latest (%L, 100, 50)',
    'SELECT rows_of(%L)', 'SELECT sql_rows_of(%L)']) statement;

TABLE outcomes;

-- After the first five runs, nothing is planned again.
SELECT name, custom_plans, generic_plans FROM pg_prepared_statements ORDER BY name;

SET plan_cache_mode = force_generic_plan;
TABLE outcomes;
EXPLAIN (COSTS OFF) EXECUTE latest ('k1', 100, 50);
EXECUTE by_key (NULL);
EXECUTE by_keys (NULL);
EXECUTE latest ('k3', NULL, 1);
RESET plan_cache_mode;

-- Only some values bind the key, so the statement never settles on a plan that is refused.
PREPARE optional (varchar) AS SELECT c FROM t WHERE p = $1 OR ($1 IS NULL AND c = 1);
SELECT wrong_counts('EXECUTE optional (%L)');
\set VERBOSITY terse
EXECUTE optional (NULL);
SELECT wrong_counts('EXECUTE optional (%L)');
