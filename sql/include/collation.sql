-- A collation that does not count as byte order, even on a server without ICU.
DO $$
BEGIN
    CREATE COLLATION linguistic FROM "en-x-icu";
EXCEPTION WHEN undefined_object THEN
    CREATE COLLATION linguistic (locale = 'C.utf8');
END $$;
