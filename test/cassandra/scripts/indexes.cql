-- SAI: ranges, several columns at once, collections, and folded text.
CREATE TABLE a (p int, q text, c int, n int, d decimal, t text, u uuid, b blob, s set<text>, m map<text, decimal>,
  f frozen<list<int>>, z int STATIC, PRIMARY KEY ((p, q), c));
INSERT INTO a (p, q, c, n, d, t, s, m, f, z) VALUES (1, 'x', 1, 10, 1.50, 'École', {'Red', 'blue'}, {'k': 1.0, 'l': 2}, [1, 2], 1);
INSERT INTO a (p, q, c, n, d, t, s, m, f) VALUES (1, 'x', 2, 20, 2, 'ecole', {'RED'}, {'k': 2}, [2, 1]);
INSERT INTO a (p, q, c, n, d, t, s, m, f) VALUES (2, 'y', 1, 20, 1.5, 'Straße', {'green'}, {'l': 1.00}, []);
INSERT INTO a (p, q, z) VALUES (3, 'x', 1);
CREATE INDEX ON a (n) USING 'sai';
CREATE CUSTOM INDEX ON a (d) USING 'StorageAttachedIndex';
CREATE CUSTOM INDEX ON a (t) USING 'org.apache.cassandra.index.sai.StorageAttachedIndex'
  WITH OPTIONS = {'case_sensitive': false, 'normalize': 'true', 'ascii': 'true'};
CREATE INDEX ON a (s) USING 'SAI' WITH OPTIONS = {'case_sensitive': 'false'};
CREATE INDEX ON a (keys(m)) USING 'sai';
CREATE INDEX ON a (values(m)) USING 'sai';
CREATE INDEX ON a (entries(m)) USING 'sai';
CREATE INDEX ON a (full(f)) USING 'sai';
CREATE INDEX ON a (u) USING 'sai';
CREATE INDEX ON a (z) USING 'sai';
CREATE INDEX ON a (q) USING 'sai';
CREATE INDEX ON a (n) USING 'sai';
CREATE INDEX IF NOT EXISTS ON a (n) USING 'sai';
CREATE INDEX ON a (s) USING 'sai';
CREATE INDEX ON a (b) USING 'sai';
CREATE INDEX ON a (c) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
CREATE INDEX ON a (c) USING 'sai' WITH OPTIONS = {'colour': 'red'};
CREATE INDEX ON a (c) USING 'nonsense';
CREATE INDEX ON a (c) WITH OPTIONS = {'ascii': 'true'};
CREATE CUSTOM INDEX ON a (c);
SELECT * FROM a WHERE n = 20;
SELECT p, c FROM a WHERE n > 10 AND n <= 20 AND d < 2;
SELECT p, c FROM a WHERE n = 20 AND d = 1.5;
SELECT p, c FROM a WHERE n = 20 AND c = 1;
SELECT p, c FROM a WHERE n = 20 AND c = 1 ALLOW FILTERING;
SELECT p, c FROM a WHERE n IN (10, 20);
SELECT p, c FROM a WHERE t = 'ECOLE';
SELECT p, c FROM a WHERE t = 'strasse';
SELECT p, c FROM a WHERE p = 1 AND q = 'x' AND t = 'écolE';
SELECT p, c FROM a WHERE t > 'a';
SELECT p, c FROM a WHERE t LIKE 'e%';
SELECT p, c FROM a WHERE u > 00000000-0000-4000-8000-000000000001;
SELECT p, c FROM a WHERE s CONTAINS 'red';
SELECT p, c FROM a WHERE s CONTAINS 'red' AND s CONTAINS 'BLUE';
SELECT p, c FROM a WHERE m CONTAINS KEY 'l' AND m CONTAINS 2;
SELECT p, c FROM a WHERE m CONTAINS 1.0;
SELECT p, c FROM a WHERE m['k'] = 2;
SELECT p, c FROM a WHERE f = [2, 1];
SELECT p, c FROM a WHERE f = [];
SELECT p, c FROM a WHERE z = 1;
SELECT p, c FROM a WHERE q = 'x';
SELECT p, c FROM a WHERE p = 1 AND q = 'x' AND n > 0 ORDER BY c DESC;
UPDATE a SET s = s - {'RED'}, m['k'] = 3 WHERE p = 1 AND q = 'x' AND c = 2;
SELECT p, c FROM a WHERE s CONTAINS 'red';
SELECT p, c FROM a WHERE m['k'] = 3;
DROP INDEX a_n_idx;
SELECT p, c FROM a WHERE n = 20;

