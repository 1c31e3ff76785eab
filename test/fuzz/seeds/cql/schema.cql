CREATE KEYSPACE IF NOT EXISTS k WITH replication = {'class': 'SimpleStrategy'}; USE k; # a comment
CREATE TABLE t (p int, "C" text, s set<int> STATIC, m map<text, frozen<list<int>>>, PRIMARY KEY ((p), "C"))
  WITH CLUSTERING ORDER BY ("C" DESC) AND default_time_to_live = 5;
ALTER TABLE t ADD (a int, b tuple<int, text>); ALTER TABLE t RENAME p TO q; ALTER TABLE t DROP IF EXISTS a;
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL PRIMARY KEY (a, p);
CREATE INDEX i ON k.t (KEYS(m)); DESCRIBE TABLE t; TRUNCATE t; DROP INDEX i
