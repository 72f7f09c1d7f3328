-- An object's grants, in the order in which they were made and with those on columns last. The parameters are its catalog and OID.
-- Rows of: the object as GRANT names it, its owner, the column, the grantor, the grantee, the privileges, and whether they can be passed on.
WITH object(catalog, oid, keyword, kind, owner, acl) AS (
    SELECT * FROM (
        SELECT tableoid, oid, CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, CASE relkind WHEN 'S' THEN 's' ELSE 'r' END, relowner, relacl FROM pg_class
        UNION ALL SELECT tableoid, oid, 'SCHEMA', 'n', nspowner, nspacl FROM pg_namespace
        UNION ALL SELECT tableoid, oid, 'TYPE', 'T', typowner, typacl FROM pg_type
        UNION ALL SELECT tableoid, oid, 'ROUTINE', 'f', proowner, proacl FROM pg_proc
        UNION ALL SELECT tableoid, oid, 'LANGUAGE', 'l', lanowner, lanacl FROM pg_language
        UNION ALL SELECT tableoid, oid, 'FOREIGN DATA WRAPPER', 'F', fdwowner, fdwacl FROM pg_foreign_data_wrapper
        UNION ALL SELECT tableoid, oid, 'FOREIGN SERVER', 'S', srvowner, srvacl FROM pg_foreign_server
    ) o WHERE tableoid = ?::oid AND oid = ?::oid
), list(number, attname, acl, everything) AS (
    SELECT 0, NULL::name, coalesce(acl, acldefault(kind::"char", owner)),
           (SELECT count(*) FROM aclexplode(acldefault(kind::"char", owner)) WHERE grantee = owner) FROM object
    UNION ALL
    SELECT attnum, attname, attacl, 0 FROM object JOIN pg_attribute ON attrelid = oid AND catalog = 'pg_class'::regclass WHERE NOT attisdropped
)
SELECT keyword || ' ' || (pg_identify_object(catalog, oid, 0)).identity, owner::regrole::text, item.*
FROM object LEFT JOIN LATERAL (
    SELECT attname, grantor::regrole::text, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
           CASE WHEN count(*) = everything THEN 'ALL' ELSE string_agg(privilege_type, ',') END, is_grantable, number, min(ordinality) AS position
    FROM list, aclexplode(nullif(list.acl, '{}')) WITH ORDINALITY
    GROUP BY number, attname, everything, grantor, grantee, is_grantable
) item ON true
ORDER BY number, position
