-- User-defined types: what SQL sees of them, and what a comparison with Cassandra cannot show.
\pset format unaligned
\pset tuples_only on
\set SHOW_CONTEXT never
CREATE FUNCTION public.try(script text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM wide.cql(script);
    RETURN 'accepted';
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END $$;

SELECT wide.cql($$
    CREATE KEYSPACE shop; USE shop;
    CREATE TYPE phone (country tinyint, "Number" ascii);
    CREATE TYPE address (street text, zip int, phones frozen<list<frozen<phone>>>, tags frozen<set<text>>,);
    CREATE TYPE IF NOT EXISTS address (other int);
    CREATE TABLE people (id int PRIMARY KEY, home address, work frozen<address>,
                         past list<frozen<address>>, named map<text, frozen<address>>);
    INSERT INTO people (id, home, work, past, named) VALUES (1,
        {street: 'Mill Lane', phones: [{country: 44, "Number": '555'}], tags: {'b', 'a'}},
        {zip: null}, [{zip: 1}, {zip: 2, tags: {}}], {'club': {street: 'Quay', zip: 3}});
    SELECT * FROM people;
$$);

-- Each is a composite type, with a domain wherever a field's SQL type would not tell.
SELECT attrelid::regclass, attname, format_type(atttypid, NULL) FROM pg_attribute
WHERE attrelid IN ('phone'::regclass, 'address'::regclass, 'people'::regclass) AND attnum > 0 ORDER BY attrelid, attnum;
SELECT (home).street, (home).phones[1]."Number", (home).tags, past[2].zip, named->'club'->>'street' FROM people WHERE id = 1;
UPDATE people SET home.zip = 7, home.tags = '{z,y,z}' WHERE id = 1;
SELECT wide.cql('SELECT home.zip, home.tags, home.tags[''y''], named[''club''].street FROM people');

-- Fields one by one. A row that only UPDATE wrote goes with its last field.
SELECT wide.cql($$
    UPDATE people SET home.street = 'High Street', home.zip = 9 WHERE id = 2;
    UPDATE people SET home.zip = 10 WHERE id = 2 IF home.zip = 8;
    UPDATE people SET home.zip = 10 WHERE id = 2 IF home.zip IN (8, 9) AND home.tags = null;
    DELETE home.street FROM people WHERE id = 2;
    SELECT home FROM people WHERE id = 2;
    DELETE home.zip FROM people WHERE id = 2;
    SELECT home FROM people WHERE id = 2;
    INSERT INTO people JSON '{"id": 3, "work": {"ZIP": 4, "phones": [{"\"Number\"": "1"}]}}';
    SELECT id FROM people WHERE work = {zip: 4, phones: [{"Number": '1'}]} ALLOW FILTERING;
$$);
SELECT wide.cql('UPDATE people SET home = {street: ?, zip: ?}, work = ? WHERE id = 4', '["A", 1, {"zip": 2}]');
\set read 'SELECT wide.cql(''SELECT home, work FROM people WHERE id = 4'')'
:read;

-- A change reaches a kept plan. In jsonb a field keeps its first name, whatever takes that later.
SELECT wide.cql('ALTER TYPE address ADD floor smallint; ALTER TYPE address ADD IF NOT EXISTS floor text');
:read;
SELECT wide.cql($$
    ALTER TYPE address RENAME street TO zip AND zip TO code;
    ALTER TYPE address ADD street int;
    UPDATE people SET named['gym'] = {zip: 'Dock', code: 5, street: 6} WHERE id = 1;
    SELECT named FROM people WHERE id = 1;
$$);
SELECT named->'gym' FROM people WHERE id = 1;
ALTER TYPE address DROP ATTRIBUTE phones;
:read;
SELECT r->>'create_statement' FROM wide.cql('DESCRIBE shop') r;
SELECT wide.cql('DESCRIBE TYPES');

SELECT public.try(script) FROM unnest(ARRAY[
    'CREATE TYPE phone (a int)', 'CREATE TYPE list (a int)', 'CREATE TYPE t (a int, a text)', 'CREATE TYPE t (a counter)',
    'CREATE TYPE t (a phone)', 'CREATE TYPE t (a frozen<nothing>)', 'CREATE TYPE public.t (a frozen<shop.phone>)',
    'CREATE TABLE t (k int PRIMARY KEY, v list<phone>)',
    'CREATE TYPE loose (a list<int>); CREATE TABLE t (k int PRIMARY KEY, v loose)',
    'ALTER TYPE phone ADD self map<int, frozen<phone>>', 'ALTER TYPE phone ALTER country TYPE int',
    'ALTER TYPE phone RENAME nothing TO x', 'ALTER TYPE phone RENAME country TO "Number"',
    'ALTER TYPE IF EXISTS nothing ADD a int', 'DROP TYPE IF EXISTS nothing', 'DROP TYPE nothing', 'DROP TYPE address',
    'CREATE TYPE book (a frozen<map<int, frozen<phone>>>); DROP TYPE phone',
    'CREATE TABLE t (k int PRIMARY KEY, v map<int, frozen<phone>>); DROP TYPE phone',
    'UPDATE people SET work.code = 1 WHERE id = 1', 'UPDATE people SET home.nothing = 1 WHERE id = 1',
    'UPDATE people SET home = {''code'': 1} WHERE id = 1', 'UPDATE people SET home = {code: ''x''} WHERE id = 1',
    'UPDATE people SET named[''gym''].code = 1 WHERE id = 1', 'SELECT id.a FROM people',
    'SELECT * FROM people WHERE home.code = 1 ALLOW FILTERING', 'SELECT * FROM people WHERE home = {code: 1} ALLOW FILTERING']) script;

-- Nesting can double the fields at each level.
SELECT public.try('CREATE TYPE n0 (a int);' || string_agg(format('CREATE TYPE n%s (a frozen<n%s>, b frozen<n%2$s>);', i, i - 1), ''))
FROM generate_series(1, 40) i;

-- A type and a table may share a name, whichever comes first.
SELECT r->>'create_statement' FROM wide.cql($$
    CREATE TABLE IF NOT EXISTS phone (k int PRIMARY KEY, v frozen<phone>, m map<int, frozen<phone>>);
    CREATE TYPE people (n int);
    ALTER TABLE phone ADD p people;
    DESCRIBE TABLE phone; DESCRIBE TYPE people;
$$) r;

-- A composite type that SQL made is text in a column that SQL made, and a type like any other once CQL names it.
CREATE TYPE pair AS (a int, b text[]);
CREATE FOREIGN TABLE mixed (k int, p pair, q "people type") SERVER wide OPTIONS (partition_key 'k');
INSERT INTO mixed VALUES (1, (1, '{x}'), ROW(2));
SELECT wide.cql($$ALTER TABLE mixed ADD r pair; UPDATE mixed SET r.b = ['y'] WHERE k = 1; SELECT * FROM mixed$$);

-- Inside jsonb a field is stored by name, which SQL's renaming does not follow.
SELECT wide.cql($$CREATE TYPE spot (x int); CREATE TABLE spots (k int PRIMARY KEY, m map<int, frozen<spot>>);
                  INSERT INTO spots (k, m) VALUES (1, {1: {x: 2}})$$);
ALTER TYPE spot RENAME ATTRIBUTE x TO y;
SELECT wide.cql('SELECT m FROM spots');
ALTER TYPE spot RENAME ATTRIBUTE y TO x;
SELECT wide.cql('ALTER TYPE spot RENAME x TO y; SELECT m FROM spots');

-- Only its owner changes a type.
CREATE ROLE regress_cql_typist;
GRANT USAGE ON SCHEMA shop TO regress_cql_typist;
SET ROLE regress_cql_typist;
SELECT public.try('ALTER TYPE address ADD x int'), public.try('DROP TYPE address'), public.try('CREATE TYPE x (a int)');
RESET ROLE;

-- A keyspace goes with the types that CQL made, and no others.
SELECT public.try('DROP KEYSPACE shop');
DROP TYPE pair CASCADE;
SELECT public.try('DROP KEYSPACE shop');
DROP ROLE regress_cql_typist;
