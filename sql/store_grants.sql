-- Whoever may read a table may read its store, as pg_dump must.
CREATE ROLE regress_owner;
CREATE ROLE regress_reader;
CREATE ROLE regress_heir;
CREATE VIEW readers AS
SELECT relname, string_agg(coalesce(nullif(grantee, 0)::regrole::text, 'public'), ', ' ORDER BY grantee) AS readers
FROM pg_class, aclexplode(relacl)
WHERE relname LIKE '%\_store' AND privilege_type = 'SELECT' AND grantee <> relowner
GROUP BY 1 ORDER BY 1;

CREATE FOREIGN TABLE t (k int, v text) SERVER wide OPTIONS (partition_key 'k');
INSERT INTO t VALUES (1, 'one');
GRANT SELECT ON t TO regress_reader WITH GRANT OPTION;
GRANT INSERT ON t TO regress_heir;
SELECT wide.create_view('by_v', 't', 'v'), wide.create_view('manual', 't', 'v', refresh => 'manual');
TABLE readers;

-- A dump needs no rows of an immediate view, and gets none without the right to them.
SET ROLE regress_reader;
SELECT count(*) FROM t_store;
SELECT count(*) FROM by_v_store;
SELECT count(*) FROM manual_store;
GRANT SELECT ON t TO regress_heir;
RESET ROLE;
GRANT SELECT ON manual TO PUBLIC;
ALTER FOREIGN TABLE t OWNER TO regress_owner;
TABLE readers;

REVOKE ALL ON t FROM regress_reader, regress_heir CASCADE;
TABLE readers;
REVOKE ALL ON ALL TABLES IN SCHEMA public FROM PUBLIC;
TABLE readers;
SELECT wide.drop_view('by_v'), wide.drop_view('manual');
ALTER FOREIGN TABLE t ADD extra int;
GRANT SELECT (extra) ON t TO regress_heir;
TABLE readers;
ALTER FOREIGN TABLE t DROP extra;
DROP ROLE regress_reader, regress_heir;

SET client_min_messages = warning;
DROP OWNED BY regress_owner CASCADE;
DROP ROLE regress_owner;
