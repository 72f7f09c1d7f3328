-- Tables, views and sequences. A row is: the object's catalog and OID, the kind of part, its name, its catalog and OID, its text.
-- No look-up in pg_depend names refclassid: after a restore, with old statistics, the planner would then take the wrong index.
SELECT c.tableoid, c.oid, part, '', c.tableoid, c.oid, text
FROM pg_class c, LATERAL (VALUES
    ('OBJECT', CASE
        WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid)
        WHEN relkind = 'S' THEN (
            SELECT format('AS %s START %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s %s', seqtypid::regtype, seqstart,
                          seqincrement, seqmin, seqmax, seqcache, CASE WHEN seqcycle THEN 'CYCLE' ELSE 'NO CYCLE' END)
            FROM pg_sequence WHERE seqrelid = c.oid)
        WHEN relkind = 'f' THEN (
            SELECT 'SERVER ' || quote_ident(srvname) FROM pg_foreign_table JOIN pg_foreign_server s ON s.oid = ftserver
            WHERE ftrelid = c.oid)
        WHEN reloftype <> 0 THEN 'a table OF ' || reloftype::regtype END),
    -- UNLOGGED has no effect on a partitioned table, and version 18 refuses it.
    ('PERSISTENCE', CASE WHEN relkind IN ('r', 'p', 'S') THEN CASE WHEN relpersistence = 'u' AND relkind <> 'p' THEN 'UNLOGGED' ELSE 'LOGGED' END END),
    ('PARTITION_KEY', CASE WHEN relkind = 'p' THEN pg_get_partkeydef(c.oid) END),
    ('INHERITANCE', (
        SELECT CASE WHEN relispartition THEN 'PARTITION OF ' ELSE 'INHERITS ' END
               || string_agg(inhparent::regclass::text, ', ' ORDER BY inhseqno) || coalesce(' ' || pg_get_expr(relpartbound, 0), '')
        FROM pg_inherits WHERE inhrelid = c.oid)),
    ('OWNED_BY', CASE WHEN relkind = 'S' THEN (
        SELECT format('%s (%I)', attrelid::regclass, attname) FROM pg_depend JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
        WHERE classid = c.tableoid AND objid = c.oid AND deptype IN ('a', 'i')) END),
    ('OPTIONS', concat_ws(', ',
        (SELECT 'USING ' || quote_ident(amname) FROM pg_am WHERE oid = relam AND amname <> 'heap'),
        -- A dump moves a view's check option to the end.
        (SELECT string_agg(option, ', ' ORDER BY starts_with(option, 'check_option='), ordinality) FROM unnest(reloptions) WITH ORDINALITY option),
        (SELECT 'toast.' || array_to_string(toast.reloptions, ', toast.') FROM pg_class toast WHERE toast.oid = c.reltoastrelid),
        (SELECT string_agg(option, ', ' ORDER BY option COLLATE "C") FROM pg_foreign_table, unnest(ftoptions) option WHERE ftrelid = c.oid))),
    ('TABLESPACE', (SELECT spcname::text FROM pg_tablespace WHERE oid = reltablespace)),
    ('ROW_SECURITY', concat_ws(', ', CASE WHEN relrowsecurity THEN 'ENABLED' END, CASE WHEN relforcerowsecurity THEN 'FORCED' END)),
    ('CLUSTER', (SELECT 'CLUSTER ON ' || quote_ident(i.relname) FROM pg_index JOIN pg_class i ON i.oid = indexrelid
                 WHERE indrelid = c.oid AND indisclustered)),
    ('REPLICA_IDENTITY', CASE WHEN relkind IN ('r', 'p', 'm') THEN CASE relreplident WHEN 'f' THEN 'FULL' WHEN 'n' THEN 'NOTHING' WHEN 'i' THEN (
        SELECT 'USING INDEX ' || quote_ident(i.relname) FROM pg_index JOIN pg_class i ON i.oid = indexrelid
        WHERE indrelid = c.oid AND indisreplident) END END)
) entry(part, text)
WHERE wanted(c.oid)

UNION ALL
SELECT 'pg_class'::regclass::oid, indrelid, part, i.relname::text, i.tableoid, i.oid, text
FROM pg_index JOIN pg_class i ON i.oid = indexrelid, LATERAL (VALUES
    -- The index of a constraint is described by that constraint.
    ('INDEX', CASE WHEN NOT EXISTS (SELECT FROM pg_depend WHERE classid = i.tableoid AND objid = i.oid AND deptype = 'i')
        THEN pg_get_indexdef(i.oid) || CASE WHEN indisvalid THEN '' WHEN relkind = 'I' THEN ' (incomplete)' ELSE ' (invalid)' END END),
    ('INDEX_OPTIONS', concat_ws(', ',
        CASE WHEN relispartition THEN (SELECT 'attached to ' || inhparent::regclass FROM pg_inherits WHERE inhrelid = i.oid) END,
        CASE WHEN indexprs IS NOT NULL THEN (
            SELECT string_agg(format('column %s STATISTICS %s', attnum, attstattarget), ', ' ORDER BY attnum)
            FROM pg_attribute WHERE attrelid = i.oid AND attstattarget >= 0) END)),
    ('TABLESPACE', (SELECT spcname::text FROM pg_tablespace WHERE oid = reltablespace))
) entry(part, text)
WHERE wanted(indrelid) AND (indisvalid OR relkind = 'I' OR part = 'INDEX')

UNION ALL
-- A partition's copy of its parent's trigger counts only where it was switched on or off by itself.
SELECT 'pg_class'::regclass::oid, tgrelid, 'TRIGGER', tgname::text, t.tableoid, t.oid,
       pg_get_triggerdef(t.oid) || CASE tgenabled WHEN 'D' THEN ' (disabled)' WHEN 'R' THEN ' (replica)' WHEN 'A' THEN ' (always)' ELSE '' END
FROM pg_trigger t
WHERE wanted(tgrelid) AND NOT (tgisinternal AND tgfoid < 16384 AND tgconstraint <> 0)
  AND coalesce((SELECT parent.tgenabled <> t.tgenabled FROM pg_depend JOIN pg_trigger parent ON parent.oid = refobjid
                WHERE classid = t.tableoid AND objid = t.oid AND deptype = 'P'), NOT tgisinternal)

UNION ALL
SELECT 'pg_class'::regclass::oid, ev_class, 'RULE', rulename::text, tableoid, oid,
       pg_get_ruledef(oid) || CASE ev_enabled WHEN 'D' THEN ' (disabled)' WHEN 'R' THEN ' (replica)' WHEN 'A' THEN ' (always)' ELSE '' END
FROM pg_rewrite WHERE wanted(ev_class) AND ev_type <> '1'

UNION ALL
SELECT 'pg_class'::regclass::oid, polrelid, 'POLICY', polname::text, tableoid, oid, concat_ws(' ',
    CASE WHEN NOT polpermissive THEN 'AS RESTRICTIVE' END,
    'FOR', CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
    'TO', coalesce((SELECT string_agg(quote_ident(rolname), ', ' ORDER BY rolname) FROM pg_roles WHERE oid = ANY (polroles)), 'PUBLIC'),
    'USING (' || pg_get_expr(polqual, polrelid) || ')', 'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')
FROM pg_policy WHERE wanted(polrelid)

UNION ALL
SELECT 'pg_class'::regclass::oid, stxrelid, 'STATISTICS', stxname::text, tableoid, oid, concat(
    pg_get_statisticsobjdef(oid)
    , ' STATISTICS ' || nullif(stxstattarget, -1) -- since 13
    )
FROM pg_statistic_ext WHERE wanted(stxrelid)
