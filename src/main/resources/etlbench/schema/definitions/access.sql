-- Owners and grants. The order in which grants were made does not count, and the owner's are written without its name.
WITH owned(catalog, oid, name, owner, kind, acl) AS (
    SELECT * FROM (
        SELECT tableoid, oid, '', relowner, CASE relkind WHEN 'S' THEN 's' ELSE 'r' END, relacl FROM pg_class
        UNION ALL SELECT tableoid, oid, '', nspowner, 'n', nspacl FROM pg_namespace
        UNION ALL SELECT tableoid, oid, '', typowner, 'T', typacl FROM pg_type
        UNION ALL SELECT tableoid, oid, '', proowner, 'f', proacl FROM pg_proc WHERE oid >= 16384
        UNION ALL SELECT tableoid, oid, '', lanowner, 'l', lanacl FROM pg_language
        UNION ALL SELECT tableoid, oid, '', fdwowner, 'F', fdwacl FROM pg_foreign_data_wrapper
        UNION ALL SELECT tableoid, oid, '', srvowner, 'S', srvacl FROM pg_foreign_server
        UNION ALL SELECT tableoid, oid, '', defaclrole, NULL, defaclacl FROM pg_default_acl
        UNION ALL SELECT tableoid, oid, '', oprowner, NULL, NULL FROM pg_operator
        UNION ALL SELECT tableoid, oid, '', opcowner, NULL, NULL FROM pg_opclass
        UNION ALL SELECT tableoid, oid, '', opfowner, NULL, NULL FROM pg_opfamily
        UNION ALL SELECT tableoid, oid, '', collowner, NULL, NULL FROM pg_collation WHERE oid >= 16384
        UNION ALL SELECT tableoid, oid, '', conowner, NULL, NULL FROM pg_conversion
        UNION ALL SELECT tableoid, oid, '', cfgowner, NULL, NULL FROM pg_ts_config
        UNION ALL SELECT tableoid, oid, '', dictowner, NULL, NULL FROM pg_ts_dict
        UNION ALL SELECT tableoid, oid, '', evtowner, NULL, NULL FROM pg_event_trigger
        UNION ALL SELECT tableoid, oid, '', pubowner, NULL, NULL FROM pg_publication
        UNION ALL SELECT 'pg_class'::regclass::oid, stxrelid, 'statistics ' || stxname, stxowner, NULL, NULL FROM pg_statistic_ext
        UNION ALL SELECT 'pg_class'::regclass::oid, attrelid, 'column ' || attname, (SELECT relowner FROM pg_class WHERE oid = attrelid), 'c', attacl
                  FROM pg_attribute WHERE attacl IS NOT NULL AND NOT attisdropped
    ) object WHERE wanted(oid))
-- A column's sequence always has its table's owner.
SELECT catalog, oid, 'OWNER', name, 0::oid, 0::oid, pg_get_userbyid(owner)::text FROM owned
WHERE CASE kind WHEN 'c' THEN false WHEN 's' THEN NOT EXISTS (
    SELECT FROM pg_depend WHERE classid = catalog AND objid = owned.oid AND deptype IN ('a', 'i')) ELSE true END
UNION ALL
SELECT catalog, oid, 'GRANT', name, 0, 0, (SELECT string_agg(line, '; ' ORDER BY recipient COLLATE "C", line COLLATE "C") FROM (
    SELECT recipient, concat(
        CASE WHEN count(*) = (SELECT count(*) FROM aclexplode(acldefault('r', 10))) THEN 'ALL'
             ELSE string_agg(privilege_type, ', ' ORDER BY privilege_type COLLATE "C") END,
        ' to ', recipient, CASE WHEN is_grantable THEN ' with grant option' END,
        CASE WHEN grantor <> owner THEN ' from ' || pg_get_userbyid(grantor) END) AS line
    FROM aclexplode(nullif(coalesce(acl, acldefault(kind::"char", owner)), '{}')),
         concat(CASE grantee WHEN 0 THEN 'PUBLIC' WHEN owner THEN 'the owner' ELSE pg_get_userbyid(grantee)::text END) recipient
    GROUP BY recipient, grantor, is_grantable) grants)
FROM owned WHERE kind IS NOT NULL OR acl IS NOT NULL
