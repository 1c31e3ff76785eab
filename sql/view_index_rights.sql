-- An index is readable only with the rights on its base, whatever is granted on it.
\pset format unaligned
\pset tuples_only on
\set VERBOSITY terse
CREATE ROLE regress_index_reader;
SELECT wide.cql($$CREATE TABLE u (id int PRIMARY KEY, email text, secret text);
                  CREATE INDEX new_index ON u (email);
                  CREATE INDEX old_index ON u (secret);
                  INSERT INTO u (id, email, secret) VALUES (1, 'a@example.com', 'hush')$$);
-- Release 1.0.0 did not mark its indexes.
ALTER FOREIGN TABLE old_index OPTIONS (DROP base_privileges);
SELECT wide.create_view('plain', 'u', 'email'), wide.create_view('marked', 'u', 'email', columns => '{}');
ALTER FOREIGN TABLE marked OPTIONS (ADD base_privileges 'true');
CREATE VIEW lent AS SELECT id FROM new_index;
ANALYZE new_index, old_index;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO regress_index_reader;

SET ROLE regress_index_reader;
TABLE new_index;
RESET ROLE;
REVOKE SELECT ON u FROM regress_index_reader;
SET ROLE regress_index_reader;
TABLE new_index;
TABLE old_index;
TABLE marked;
SELECT count(*) FROM new_index;
TABLE new_index_store;
TABLE new_index_source;
SELECT wide.cql('SELECT * FROM new_index');
SELECT wide.writetime((1, 'a@example.com', NULL, wide.token(1))::new_index);
SELECT count(*) FROM wide.partitions('new_index');
SELECT count(*) FROM pg_stats WHERE tablename IN ('new_index', 'old_index');

-- Other views keep their own privileges, and an ordinary view lends its owner's.
TABLE plain;
TABLE lent;
RESET ROLE;

GRANT SELECT (id, email) ON u TO regress_index_reader;
SET ROLE regress_index_reader;
TABLE marked;
TABLE new_index;
RESET ROLE;

DROP OWNED BY regress_index_reader;
DROP ROLE regress_index_reader;
