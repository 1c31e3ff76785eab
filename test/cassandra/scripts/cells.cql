-- An inserted row has a marker, and an updated one lives by its cells.
CREATE TABLE t (p int, c int, s int STATIC, v int, w int, PRIMARY KEY (p, c));
INSERT INTO t (p, c, v) VALUES (1, 1, 1);
UPDATE t SET v = 2 WHERE p = 1 AND c = 2;
UPDATE t SET v = null WHERE p = 1 AND c IN (1, 2);
SELECT * FROM t;

-- Statics outlive their rows, but not their partition.
UPDATE t SET s = 5 WHERE p IN (1, 2);
DELETE FROM t WHERE p = 1 AND c >= 0;
SELECT * FROM t;
SELECT count(*), count(c) FROM t;
SELECT * FROM t WHERE p = 1 AND c > 0;
SELECT * FROM t WHERE s = 5 ALLOW FILTERING;
SELECT p, ttl(s), ttl(v), writetime(v) FROM t WHERE p = 1;
DELETE FROM t WHERE p = 2;
DELETE s FROM t WHERE p = 1;
SELECT * FROM t;

-- The greatest write time wins, cell by cell.
INSERT INTO t (p, c, v, w) VALUES (3, 1, 1, 1) USING TIMESTAMP 10;
UPDATE t USING TIMESTAMP 30 SET v = 3 WHERE p = 3 AND c = 1;
UPDATE t USING TIMESTAMP 20 SET v = 2, w = 2, s = 2 WHERE p = 3 AND c = 1;
SELECT s, v, w, writetime(v), maxwritetime(w), writetime(s) FROM t WHERE p = 3;
DELETE FROM t USING TIMESTAMP 25 WHERE p = 3 AND c > 0;
SELECT * FROM t WHERE p = 3;
DELETE FROM t USING TIMESTAMP 15 WHERE p = 3;
SELECT * FROM t WHERE p = 3;
DELETE FROM t USING TIMESTAMP 40 WHERE p = 3;
SELECT * FROM t WHERE p = 3;
DELETE FROM t USING TIMESTAMP 50 WHERE p = 4 AND c = 1;
INSERT INTO t (p, c, v) VALUES (4, 1, 1) USING TIMESTAMP 49;
INSERT INTO t (p, c, v) VALUES (4, 2, 1) USING TIMESTAMP 9223372036854775807;
INSERT INTO t (p, c, v) VALUES (4, 2, 2);
SELECT c, v, writetime(v) FROM t WHERE p = 4;

-- Batches.
BEGIN BATCH USING TIMESTAMP 7
    INSERT INTO t (p, c, v) VALUES (5, 1, 1)
    UPDATE t USING TTL 150000 SET w = 1 WHERE p = 5 AND c = 2;
    APPLY BATCH;
SELECT c, writetime(v), writetime(w), ttl(w) / 100000 AS t FROM t WHERE p = 5;
BEGIN BATCH APPLY BATCH;
BEGIN BATCH USING TTL 5 INSERT INTO t (p, c) VALUES (6, 1) APPLY BATCH;
BEGIN BATCH USING TIMESTAMP 1 INSERT INTO t (p, c) VALUES (6, 1) USING TIMESTAMP 2 APPLY BATCH;
BEGIN BATCH USING TIMESTAMP 1 INSERT INTO t (p, c) VALUES (6, 1) IF NOT EXISTS APPLY BATCH;
BEGIN BATCH SELECT * FROM t APPLY BATCH;
BEGIN BATCH INSERT INTO t (p, c) VALUES (6, 1) IF NOT EXISTS; DELETE FROM t WHERE p = 6 AND c = 1 IF EXISTS APPLY BATCH;
BEGIN BATCH INSERT INTO t (p, s) VALUES (6, 1) IF NOT EXISTS; INSERT INTO t (p, c, v) VALUES (6, 1, 1) APPLY BATCH;
BEGIN BATCH INSERT INTO t (p, s) VALUES (6, 2) IF NOT EXISTS; INSERT INTO t (p, c, v) VALUES (6, 2, 1) APPLY BATCH;
BEGIN BATCH UPDATE t SET v = 2 WHERE p = 6 AND c = 1 IF v = 1; UPDATE t SET w = 2 WHERE p = 6 AND c = 1 IF v = 1 APPLY BATCH;
BEGIN BATCH UPDATE t SET s = 3 WHERE p = 6 IF s = 9; UPDATE t SET v = 3 WHERE p = 6 AND c = 7 IF v = 1 APPLY BATCH;
SELECT * FROM t WHERE p = 6;

-- Under a condition, a number or a text can be added to.
CREATE TABLE a (id int PRIMARY KEY, n decimal, t text, missing int);
INSERT INTO a (id, n, t) VALUES (1, 1.5, 'a');
UPDATE a USING TTL 150000 SET n = n + 1, t += 'b', missing = missing + 1 WHERE id = 1 IF n < 2;
UPDATE a SET n = n - 1 WHERE id = 1 IF EXISTS;
SELECT n, t, missing, ttl(t) / 100000 AS left FROM a;

-- A statement's changes to a list happen in turn, and those to a set or a map at once.
CREATE TABLE c (id int PRIMARY KEY, l list<int>, s set<int>, m map<text, int>);
UPDATE c SET l = l + [1], l = l + [2, 1], l = [0] + l WHERE id = 1;
UPDATE c SET l[0] = null, l[2] = 5, s = s + {1, 2}, s = s - {1}, m['a'] = 1, m = m + {'b': 2} WHERE id = 1;
SELECT * FROM c;
UPDATE c SET l = l - [1], l = l + [1], m = m - {'a'} WHERE id = 1;
DELETE s[2], m['nothing'] FROM c WHERE id = 1;
SELECT * FROM c;
UPDATE c SET l = [1], l = l + [2] WHERE id = 1;
UPDATE c SET l[9] = 1 WHERE id = 1;
UPDATE c SET s = s + {null} WHERE id = 1;
UPDATE c USING TIMESTAMP 5 SET l = [7, 8] WHERE id = 2;
SELECT writetime(l), maxwritetime(l), ttl(l), writetime(s) FROM c WHERE id = 2;
UPDATE c SET l = l - [7, 8] WHERE id = 2;
SELECT id FROM c;

-- Counters.
CREATE TABLE n (id int PRIMARY KEY, a counter, b counter);
UPDATE n SET a = a + 2, a = a - 5, b += 0 WHERE id = 1;
UPDATE n SET a = a -1 WHERE id = 2;
BEGIN COUNTER BATCH UPDATE n SET a = a + 1 WHERE id = 2; UPDATE n SET a = a + 1 WHERE id = 2 APPLY BATCH;
SELECT * FROM n;
UPDATE n SET a = 1 WHERE id = 1;
UPDATE n SET a = b + 1 WHERE id = 1;
UPDATE n USING TTL 5 SET a = a + 1 WHERE id = 1;
UPDATE n USING TIMESTAMP 5 SET a = a + 1 WHERE id = 1;
UPDATE n SET a = a + 1 WHERE id = 1 IF a = 1;
UPDATE t SET v = v + 1 WHERE p = 1 AND c = 1;
DELETE a FROM n WHERE id = 1;
DELETE FROM n WHERE id = 2;
SELECT * FROM n;
