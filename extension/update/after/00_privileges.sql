DO $$
DECLARE
    remade record;
    item record;
BEGIN
    FOR remade IN
        SELECT p.oid::regprocedure AS routine, old.proacl
        FROM wide._old_routines AS old
        JOIN pg_proc AS p ON p.proname = old.proname AND p.pronamespace = 'wide'::regnamespace
        WHERE old.proacl IS NOT NULL AND old.routine NOT IN (SELECT oid FROM pg_proc)
          AND p.oid NOT IN (SELECT routine FROM wide._old_routines)
    LOOP
        EXECUTE format('REVOKE ALL ON ROUTINE %s FROM PUBLIC', remade.routine);
        FOR item IN SELECT * FROM aclexplode(remade.proacl) LOOP
            EXECUTE format('GRANT EXECUTE ON ROUTINE %s TO %s %s', remade.routine,
                           coalesce(nullif(item.grantee, 0)::regrole::text, 'PUBLIC'),
                           CASE WHEN item.is_grantable THEN 'WITH GRANT OPTION' END);
        END LOOP;

        -- What a script grants counts as the extension's own, and pg_dump would leave it out.
        DELETE FROM pg_init_privs WHERE classoid = 'pg_proc'::regclass AND objoid = remade.routine;
    END LOOP;
END
$$;
DROP TABLE wide._old_routines;
