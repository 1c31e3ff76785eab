-- Text sorts by bytes on disk, and by its collation in a query.
SELECT to_regcollation('"en-x-icu"') IS NULL AS lacks_icu \gset
\if :lacks_icu
\quit
\endif
CREATE FOREIGN TABLE t (p text COLLATE "en-x-icu", c text COLLATE "en-x-icu")
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO t VALUES ('p', 'a'), ('p', 'B'), ('p', 'c'), ('Q', 'a');

SELECT c FROM t WHERE p = 'p' ORDER BY c;
SELECT c FROM t WHERE p = 'p' AND c > 'a' ORDER BY c;
SELECT c FROM t WHERE p = 'p' AND (p, c) > ('p', 'a') ORDER BY c DESC;
SELECT p, c FROM t WHERE p IN ('p', 'Q') ORDER BY p, c;
SELECT min(c), max(c) FROM t WHERE p = 'p';
EXPLAIN (COSTS OFF) SELECT c FROM t WHERE p = 'p' AND c > 'a' ORDER BY c;

-- Equality and prefixes are the same under every deterministic collation.
EXPLAIN (COSTS OFF) SELECT c FROM t WHERE p = 'p' AND (c = 'a' OR c LIKE 'B%');

-- A query may ask for byte order.
SELECT c FROM t WHERE p = 'p' ORDER BY c COLLATE "C";
SELECT c FROM t WHERE p = 'p' AND c > 'a' COLLATE "C";
EXPLAIN (COSTS OFF) SELECT c FROM t WHERE p = 'p' AND c > 'a' COLLATE "C" ORDER BY c COLLATE "C";

-- Or for another order of a column that has it.
CREATE FOREIGN TABLE bytes (p text, c text COLLATE "C") SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO bytes SELECT * FROM t;
SELECT c FROM bytes WHERE p = 'p' AND c > 'a' COLLATE "en-x-icu" ORDER BY c COLLATE "en-x-icu";

-- Where different strings are equal, an equality names no one key.
CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
SELECT c FROM bytes WHERE p = 'p' AND c = 'b' COLLATE caseless;
SELECT c FROM bytes WHERE p = 'q' COLLATE caseless;
CREATE FOREIGN TABLE bad (p text COLLATE caseless) SERVER wide OPTIONS (partition_key 'p');
