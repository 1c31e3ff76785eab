-- Wide tables as partitions, and as children by inheritance.
CREATE TABLE parent (p int, c int, day int, v int) PARTITION BY RANGE (day);
CREATE TABLE plain PARTITION OF parent FOR VALUES FROM (0) TO (10);
CREATE FOREIGN TABLE teens PARTITION OF parent FOR VALUES FROM (10) TO (20)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
CREATE VIEW placed AS SELECT tableoid::regclass::text AS holder, p, day FROM parent ORDER BY day;
INSERT INTO parent VALUES (1, 1, 5, 1), (2, 1, 15, 2);
TABLE placed;

-- The bounds are enforced.
INSERT INTO teens VALUES (3, 1, 25, 3);
UPDATE teens SET day = 5 WHERE p = 2;
UPDATE parent SET day = 5 WHERE p = 2;

-- ATTACH checks the rows, whatever the order of the columns.
CREATE FOREIGN TABLE twenties (v int, gone int, day int, c int, p int) SERVER wide
    OPTIONS (partition_key 'p', clustering_key 'c DESC');
ALTER TABLE twenties DROP gone;
INSERT INTO twenties (p, c, day) VALUES (3, 1, 25), (4, 1, 35);
ALTER TABLE parent ATTACH PARTITION twenties FOR VALUES FROM (20) TO (30);
\echo :SQLSTATE
UPDATE twenties SET day = NULL WHERE p = 4;
ALTER TABLE parent ATTACH PARTITION twenties FOR VALUES FROM (20) TO (30);
DELETE FROM twenties WHERE p = 4;

-- The column that places a row lasts as long as the row.
BEGIN;
SELECT wide.using_ttl('1 day');
UPDATE twenties SET day = 26 WHERE p = 3;
ALTER TABLE parent ATTACH PARTITION twenties FOR VALUES FROM (20) TO (30);
UPDATE teens SET day = 16 WHERE p = 2;
COMMIT;
SET wide.clock_offset = '2 days';
TABLE placed;
RESET wide.clock_offset;

-- So are the rows of a partition's partitions, and of the default partition.
CREATE TABLE thirties (LIKE parent) PARTITION BY LIST (c);
CREATE FOREIGN TABLE leaf PARTITION OF thirties FOR VALUES IN (1)
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
CREATE FOREIGN TABLE rest PARTITION OF parent DEFAULT
    SERVER wide OPTIONS (partition_key 'p', clustering_key 'c');
INSERT INTO leaf VALUES (5, 1, 45);
INSERT INTO parent VALUES (6, 1, 36), (7, 1, 57);
ALTER TABLE parent ATTACH PARTITION thirties FOR VALUES FROM (30) TO (40);
UPDATE leaf SET day = 35 WHERE p = 5;
ALTER TABLE parent ATTACH PARTITION thirties FOR VALUES FROM (30) TO (40);
DELETE FROM rest WHERE p = 6;
ALTER TABLE parent ATTACH PARTITION thirties FOR VALUES FROM (30) TO (40);
CREATE TABLE fifties PARTITION OF parent FOR VALUES FROM (50) TO (60);
CREATE FOREIGN TABLE fifties PARTITION OF parent FOR VALUES FROM (50) TO (60)
    SERVER wide OPTIONS (partition_key 'p');
CREATE TABLE sixties PARTITION OF parent FOR VALUES FROM (60) TO (70);
TABLE placed;

-- An ALTER of the parent reaches them all.
ALTER TABLE parent ADD note text NOT NULL DEFAULT 'filled';
ALTER TABLE parent RENAME c TO seq;
SELECT * FROM parent ORDER BY day;
SELECT name, clustering_key FROM wide.tables ORDER BY name::text;
ALTER TABLE parent ALTER v SET NOT NULL;
ALTER TABLE parent ADD CHECK (p < 7);
ALTER TABLE parent ALTER v TYPE bigint;
DROP VIEW placed;
ALTER TABLE parent DROP COLUMN p;
ALTER TABLE parent DROP COLUMN v, ALTER note TYPE varchar;
ALTER TABLE parent RENAME TO renamed;
ALTER TABLE renamed RENAME TO parent;

-- A detached table keeps its rows and loses its bounds.
ALTER TABLE parent DETACH PARTITION teens;
INSERT INTO teens VALUES (8, 1, 99, 'free');
SELECT * FROM teens ORDER BY p;
DROP FOREIGN TABLE rest;
ALTER TABLE parent DETACH PARTITION twenties CONCURRENTLY;
SELECT p, day FROM twenties;

-- TRUNCATE and DROP of the parent take the partitions' rows and stores.
TRUNCATE parent;
SELECT count(*) FROM leaf;
DROP TABLE parent;
SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY 1;

-- Inheritance.
CREATE TABLE base (p int);
CREATE FOREIGN TABLE child (own int) INHERITS (base) SERVER wide OPTIONS (partition_key 'p');
INSERT INTO child VALUES (1, NULL);
ALTER TABLE base ADD v int DEFAULT 7;
ALTER TABLE base RENAME p TO k;
ALTER TABLE base ADD CHECK (v < 5);
ALTER TABLE base ADD CHECK (v < 5) NO INHERIT;
ALTER TABLE base DROP k;
ALTER TABLE ONLY base DROP k;
SELECT * FROM child WHERE k = 1;
