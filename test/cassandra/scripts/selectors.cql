-- Type hints, subscripts of what is computed, and values as blobs.
CREATE TYPE point (x int, tags frozen<set<text>>);
CREATE TABLE t (k int PRIMARY KEY, i int, a ascii, b blob, z decimal, l list<int>, s set<int>, m map<double, int>,
    n map<int, frozen<map<int, text>>>, p map<int, frozen<point>>, list int);
INSERT INTO t (k, i, z, l, s, m, n, p, list)
    VALUES (1, -5, -2.5, [3, 1, 2], {1, 2, 3, 4}, {0: 0, 1.5: 1, 3: 3, 4.5: 4}, {1: {2: 'a'}, 2: {3: 'b'}}, {1: {x: 7, tags: {'a'}}}, 2);

SELECT (list<int>)[1, 2], (frozen<map<int, text>>){1: 'a'}, (set<int>){}, (tuple<int, text>)(1, 'a') FROM t;
SELECT (int)(i + 1), (varint)i, (int)(int)1, (text)toJson(i) FROM t;
SELECT (text)i FROM t;
SELECT k FROM t WHERE (list < 3) ALLOW FILTERING;
UPDATE t SET a = (ascii)'plain', l = (list<int>)[4] WHERE k = (int)(int)2;
UPDATE t SET l = (list<text>)['a'] WHERE k = 2;
UPDATE t SET i = (int)(blob)0x00000001 WHERE k = 2;
SELECT a, l FROM t WHERE k = 2;

SELECT m[0...3.], m[1.5..] FROM t WHERE k = 1;
SELECT n[1..][2], n[..1][2], n[1..][2][3], s[1..3][2..5], p[1..][1].x, p[1].tags['a'] FROM t WHERE k = 1;
SELECT n[1][null] FROM t WHERE k = 9;
SELECT n[1][null..2] FROM t;
SELECT token(k)[1] FROM t;
SELECT now(*) FROM t;
SELECT sum(*) FROM t;
UPDATE t SET i = 1 WHERE k = 1 IF p[1] CONTAINS 'a';

SELECT booleanAsBlob(true), decimalAsBlob(z), doubleAsBlob(2), inetAsBlob('::1'), dateAsBlob('2020-01-01'),
    timestampAsBlob('2020-01-01'), varintAsBlob(-129), timeAsBlob('01:00:00') FROM t WHERE k = 1;
SELECT blobAsDouble(0x4000000000000000), blobAsVarint(0xff7f), blobAsBoolean(0x01), blobAsDecimal(decimalAsBlob(z)),
    blobAsInet(0x7f000001), blobAsCounter(bigintAsBlob(9)), blobAsText(0x) FROM t WHERE k = 1;
SELECT blobAsDouble(0x40) FROM t;
SELECT blobAsAscii(0xc3a9) FROM t;
UPDATE t SET b = token(1234) WHERE k = 3;
UPDATE t SET b = blobAsInt(blobAsInt(0xfeedf00d)) WHERE k = 4;
UPDATE t SET b = (text)'a' WHERE k = 4;
SELECT k, b FROM t WHERE k IN (3, 4);

CREATE TABLE leveled (k int PRIMARY KEY, v int) WITH compaction = {'class': 'LeveledCompactionStrategy'};
