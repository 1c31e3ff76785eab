-- Every type, in each of its spellings.
CREATE TABLE v (id int PRIMARY KEY, a ascii, t text, b blob, i inet, u uuid, tu timeuuid, bo boolean,
    ti tinyint, si smallint, n int, bi bigint, vi varint, f float, d double, de decimal,
    ts timestamp, dt date, tm time, du duration, "Mixed Case" varchar, key int, json int, count int);
INSERT INTO v (id, a, t, b, i, "Mixed Case") VALUES (1, '', $$it's \ "é"$$, 0x, '::ffff:1.2.3.4', 'a	b
    c');
insert into V (ID, u, tu, bo) values (2, F81D4FAE-7DEC-11D0-A765-00A0C91E6BF6, 50554d6e-29bb-11e5-b345-feff819cdc9f, TRUE);
INSERT INTO v (id, ti, si, n, bi, vi) VALUES (3, -128, -32768, -2147483648, -9223372036854775808, -99999999999999999999);
INSERT INTO v (id, f, d, de) VALUES (4, 1e10, 1e-4, 1.50);
INSERT INTO v (id, f, d, de) VALUES (5, 1234567.0, 12345678, 1e3);
INSERT INTO v (id, f, d, de) VALUES (6, -0.0, NaN, -0.001);
INSERT INTO v (id, f, d, de) VALUES (7, 1e50, -Infinity, 7);
INSERT INTO v (id, f, d) VALUES (8, 0.001, 9999999.5);
INSERT INTO v (id, ts, dt, tm, du) VALUES (10, '2020-01-02', '2020-01-02', '1:2:3.5', 1y14mo3w25h61m1s2ms3us);
INSERT INTO v (id, ts, dt, tm, du) VALUES (11, '2020-01-02 03:04', 2147483648, 5000, -P1Y2M3DT4H5M6S);
INSERT INTO v (id, ts, dt, tm, du) VALUES (12, '2020-01-02T03:04:05.1+01', '2147483649', '123000', P2W);
INSERT INTO v (id, ts, du) VALUES (13, '2020-01-02 03:04:05.1234 -0130', P0001-02-03T04:05:06);
INSERT INTO v (id, ts, du) VALUES (14, '2020-01-02-05:00', 5µs);
INSERT INTO v (id, ts, du) VALUES (15, '2020-07-02 03:04:05 America/New_York', 1H30M);
INSERT INTO v (id, ts, du) VALUES (16, '2020-01-02 03:04 UTC', PT90M);
INSERT INTO v (id, ts, du) VALUES (17, '12345', 0s);
INSERT INTO v (id, ts) VALUES (18, '2020-02-03 24:00');
INSERT INTO v (id, ts, dt) VALUES (19, 999999999999999, '0001-01-01');
INSERT INTO v (id, key, json, count) VALUES (20, 1 + 2 * 3, (1 + 2) * 3, -(7 % 4));
INSERT INTO v (id, ts, dt) VALUES (21, '2020-01-31' + 1mo2h, '2020-03-01' - 1d);
SELECT * FROM v;
SELECT key, json, count, "Mixed Case", n AS "N", n AS ttl FROM v WHERE id = 20;
SELECT cast(f AS text), cast(d AS text), cast(f AS int), cast(d AS bigint), cast(f AS double) FROM v WHERE id IN (4, 5, 6, 7, 8);
SELECT cast(ts AS text), cast(ts AS date), cast(dt AS timestamp), cast(tm AS text), ts + 1d, dt - 1mo FROM v WHERE id = 10;
SELECT de / 4, de * de, de + 1, f / 2, cast(de AS int), cast(de AS double), -de FROM v WHERE id IN (4, 5);
SELECT vi / 7, vi % 7, cast(vi AS bigint), cast(vi AS decimal), n / -1, bi - 1, ti * ti, ti + 1, -si FROM v WHERE id = 3;
SELECT n / 0 FROM v WHERE id = 3;
SELECT toTimestamp(tu), to_date(tu), toUnixTimestamp(tu), cast(u AS text), cast(bo AS text) FROM v WHERE id = 2;
SELECT minTimeuuid(ts), maxTimeuuid(ts) FROM v WHERE id IN (10, 12);
SELECT textAsBlob(t), blobAsText(textAsBlob(t)), intAsBlob(id), blobAsInt(0xfffffffe), bigintAsBlob(-2) FROM v WHERE id = 1;
SELECT (int) 1, (text) 'x', [id, id], (id, t), t + '!', toJson(t), toJson(n) FROM v WHERE id = 1;
SELECT 1 FROM v;

-- What each type refuses.
INSERT INTO v (id, ti) VALUES (0, 128);
INSERT INTO v (id, bi) VALUES (0, 9223372036854775808);
INSERT INTO v (id, n) VALUES (0, 1.0);
INSERT INTO v (id, n) VALUES (0, '1');
INSERT INTO v (id, t) VALUES (0, 1);
INSERT INTO v (id, t) VALUES (0, "x");
INSERT INTO v (id, t) VALUES (0, now());
INSERT INTO v (id, a) VALUES (0, 'é');
INSERT INTO v (id, b) VALUES (0, 0xCAF);
INSERT INTO v (id, i) VALUES (0, '10.0.0.0/8');
INSERT INTO v (id, u) VALUES (0, 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6');
INSERT INTO v (id, u) VALUES (0, f81d4fae-7dec-11d0-a765-00a0c91e6bf);
INSERT INTO v (id, tu) VALUES (0, f81d4fae-7dec-41d0-a765-00a0c91e6bf6);
INSERT INTO v (id, tu) VALUES (0, uuid());
INSERT INTO v (id, bo) VALUES (0, 'true');
INSERT INTO v (id, de) VALUES (0, NaN);
INSERT INTO v (id, ts) VALUES (0, '2020-1-2');
INSERT INTO v (id, ts) VALUES (0, '01/02/2020');
INSERT INTO v (id, dt) VALUES (0, '2020-02-30');
INSERT INTO v (id, dt) VALUES (0, '2020-02-03 00:00');
INSERT INTO v (id, dt) VALUES (0, -1);
INSERT INTO v (id, tm) VALUES (0, '12:30');
INSERT INTO v (id, tm) VALUES (0, '24:00:00');
INSERT INTO v (id, du) VALUES (0, '1h');
INSERT INTO v (id, du) VALUES (0, 1m1h);
INSERT INTO v (id, n, n) VALUES (0, 1, 1);
INSERT INTO v (id, n) VALUES (0);
INSERT INTO v (id, nothing) VALUES (0, 1);
INSERT INTO v (id) VALUES (null);
INSERT INTO v (id) VALUES (0) USING TTL 630720001;
INSERT INTO v (id) VALUES (0) USING TTL null;
INSERT INTO v (id) VALUES (0) USING TIMESTAMP -9223372036854775808;
SELECT id FROM v WHERE id = 0;

-- JSON.
CREATE TABLE j (id int PRIMARY KEY, "partNo" text, n bigint, d double, ts timestamp, l list<int>,
    m map<int, frozen<set<text>>>, fm frozen<map<frozen<list<text>>, boolean>>, tp tuple<int, text>);
INSERT INTO j JSON '{"ID": "1", "\"partNo\"": "x", "n": "12", "d": "NaN", "ts": 5000000000, "l": [2, "1"],
    "m": {"10": ["b", "a"], "9": []}, "fm": {"[\"a\\\"\"]": true}, "tp": [1, null]}';
SELECT * FROM j;
INSERT INTO j JSON '{"id": 1, "n": 13}' DEFAULT UNSET;
SELECT * FROM j;
INSERT INTO j JSON '{"id": 1, "l": []}';
UPDATE j SET tp = fromJson('[4, "four"]'), fm = {} WHERE id = fromJson('1');
SELECT * FROM j;
INSERT INTO j JSON '{"id": 1, "partNo": "x"}';
INSERT INTO j JSON '{"id": 1, "n": 1.5}';
INSERT INTO j JSON '{"id": 1, "\"partNo\"": 1}';
INSERT INTO j JSON '{"id": 1, "l": [null]}';
INSERT INTO j JSON '{"id": 1, "tp": [1]}';
INSERT INTO j JSON '{"n": 1}';
INSERT INTO j JSON '[1]';
INSERT INTO j JSON '{"id": 1';
INSERT INTO j JSON '{"id": 1}' IF NOT EXISTS;

-- Tokens, with the vectors whose tail bytes Cassandra sign-extends.
CREATE TABLE words (word text PRIMARY KEY);
INSERT INTO words (word) VALUES ('hello');
INSERT INTO words (word) VALUES ('é');
INSERT INTO words (word) VALUES ('wide-column café ñ');
INSERT INTO words (word) VALUES ('');
SELECT word, token(word) FROM words;
SELECT word FROM words WHERE word = '';
SELECT word FROM words WHERE token(word) > 0 AND token(word) <= -9223372036854775808;
SELECT word FROM words WHERE token(word) > 9223372036854775807;
SELECT word FROM words WHERE token(word) = token('é');
CREATE TABLE pairs (a text, b text, c text, PRIMARY KEY ((a, b), c));
INSERT INTO pairs (a, b, c) VALUES ('', '', '');
SELECT token(a, b), c FROM pairs;
SELECT c FROM pairs WHERE token(b, a) > 0;
