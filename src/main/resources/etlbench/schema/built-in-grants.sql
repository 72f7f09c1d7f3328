-- How the grants on the server's own objects and on those of extensions differ from what they came with.
-- Rows of: the object as GRANT names it, whether the grant was added or revoked, the privilege with any column, the grantee, the grant option.
-- The owner's own grants change with the owner, and MAINTAIN with the version.
WITH object(catalog, oid, number, attname, keyword, kind, owner, schema, acl) AS (
    SELECT tableoid, oid, 0, NULL::name, CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, CASE relkind WHEN 'S' THEN 's' ELSE 'r' END,
           relowner, relnamespace, relacl FROM pg_class
    UNION ALL SELECT c.tableoid, c.oid, attnum, attname, 'TABLE', 'c', relowner, relnamespace, attacl
              FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE NOT attisdropped
    UNION ALL SELECT tableoid, oid, 0, NULL, 'ROUTINE', 'f', proowner, pronamespace, proacl FROM pg_proc
    UNION ALL SELECT tableoid, oid, 0, NULL, 'TYPE', 'T', typowner, typnamespace, typacl FROM pg_type
    UNION ALL SELECT tableoid, oid, 0, NULL, 'SCHEMA', 'n', nspowner, oid, nspacl FROM pg_namespace
    UNION ALL SELECT tableoid, oid, 0, NULL, 'LANGUAGE', 'l', lanowner, 0, lanacl FROM pg_language
    UNION ALL SELECT tableoid, oid, 0, NULL, 'FOREIGN DATA WRAPPER', 'F', fdwowner, 0, fdwacl FROM pg_foreign_data_wrapper
), changed AS MATERIALIZED (
    SELECT o.*, coalesce(initprivs, acldefault(kind::"char", owner)) AS initial
    FROM object o LEFT JOIN pg_init_privs ON (classoid, objoid, objsubid) = (catalog, o.oid, number)
    WHERE acl IS NOT NULL AND acl IS DISTINCT FROM initprivs
      AND (schema = 'pg_catalog'::regnamespace OR EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (catalog, o.oid, 'e')))
)
SELECT keyword || ' ' || (pg_identify_object(catalog, oid, 0)).identity, bool_and(added),
       concat(privilege_type, ' (' || quote_ident(attname) || ')'), CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, is_grantable
FROM changed, LATERAL (VALUES (true, acl), (false, initial)) side(added, list), aclexplode(nullif(list, '{}'))
WHERE grantee <> grantor AND privilege_type <> 'MAINTAIN'
GROUP BY 1, 3, 4, 5 HAVING bool_and(added) = bool_or(added)
ORDER BY 1, 4, 3
