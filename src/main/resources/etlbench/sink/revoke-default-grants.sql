DO $$DECLARE statement text;
BEGIN
    FOR statement IN
        SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', object, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
        FROM (SELECT 'SCHEMA ' || nspname, nspacl FROM pg_catalog.pg_namespace WHERE nspname = :schema
              UNION ALL
              SELECT 'TABLE ' || oid::regclass, relacl FROM pg_catalog.pg_class
              WHERE relnamespace = :schema::regnamespace AND EXISTS (SELECT FROM pg_catalog.pg_default_acl)) granted(object, acl),
             pg_catalog.aclexplode(acl)
        WHERE grantee <> grantor
    LOOP
        EXECUTE statement;
    END LOOP;
END$$
