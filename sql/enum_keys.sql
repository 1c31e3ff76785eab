-- Enums as keys. Their labels are stored by OID, which is not their order.
CREATE TYPE mood AS ENUM ('sad', 'happy');
ALTER TYPE mood ADD VALUE 'calm' BEFORE 'happy';
ALTER TYPE mood ADD VALUE 'grim' BEFORE 'sad';
CREATE FOREIGN TABLE days (morning mood, evening mood, n int, noon mood)
    SERVER wide OPTIONS (partition_key 'morning', clustering_key 'evening DESC, n');
INSERT INTO days
SELECT a, b, n, b FROM unnest(enum_range(NULL::mood)) a, unnest(enum_range(NULL::mood)) b, generate_series(1, 2) n;

EXPLAIN (COSTS OFF) SELECT n FROM days WHERE morning = 'calm' AND evening IN ('sad', 'grim') AND n > 1;
SELECT * FROM days WHERE morning = 'calm' AND evening IN ('sad', 'grim') AND n > 1 ORDER BY evening;

-- Ranges and order are the enum's own.
SELECT wide.compact('days');
EXPLAIN (COSTS OFF) SELECT evening FROM days WHERE morning = 'sad' AND evening < 'happy' ORDER BY evening;
SELECT evening, n FROM days WHERE morning = 'sad' AND evening < 'happy' ORDER BY evening DESC, n;
SELECT morning, min(evening), max(evening), count(*) FROM days GROUP BY 1 ORDER BY 1;
SELECT DISTINCT ON (morning) morning, evening FROM days ORDER BY morning, evening DESC;

PREPARE some_days(mood[]) AS SELECT count(*) FROM days WHERE morning = ANY ($1);
SET plan_cache_mode = force_generic_plan;
EXECUTE some_days('{grim,happy,NULL}');
RESET plan_cache_mode;

ALTER TYPE mood RENAME VALUE 'calm' TO 'serene';
UPDATE days SET morning = 'serene', n = 3 WHERE morning = 'grim' AND evening = 'grim' AND n = 1;
SELECT * FROM days WHERE morning = 'serene' AND evening = 'grim' ORDER BY n;

-- In a view, and through a dump's records into a type with other OIDs.
SELECT count(*) FROM days WHERE noon = 'happy';
SELECT wide.create_view('days_by_noon', 'days', 'noon');
SELECT count(*) FROM days WHERE noon = 'happy';
CREATE TYPE mood2 AS ENUM ('grim', 'sad', 'serene', 'happy');
CREATE FOREIGN TABLE restored (morning mood2, evening mood2, n int, noon mood2)
    SERVER wide OPTIONS (partition_key 'morning', clustering_key 'evening DESC, n');
INSERT INTO restored_store SELECT * FROM days_store;
SELECT count(*) FROM restored WHERE morning = 'serene';
SELECT wide.verify('days'), wide.verify('days_by_noon'), wide.verify('restored');
