-- Rows of: object, aspect, and a hash of that aspect's lines in order. Names of indexes and constraints do not count.
WITH object AS (SELECT unnest(:objects) AS oid),
access(oid, owner, acl) AS (
    SELECT oid, relowner, relacl FROM pg_class JOIN object USING (oid)
    UNION ALL SELECT oid, proowner, coalesce(proacl, acldefault('f', proowner)) FROM pg_proc JOIN object USING (oid)
    UNION ALL SELECT oid, typowner, coalesce(typacl, acldefault('T', typowner)) FROM pg_type JOIN object USING (oid)
    -- The defaults of the schema public differ between versions.
    UNION ALL SELECT oid, nspowner, nspacl FROM pg_namespace JOIN object USING (oid) WHERE nspname <> 'public'
), line(oid, aspect, line) AS (
    SELECT oid, 'owner', pg_get_userbyid(owner)::text FROM access
    UNION ALL
    SELECT oid, 'grants', concat_ws(' ', grantee::regrole, privilege_type, is_grantable) FROM access, aclexplode(acl)
    WHERE grantee <> owner AND privilege_type <> 'MAINTAIN'
    UNION ALL
    SELECT oid, 'grants', concat_ws(' ', attname, grantee::regrole, privilege_type) FROM object JOIN pg_attribute ON attrelid = oid, aclexplode(attacl)
    UNION ALL
    SELECT oid, 'kind', relkind::text FROM pg_class JOIN object USING (oid)
    UNION ALL
    SELECT oid, 'row security', relforcerowsecurity::text FROM pg_class JOIN object USING (oid) WHERE relrowsecurity
    UNION ALL
    SELECT polrelid, 'row security', concat_ws(' ', polcmd, polpermissive, polroles::regrole[], pg_get_expr(polqual, polrelid),
                                               pg_get_expr(polwithcheck, polrelid))
    FROM pg_policy WHERE polrelid IN (TABLE object)
    UNION ALL
    SELECT attrelid, 'columns', concat_ws(' ', attname, format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated, pg_get_expr(adbin, adrelid))
    FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
    WHERE attrelid IN (TABLE object) AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT indrelid, 'indexes', indisunique || substr(definition, strpos(definition, ' USING ')) FROM pg_index, pg_get_indexdef(indexrelid) definition
    WHERE indrelid IN (TABLE object) AND indisvalid
    UNION ALL
    SELECT greatest(conrelid, contypid), 'constraints', pg_get_constraintdef(oid) FROM pg_constraint
    WHERE greatest(conrelid, contypid) IN (TABLE object) AND contype IN ('c', 'f', 'p', 'u', 'x')
    UNION ALL
    SELECT tgrelid, 'triggers', concat_ws(' ', tgname, tgfoid::regproc, tgtype, tgenabled) FROM pg_trigger
    WHERE tgrelid IN (TABLE object) AND (NOT tgisinternal OR tgconstraint = 0)
    UNION ALL
    SELECT inhparent, 'partitions', concat_ws(' ', inhrelid::regclass, pg_get_expr(relpartbound, 0))
    FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent IN (TABLE object) AND relispartition
    UNION ALL
    SELECT oid, 'query', pg_get_viewdef(oid) FROM pg_class JOIN object USING (oid) WHERE relkind IN ('v', 'm')
    UNION ALL
    SELECT oid, 'body', concat_ws(' ', prosrc, prosecdef, provolatile, proconfig, prorettype::regtype) FROM pg_proc JOIN object USING (oid)
    UNION ALL
    SELECT oid, 'attributes', concat_ws(' ', row_number() OVER (PARTITION BY oid ORDER BY attnum), format_type(atttypid, atttypmod))
    FROM pg_type JOIN object USING (oid) JOIN pg_attribute ON attrelid = typrelid AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT seqrelid, 'limits', concat_ws(' ', seqincrement, seqmin, seqmax, seqcycle) FROM pg_sequence WHERE seqrelid IN (TABLE object)
)
SELECT oid, aspect, sha256(textsend(string_agg(line, E'\n' ORDER BY line COLLATE "C"))) FROM line GROUP BY oid, aspect
