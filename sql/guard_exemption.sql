-- The option allow_joins lifts the join guard for one table.
CREATE FOREIGN TABLE free (k int, v int) SERVER wide OPTIONS (partition_key 'k', allow_joins 'true');
CREATE FOREIGN TABLE guarded (k int, v int) SERVER wide OPTIONS (partition_key 'k');
INSERT INTO free VALUES (1, 2), (2, 2);
INSERT INTO guarded VALUES (2, 2);

SELECT count(*) FROM free a JOIN free b USING (v);
SELECT count(*) FROM free a JOIN guarded b ON b.k = a.v;
SELECT count(*) FROM free a JOIN guarded b USING (v);
SELECT count(*) FROM free WHERE v = 2;

SET wide.joins = none;
PREPARE pairs AS SELECT count(*) FROM free a JOIN free b USING (v);
EXECUTE pairs;
ALTER FOREIGN TABLE free OPTIONS (DROP allow_joins);
EXECUTE pairs;
