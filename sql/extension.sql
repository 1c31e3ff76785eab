-- The schema belongs to the extension, and everybody may use it.
SELECT has_schema_privilege('public', 'wide', 'USAGE') AS usage,
       has_schema_privilege('public', 'wide', 'CREATE') AS create;

-- Nothing of ours lies in another schema, but for what must be found under any search_path.
SELECT o.type, o.identity
FROM pg_depend d, pg_identify_object(d.classid, d.objid, 0) o
WHERE d.refobjid = (SELECT oid FROM pg_extension WHERE extname = 'wide_fdw')
  AND d.deptype = 'e' AND o.schema <> 'wide'
  AND o.identity !~ '^pg_catalog\.([<=>]+|min|max)\(wide\.timeuuid';

-- psql can describe every function, view and setting.
SELECT o.type, o.identity
FROM pg_depend d, pg_identify_object(d.classid, d.objid, 0) o
WHERE d.refobjid = (SELECT oid FROM pg_extension WHERE extname = 'wide_fdw')
  AND d.deptype = 'e' AND d.classid IN ('pg_proc'::regclass, 'pg_class'::regclass)
  AND o.type <> 'composite type' AND obj_description(d.objid, d.classid::regclass::name) IS NULL
ORDER BY 1, 2;

LOAD 'wide_fdw';
SELECT name FROM pg_settings WHERE name LIKE 'wide.%' AND coalesce(short_desc, '') = '';

DROP EXTENSION wide_fdw;
SELECT to_regnamespace('wide') IS NULL AS schema_is_gone;
CREATE EXTENSION wide_fdw;
