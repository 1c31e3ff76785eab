-- DDL that has nothing to do with wide tables needs no right in schema wide.
CREATE ROLE regress_user;
CREATE SCHEMA app AUTHORIZATION regress_user;
SELECT format('GRANT CREATE ON DATABASE %I TO regress_user', current_database()) AS allow \gset
:allow;
CREATE FOREIGN DATA WRAPPER other;
CREATE SERVER other FOREIGN DATA WRAPPER other;
GRANT USAGE ON FOREIGN SERVER other TO regress_user;
CREATE TABLE app.followed (id int PRIMARY KEY, v int);
ALTER TABLE app.followed OWNER TO regress_user;
SELECT wide.denormalize('copy', 'SELECT v, id FROM app.followed', 'v', 'id');

REVOKE USAGE ON SCHEMA wide FROM PUBLIC;
REVOKE EXECUTE ON ALL ROUTINES IN SCHEMA wide FROM PUBLIC;
REVOKE USAGE ON FOREIGN SERVER wide FROM PUBLIC;
\c
SET ROLE regress_user;
SET search_path = app;

CREATE TABLE t (k int PRIMARY KEY, v text);
ALTER TABLE t ADD w int DEFAULT 1, ALTER v TYPE varchar(9), ADD CHECK (w > 0);
ALTER TABLE t RENAME w TO x;
ALTER TABLE t RENAME TO u;
CREATE INDEX CONCURRENTLY ON u (v);
REINDEX TABLE CONCURRENTLY u;
CREATE TABLE parent (k int) PARTITION BY LIST (k);
CREATE TABLE part PARTITION OF parent FOR VALUES IN (1);
ALTER TABLE parent DETACH PARTITION part CONCURRENTLY;
CREATE FOREIGN TABLE remote (k int) SERVER other;
ALTER TABLE parent ATTACH PARTITION remote DEFAULT;
CREATE SCHEMA more CREATE TABLE t (k int) CREATE VIEW v AS TABLE t;
CREATE OR REPLACE VIEW more.v AS TABLE more.t;
ALTER TABLE u SET SCHEMA more;
CREATE TYPE pair AS (a int);
ALTER TYPE pair ADD ATTRIBUTE b regproc;
CREATE DOMAIN positive AS int;
ALTER DOMAIN positive ADD CHECK (VALUE > 0);
CREATE TRIGGER idle BEFORE UPDATE ON part FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
DROP TRIGGER idle ON part;
GRANT SELECT ON ALL TABLES IN SCHEMA app, more TO PUBLIC;
REVOKE SELECT ON part FROM PUBLIC;
DROP SCHEMA more CASCADE;

-- With no schema to create in, a temporary relation can still be made.
SET search_path = '';
CREATE TEMP TABLE scratch (k int);
CREATE OR REPLACE VIEW of_scratch AS TABLE scratch;
CREATE TEMP VIEW one AS SELECT 1;
CREATE OR REPLACE TEMP VIEW one AS SELECT 1;

-- A table that another role's view follows can be changed, and is still guarded.
ALTER TABLE app.followed ADD note text;
INSERT INTO app.followed VALUES (1, 2);
CREATE TABLE app.heir () INHERITS (app.followed);

\c
TABLE copy;
SET client_min_messages = warning;
DROP OWNED BY regress_user CASCADE;
DROP ROLE regress_user;
