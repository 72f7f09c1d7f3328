-- Rows of: an entry of pg_default_acl, and the SQL that removes it by going back to the server's defaults.
SELECT oid, concat_ws('; ',
    (SELECT format('%s REVOKE ALL ON %s FROM %s', altering, objects, string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', '))
     FROM aclexplode(defaclacl) HAVING count(*) > 0),
    CASE WHEN defaclnamespace = 0 THEN format('%s GRANT ALL ON %s TO %s%s', altering, objects, defaclrole::regrole,
                                              CASE WHEN defaclobjtype IN ('f', 'T') THEN ', PUBLIC' END) END)
FROM pg_default_acl,
concat('ALTER DEFAULT PRIVILEGES FOR ROLE ', defaclrole::regrole, ' IN SCHEMA ' || nullif(defaclnamespace, 0)::regnamespace::text) altering,
concat(CASE defaclobjtype WHEN 'r' THEN 'TABLES' WHEN 'S' THEN 'SEQUENCES' WHEN 'f' THEN 'FUNCTIONS' WHEN 'T' THEN 'TYPES'
                          WHEN 'n' THEN 'SCHEMAS' WHEN 'L' THEN 'LARGE OBJECTS' END) objects
