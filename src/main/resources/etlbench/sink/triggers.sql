-- The server's own triggers belong to constraints. A partition's copy of a user's trigger was internal before 15.
WITH member AS (
    SELECT t AS oid FROM unnest(:tables) t UNION SELECT relid FROM unnest(:tables) t, pg_partition_tree(t)
), switch(relation, kind, name, state) AS (
    SELECT tgrelid, 'TRIGGER', tgname, tgenabled FROM pg_trigger WHERE NOT tgisinternal OR tgconstraint = 0
    UNION ALL
    SELECT ev_class, 'RULE', rulename, ev_enabled FROM pg_rewrite WHERE ev_type IN ('2', '3', '4')
)
SELECT format('ALTER TABLE ONLY %s DISABLE %s %I', relation::regclass, kind, name), 'ENABLE',
       format('the %s %I of %s', lower(kind), name, relation::regclass),
       format('ALTER TABLE ONLY %s ENABLE %s %s %I', relation::regclass,
              CASE state WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END, kind, name),
       NULL
FROM switch WHERE state <> 'D' AND relation IN (TABLE member)
