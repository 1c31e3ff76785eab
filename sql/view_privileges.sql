-- Who may make and read a view, and whose rights its upkeep has.
CREATE ROLE regress_view_owner;
CREATE ROLE regress_view_user;
CREATE ROLE regress_view_heir;
GRANT CREATE ON SCHEMA public TO regress_view_owner, regress_view_user, regress_view_heir;

SET ROLE regress_view_owner;
CREATE FOREIGN TABLE staff (id int, team int, salary int) SERVER wide OPTIONS (partition_key 'id');
INSERT INTO staff VALUES (1, 7, 100);
CREATE FUNCTION loud(int) RETURNS int LANGUAGE plpgsql IMMUTABLE STRICT
    AS $$ BEGIN RAISE NOTICE 'run by %', current_user; RETURN $1; END $$;
REVOKE ALL ON FUNCTION loud FROM PUBLIC;
SELECT wide.create_view('by_team', 'staff', 'team'), wide.create_view('by_loud', 'staff', 'loud(salary)');
SELECT wide.create_view('report', 'staff', 'salary', refresh => 'manual');
GRANT SELECT (id, team), INSERT ON staff TO regress_view_user;

SET ROLE regress_view_user;
\set VERBOSITY terse
SELECT wide.create_view('mine', 'staff', 'team');
CALL wide.create_view_concurrently('mine', 'staff', 'team');
SELECT wide.refresh_view('report');
SELECT wide.drop_view('by_team');
CALL wide.finish_view('by_team');
SELECT wide.verify('by_team');
SELECT * FROM by_team;
SELECT * FROM by_team_source;

-- A writer needs no right on the views, whose functions run as their owner.
INSERT INTO staff VALUES (2, 7, 200);

-- A routed query needs the rights on the base that it always did, and no others.
SELECT id FROM staff WHERE team = 7;
SELECT salary FROM staff WHERE team = 7;
DELETE FROM staff WHERE team = 7;

SET ROLE regress_view_owner;
REVOKE ALL ON staff FROM regress_view_user;
GRANT SELECT ON by_team, report, report_source TO regress_view_user;

-- A right on a view gives none on the base, nor shows rows that the view lacks.
SET ROLE regress_view_user;
SELECT * FROM by_team WHERE team = 7;
SELECT id FROM staff WHERE team = 7;
SELECT * FROM report_source;
SELECT wide.verify('report');

-- A table that only claims to be a view of another's table gets nothing from it.
CREATE VIEW claim_source AS SELECT * FROM staff;
CREATE FOREIGN TABLE claim (id int, team int, salary int)
    SERVER wide OPTIONS (partition_key 'team', clustering_key 'id', source 'claim_source');
SELECT wide.refresh_view('claim');
SET ROLE regress_view_owner;
INSERT INTO staff VALUES (3, 7, NULL);
SELECT wide.verify('report');
SET ROLE regress_view_user;
TABLE claim;
DROP FOREIGN TABLE claim;

-- Views belong to the owner of their base, whoever makes them, and change hands with it.
RESET ROLE;
SELECT wide.drop_view('by_loud'), wide.create_view('by_salary', 'staff', 'salary');
CREATE VIEW owners AS
SELECT relowner::regrole AS owner, count(*) FROM pg_class WHERE relname ~ '^(staff|by_|report)' GROUP BY 1;
TABLE owners;
ALTER FOREIGN TABLE by_team OWNER TO regress_view_heir;
ALTER VIEW by_team_source OWNER TO regress_view_heir;
ALTER FOREIGN TABLE staff OWNER TO regress_view_heir;
TABLE owners;
INSERT INTO staff VALUES (4, 8, 400);
REASSIGN OWNED BY regress_view_heir TO regress_view_owner;
TABLE owners;
INSERT INTO staff VALUES (5, 8, 500);
SELECT * FROM by_team WHERE team = 8;

SET client_min_messages = warning;
DROP OWNED BY regress_view_owner, regress_view_user, regress_view_heir;
TABLE owners;
DROP ROLE regress_view_owner, regress_view_user, regress_view_heir;
