-- Every cell has a write time. The greater wins, and on a tie the later write.
SET timezone = 'UTC';
SET datestyle = 'ISO';
CREATE FOREIGN TABLE t (p int, v text, w text) SERVER wide OPTIONS (partition_key 'p');
CREATE VIEW times AS
SELECT t.*, wide.writetime(t)::date AS of_row, wide.writetime(t, 'v')::date AS of_v,
       wide.writetime(t, 'w')::date AS of_w
FROM t ORDER BY p;

SELECT wide.put('t', '{"p": 1, "v": "2010"}', writetime => '2010-01-01');
SELECT wide.put('t', '{"p": 1, "v": "2005", "w": "2005"}', writetime => '2005-01-01');
TABLE times;
SELECT wide.flush('t');
SELECT wide.put('t', '{"p": 1, "v": "tie"}', writetime => '2010-01-01');
SELECT wide.put('t', '{"p": 1, "w": null}', writetime => '2004-01-01');
TABLE times;

-- A null has a time too.
SELECT wide.put('t', '{"p": 1, "w": null}', writetime => '2008-01-01');
SELECT wide.compact('t');
SELECT wide.put('t', '{"p": 1, "w": "2007"}', writetime => '2007-01-01');
TABLE times;

-- A delete hides what is not newer, and spares the rest.
SELECT wide.put('t', '{"p": 1, "w": "2020"}', writetime => '2020-01-01');
SELECT wide.batch('{"DELETE FROM t WHERE p = 1"}', writetime => '2015-01-01');
SELECT wide.batch('{"UPDATE t SET v = ''2012'' WHERE p = 1"}', writetime => '2012-01-01');
TABLE times;

-- A write with no time of its own takes the clock's, and loses to one dated later.
SELECT wide.put('t', '{"p": 2, "v": "future"}', writetime => '2999-01-01');
INSERT INTO t VALUES (2, 'now', 'now');
SELECT v, w, wide.writetime(t, 'w') BETWEEN now() - interval '1 hour' AND clock_timestamp() AS is_now
FROM t WHERE p = 2;
UPDATE t SET v = 'updated' WHERE p = 2;
DELETE FROM t WHERE p = 2;
SELECT * FROM t WHERE p = 2;

-- A deleted row stays away while its tombstone has anything to cover.
INSERT INTO t VALUES (3, 'deleted');
DELETE FROM t WHERE p = 3;
SELECT wide.flush('t');
SELECT wide.put('t', '{"p": 3, "v": "back-dated"}', writetime => '2001-01-01');
SELECT * FROM t WHERE p = 3;
SELECT wide.compact('t');
SELECT * FROM t WHERE p = 3;

-- Times before 1970 are times like any other.
SELECT wide.put('t', '{"p": 4, "v": "old"}', writetime => '1066-10-14');
SELECT wide.writetime(t) FROM t WHERE p = 4;
SELECT wide.put('t', '{"p": 4}', writetime => 'infinity');

-- A cursor gets the times of the rows that it shows.
BEGIN;
DECLARE before CURSOR FOR SELECT v, wide.writetime(t, 'v') FROM t WHERE p = 4;
UPDATE t SET v = 'new' WHERE p = 4 RETURNING wide.writetime(t, 'v') > '2020-01-01' AS is_new;
FETCH before;
ROLLBACK;

-- The times of a column are for those who may read it.
CREATE ROLE regress_writetime;
GRANT SELECT (p, w) ON t TO regress_writetime;
SET ROLE regress_writetime;
SELECT wide.writetime(ROW(1, NULL, NULL)::t, 'w');
SELECT wide.writetime(ROW(1, NULL, NULL)::t, 'v');
SELECT wide.ttl(ROW(1, NULL, NULL)::t);
RESET ROLE;
DROP OWNED BY regress_writetime;
DROP ROLE regress_writetime;
