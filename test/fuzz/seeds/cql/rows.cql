INSERT INTO t (a, b) VALUES (-1.5e3, [$$x$$, 'it''s']) IF NOT EXISTS USING TTL 5 AND TIMESTAMP ?;
BEGIN UNLOGGED BATCH INSERT INTO t JSON '{}' DEFAULT UNSET /* c */
  UPDATE t SET m['k'] = 0xCAFE, s += {1}, d = 1h30m WHERE p = f81d4fae-7dec-11d0-a765-00a0c91e6bf6 IF a != null;
  DELETE l[0] FROM t WHERE p IN (:a, true) IF EXISTS APPLY BATCH; -- done
SELECT JSON DISTINCT count(*) AS n, cast(a AS text), (int) 1 + 2, system.now() FROM t WHERE token(p) > 1
  AND (a, b) <= (1, 2) AND m CONTAINS KEY {1: NaN} GROUP BY p ORDER BY c DESC PER PARTITION LIMIT 1 LIMIT 2 ALLOW FILTERING;
SELECT a.x FROM a JOIN b ON ‘x’