-- A partition that has only a static is found through an index on part of its key.
CREATE TABLE lone (a int, b int, c int, s int STATIC, PRIMARY KEY ((a, b), c));
INSERT INTO lone (a, b, s) VALUES (1, 1, 1);
INSERT INTO lone (a, b, c) VALUES (2, 1, 1);
CREATE INDEX ON lone (b);
SELECT * FROM lone WHERE b = 1;
SELECT * FROM lone WHERE b = 1 AND c = 1 ALLOW FILTERING;

-- SASI: its modes and analyzers.
CREATE TABLE s (k int, c text, plain text, inside text, folded text, tags text, prose text, n bigint, l list<int>,
  PRIMARY KEY (k, c));
CREATE CUSTOM INDEX ON s (plain) USING 'org.apache.cassandra.index.sasi.SASIIndex';
CREATE CUSTOM INDEX ON s (c) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'mode': 'PREFIX'};
CREATE CUSTOM INDEX ON s (inside) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'mode': 'contains'};
CREATE CUSTOM INDEX ON s (folded) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'mode': 'CONTAINS',
  'analyzer_class': 'org.apache.cassandra.index.sasi.analyzer.NonTokenizingAnalyzer', 'case_sensitive': 'false'};
CREATE CUSTOM INDEX ON s (tags) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'analyzed': 'true',
  'analyzer_class': 'org.apache.cassandra.index.sasi.analyzer.DelimiterAnalyzer', 'delimiter': '░'};
CREATE CUSTOM INDEX ON s (prose) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'analyzed': 'true',
  'tokenization_normalize_lowercase': 'true', 'note': 'a: b=100%'};
CREATE CUSTOM INDEX ON s (n) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'mode': 'SPARSE'};
CREATE CUSTOM INDEX IF NOT EXISTS ON s (plain) USING 'org.apache.cassandra.index.sasi.SASIIndex';
CREATE CUSTOM INDEX ON s (l) USING 'org.apache.cassandra.index.sasi.SASIIndex';
CREATE CUSTOM INDEX ON s (plain) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'mode': 'SPARSE'};
CREATE CUSTOM INDEX ON s (plain) USING 'org.apache.cassandra.index.sasi.SASIIndex' WITH OPTIONS = {'mode': 'FUZZY'};
INSERT INTO s (k, c, plain, inside, folded, tags, prose, n)
  VALUES (1, 'ab', 'web', 'frontend', 'Émile Zola', '░error░http.path=/a░', 'It''s a Fine day, 1,000.5 times.', 1);
INSERT INTO s (k, c, plain, inside, folded, tags, prose, n)
  VALUES (1, 'b', 'web-2', 'backend', 'EMILY', '░errors░http.path░', 'fine-grained', 2);
