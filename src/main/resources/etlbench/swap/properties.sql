-- What the tables have and their copies lack, and the materialized views and functions that go with the tables.
-- Rows of: whether it runs before the tables are dropped, and a statement.
-- The others run once the copies bear the tables' names. Columns that not every version has are read through to_jsonb.
WITH RECURSIVE member AS (
    SELECT *, oid::regclass::text AS name, format('ALTER TABLE ONLY %s ', oid::regclass) AS altering FROM pg_class WHERE oid = ANY (:tables)
), sequence AS (
    SELECT s.*, c.relacl, c.relowner, c.relpersistence, deptype, altering, m.name AS table_name, attname, attidentity,
           seqrelid::regclass::text AS name, 'bench.sequence_' || seqrelid AS setting
    FROM pg_depend JOIN pg_sequence s ON seqrelid = objid JOIN pg_class c ON c.oid = seqrelid JOIN member m ON m.oid = refobjid
    JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
    WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype IN ('a', 'i')
), routine AS (
    SELECT *, oid::regprocedure::text AS name FROM pg_proc WHERE oid IN (
        SELECT objid FROM pg_depend, member m LEFT JOIN pg_type t ON t.oid = reltype
        WHERE classid = 'pg_proc'::regclass AND (refclassid, refobjid) IN (
            ('pg_class'::regclass, m.oid), ('pg_type'::regclass, reltype), ('pg_type'::regclass, typarray)))
), foreign_key AS (
    SELECT oid, conrelid, 0 AS depth FROM pg_constraint
    WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY (:tables) AND confrelid <> ALL (:tables)
    UNION ALL
    SELECT c.oid, c.conrelid, depth + 1 FROM foreign_key k JOIN pg_constraint c ON conparentid = k.oid AND c.conrelid <> k.conrelid
), trigger AS (
    SELECT t.*, altering, EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (t.tableoid, t.oid) AND refclassid = classid) AS inherited
    FROM pg_trigger t JOIN member m ON m.oid = tgrelid WHERE NOT tgisinternal OR tgconstraint = 0
), granted(object, owner, acl) AS (
    SELECT 'TABLE ' || name, relowner, relacl FROM member
    UNION ALL SELECT 'SEQUENCE ' || name, relowner, relacl FROM sequence WHERE deptype = 'i'
    UNION ALL SELECT 'ROUTINE ' || name, proowner, coalesce(proacl, acldefault('f', proowner)) FROM routine
), part(catalog, oid) AS (
    SELECT 'pg_class'::regclass, oid FROM member
    UNION ALL SELECT 'pg_class'::regclass, indexrelid FROM pg_index WHERE indrelid = ANY (:tables)
    UNION ALL SELECT 'pg_class'::regclass, seqrelid FROM sequence WHERE deptype = 'i'
    UNION ALL SELECT tableoid, oid FROM pg_constraint WHERE conrelid = ANY (:tables)
    UNION ALL SELECT 'pg_trigger'::regclass, oid FROM trigger
    UNION ALL SELECT 'pg_proc'::regclass, oid FROM routine
    UNION ALL SELECT tableoid, oid FROM pg_rewrite WHERE ev_class = ANY (:tables)
    UNION ALL SELECT tableoid, oid FROM pg_policy WHERE polrelid = ANY (:tables)
    UNION ALL SELECT tableoid, oid FROM pg_statistic_ext WHERE stxrelid = ANY (:tables)
), statement(stage, position, sql) AS (
    -- A serial's sequence stays. That of an identity goes with its table, and is made again where it stood.
    SELECT 0, 0::int8, format('ALTER SEQUENCE %s OWNED BY NONE', name) FROM sequence WHERE deptype = 'a'
    UNION ALL
    SELECT 0, 0, format('SELECT set_config(%L, last_value || '' '' || is_called, true) FROM %s', setting, name) FROM sequence WHERE deptype = 'i'
    UNION ALL
    SELECT 0, 1, 'DROP ROUTINE ' || name FROM routine
    UNION ALL
    SELECT 0, 2, 'DROP MATERIALIZED VIEW ' || string_agg(name, ', ') FROM member WHERE relkind = 'm' HAVING count(*) > 0
    UNION ALL
    -- One that reads another was made after it.
    SELECT 1, oid::int8, format('SET LOCAL default_tablespace = %L; CREATE MATERIALIZED VIEW %s %s AS %s WITH NO DATA; %s',
        coalesce((SELECT spcname FROM pg_tablespace WHERE oid = reltablespace), ''), name, 'WITH (' || array_to_string(reloptions, ', ') || ')',
        rtrim(pg_get_viewdef(oid), ';'), (SELECT string_agg(pg_get_indexdef(indexrelid), ';') FROM pg_index WHERE indrelid = m.oid))
    FROM member m WHERE relkind = 'm'
    UNION ALL
    SELECT 2, -2, format('%s; ALTER ROUTINE %s OWNER TO %s', pg_get_functiondef(oid), name, proowner::regrole) FROM routine
    UNION ALL
    SELECT 2, -1, format('ALTER TABLE %s OWNER TO %s', name, relowner::regrole) FROM member WHERE pg_get_userbyid(relowner) <> current_user
    UNION ALL
    SELECT 2, 0, format('ALTER SEQUENCE %s OWNED BY %s.%I', name, table_name, attname) FROM sequence WHERE deptype = 'a'
    UNION ALL
    SELECT 2, 0, format('ALTER TABLE %s ALTER %I ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s START %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s %s CYCLE);'
        || 'SELECT setval(%4$L, split_part(current_setting(%11$L), '' '', 1)::int8, split_part(current_setting(%11$L), '' '', 2)::bool)',
        table_name, attname, CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, name,
        seqstart, seqincrement, seqmin, seqmax, seqcache, CASE WHEN NOT seqcycle THEN 'NO' END, setting)
    FROM sequence WHERE deptype = 'i'
    UNION ALL
    SELECT 3, 0, format('%s ALTER %I SET DEFAULT %s', altering, attname, pg_get_expr(adbin, adrelid))
    FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) JOIN member m ON m.oid = adrelid WHERE attgenerated = ''
    UNION ALL
    SELECT 4, -depth, format('ALTER TABLE %s ADD CONSTRAINT %I %s', c.conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM foreign_key JOIN pg_constraint c USING (oid)
    UNION ALL
    SELECT 5, 0, pg_get_triggerdef(oid) FROM trigger WHERE NOT inherited
    UNION ALL
    SELECT 5, 0, pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_class = ANY (:tables) AND rulename <> '_RETURN'
    UNION ALL
    SELECT 5, 0, concat(pg_get_statisticsobjdef(oid), format('; ALTER STATISTICS %s OWNER TO %s', name, stxowner::regrole),
        CASE WHEN target >= 0 THEN format('; ALTER STATISTICS %s SET STATISTICS %s', name, target) END)
    FROM pg_statistic_ext x, format('%s.%I', stxnamespace::regnamespace, stxname) name, CAST(to_jsonb(x) ->> 'stxstattarget' AS int) target
    WHERE stxrelid = ANY (:tables)
    UNION ALL
    SELECT 5, 0, format('CREATE POLICY %I ON %s AS %s FOR %s TO %s %s %s', polname, polrelid::regclass,
        CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
        CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
        (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ') FROM unnest(polroles) role),
        'USING (' || pg_get_expr(polqual, polrelid) || ')', 'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')
    FROM pg_policy WHERE polrelid = ANY (:tables)
    UNION ALL
    SELECT 6, 0, format('%s %s %s %I', altering,
        CASE state WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' ELSE 'ENABLE REPLICA' END, kind, name)
    FROM (SELECT altering, 'TRIGGER', tgname, tgenabled FROM trigger
          UNION ALL SELECT altering, 'RULE', rulename, ev_enabled FROM pg_rewrite JOIN member m ON m.oid = ev_class) switch(altering, kind, name, state)
    WHERE state <> 'O'
    UNION ALL
    SELECT 7, 0, altering || setting FROM member m, LATERAL (
        SELECT 'ENABLE ROW LEVEL SECURITY' WHERE relrowsecurity
        UNION ALL SELECT 'FORCE ROW LEVEL SECURITY' WHERE relforcerowsecurity
        UNION ALL SELECT 'REPLICA IDENTITY ' || CASE m.relreplident WHEN 'f' THEN 'FULL' ELSE 'NOTHING' END WHERE m.relreplident IN ('f', 'n')
        UNION ALL SELECT format('%s %I', use, i.relname) FROM pg_index JOIN pg_class i ON i.oid = indexrelid,
                  LATERAL (SELECT 'CLUSTER ON' WHERE indisclustered UNION ALL SELECT 'REPLICA IDENTITY USING INDEX' WHERE indisreplident) u(use)
                  WHERE indrelid = m.oid) s(setting)
    UNION ALL
    -- Default privileges may have given the new objects grants of their own.
    SELECT 8, 0, format('REVOKE ALL ON %s FROM PUBLIC, %s', object, (
        SELECT string_agg(role::regrole::text, ', ') FROM (SELECT owner UNION SELECT grantee FROM pg_default_acl, aclexplode(defaclacl) WHERE grantee <> 0) r(role)))
    FROM granted WHERE acl IS NOT NULL OR EXISTS (SELECT FROM pg_default_acl)
    UNION ALL
    SELECT 9, 0, format('GRANT ALL ON %s TO %s', object, owner::regrole) FROM granted WHERE acl IS NULL AND EXISTS (SELECT FROM pg_default_acl)
    UNION ALL
    SELECT 9, ordinality, format('GRANT %s %s ON %s TO %s %s', privilege_type, columns, object,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
    FROM (SELECT object, NULL, acl FROM granted
          UNION ALL SELECT 'TABLE ' || name, format('(%I)', attname), attacl FROM member JOIN pg_attribute ON attrelid = oid AND NOT attisdropped) g(object, columns, acl),
         aclexplode(acl) WITH ORDINALITY
    UNION ALL
    SELECT 10, 0, format('COMMENT ON %s %s IS %L',
        regexp_replace(type, '^.* (column|constraint)$|^(statistics) object$', '\1\2'),
        identity, description)
    FROM part JOIN pg_description ON (classoid, objoid) = (catalog, oid), pg_identify_object(classoid, objoid, objsubid)
)
SELECT stage = 0, sql FROM statement ORDER BY stage, position