INSERT INTO s (k, c, plain, inside, folded, tags, prose, n) VALUES (2, 'ac', 'w%b', 'end', 'zola', 'http.path', 'Daylight', 3);
SELECT k, c FROM s WHERE plain = 'web';
SELECT k, c FROM s WHERE plain LIKE 'web';
SELECT k, c FROM s WHERE plain LIKE 'web%';
SELECT k, c FROM s WHERE plain LIKE 'w%b';
SELECT k, c FROM s WHERE plain LIKE 'w_b';
SELECT k, c FROM s WHERE plain LIKE '%eb';
SELECT k, c FROM s WHERE plain LIKE '%';
SELECT k, c FROM s WHERE plain LIKE '';
SELECT k, c FROM s WHERE plain LIKE null;
SELECT k, c FROM s WHERE plain > 'a';
SELECT k, c FROM s WHERE plain LIKE 'w%' AND plain = 'web';
SELECT k, c FROM s WHERE c LIKE 'a%';
SELECT k, c FROM s WHERE k = 1 AND c LIKE 'a%';
SELECT k, c FROM s WHERE inside LIKE '%end';
SELECT k, c FROM s WHERE inside LIKE '%nt%';
SELECT k, c FROM s WHERE inside LIKE 'end%';
SELECT k, c FROM s WHERE inside LIKE 'end';
SELECT k, c FROM s WHERE inside = 'end';
SELECT k, c FROM s WHERE folded LIKE '%ZOLA';
SELECT k, c FROM s WHERE folded LIKE 'émil%';
SELECT k, c FROM s WHERE folded = 'Emily';
SELECT k, c FROM s WHERE tags LIKE 'error';
SELECT k, c FROM s WHERE tags LIKE 'error%';
SELECT k, c FROM s WHERE tags LIKE 'http.path';
SELECT k, c FROM s WHERE tags LIKE '░http.path=/a░';
SELECT k, c FROM s WHERE tags LIKE 'errors░http.path';
SELECT k, c FROM s WHERE tags = 'http.path';
SELECT k, c FROM s WHERE tags LIKE 'error' AND plain = 'web';
SELECT k, c FROM s WHERE tags LIKE 'error' AND plain = 'web' ALLOW FILTERING;
SELECT k, c FROM s WHERE tags LIKE 'error' AND tags LIKE 'http.path' ALLOW FILTERING;
SELECT k, c FROM s WHERE prose LIKE 'FINE';
SELECT k, c FROM s WHERE prose LIKE 'day%';
SELECT k, c FROM s WHERE prose LIKE 'it''s';
SELECT k, c FROM s WHERE prose LIKE '1,000.5';
SELECT k, c FROM s WHERE prose LIKE 'fine day';
SELECT k, c FROM s WHERE prose LIKE 'grained daylight';
SELECT k, c FROM s WHERE n > 1 AND n <= 3;
SELECT k, c FROM s WHERE n = 2;
SELECT k, c FROM s WHERE n LIKE 2;
UPDATE s SET n = 1 WHERE k = 1 AND c LIKE 'a%';
UPDATE s SET n = 1 WHERE k = 1 AND c = 'b' IF plain LIKE 'w%';

-- Conditions on nulls, and quotients.
CREATE TABLE odd (k int PRIMARY KEY, l list<text>, f frozen<list<text>>, x decimal, y decimal);
INSERT INTO odd (k, x, y) VALUES (1, 1, 30);
UPDATE odd SET y = 30 WHERE k = 1 IF l < ['a'];
UPDATE odd SET y = 30 WHERE k = 1 IF l <= ['a'];
UPDATE odd SET y = 30 WHERE k = 1 IF l > ['a'];
UPDATE odd SET y = 30 WHERE k = 1 IF l < [];
UPDATE odd SET y = 30 WHERE k = 1 IF l >= [];
UPDATE odd SET y = 30 WHERE k = 1 IF f < ['a'];
SELECT x / y, y / x, x / 3, y / 7, x / 3000, 2 * x / 3, y * 100000 / 7, x / 8, x / 0.03, 5 * x / y, x % y FROM odd;

-- SAI takes a range of uuids only if they descend.
CREATE TABLE ids (k int, down uuid, up uuid, PRIMARY KEY (k, down)) WITH CLUSTERING ORDER BY (down DESC);
CREATE INDEX ON ids (down) USING 'sai';
CREATE INDEX ON ids (up) USING 'sai';
INSERT INTO ids (k, down, up) VALUES (1, f81d4fae-7dec-11d0-a765-00a0c91e6bf6, f81d4fae-7dec-11d0-a765-00a0c91e6bf6);
INSERT INTO ids (k, down) VALUES (2, 00000000-0000-4000-8000-000000000001);
SELECT k FROM ids WHERE down > 50554d6e-29bb-11e5-b345-feff819cdc9f;
SELECT k FROM ids WHERE down < 50554d6e-29bb-11e5-b345-feff819cdc9f;
SELECT k FROM ids WHERE up < 50554d6e-29bb-11e5-b345-feff819cdc9f;
SELECT down FROM ids WHERE k = (int) cast(1.9 AS int);

-- SAI orders IPv4 addresses among those of IPv6.
CREATE TABLE hosts (k int PRIMARY KEY, a inet, b inet);
CREATE INDEX ON hosts (a) USING 'sai';
INSERT INTO hosts (k, a, b) VALUES (4, '10.0.0.1', '10.0.0.1');
INSERT INTO hosts (k, a, b) VALUES (6, '2001:db8::7', '2001:db8::7');
SELECT k FROM hosts WHERE a <= '192.168.1.1';
SELECT k FROM hosts WHERE b <= '192.168.1.1' ALLOW FILTERING;
SELECT k FROM hosts WHERE a > '::1' AND b <= '192.168.1.1' ALLOW FILTERING;
