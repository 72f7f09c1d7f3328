-- A check that is NOT VALID still refuses new rows, and the source may hold rows that break it. Heirs and partitions
-- have copies, which go and come back with the one where it was declared.
WITH RECURSIVE ancestor AS (
    SELECT t AS oid FROM unnest(:tables) t
    UNION SELECT relid FROM unnest(:tables) t, pg_partition_tree(t)
), lineage AS (
    TABLE ancestor UNION SELECT inhparent FROM lineage JOIN pg_inherits ON inhrelid = lineage.oid
), family AS (
    SELECT oid AS top, oid, conrelid, conname, connoinherit FROM pg_constraint
    WHERE contype IN ('c', 'n') AND NOT convalidated AND coninhcount = 0 AND conrelid IN (TABLE lineage)
    UNION
    SELECT top, c.oid, c.conrelid, c.conname, c.connoinherit
    FROM family JOIN pg_inherits ON inhparent = family.conrelid AND NOT family.connoinherit
    JOIN pg_constraint c ON c.conrelid = inhrelid AND c.conname = family.conname AND NOT c.conislocal
)
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', top.conrelid::regclass, top.conname), 'ENABLE',
       format('the check %I of %s', c.conname, c.conrelid::regclass),
       CASE WHEN c.oid = top.oid THEN format('ALTER TABLE %s ADD CONSTRAINT %I %s;', c.conrelid::regclass, c.conname, pg_get_constraintdef(c.oid))
            WHEN c.convalidated THEN format('ALTER TABLE %s VALIDATE CONSTRAINT %I;', c.conrelid::regclass, c.conname)
            ELSE '' END
       || format('COMMENT ON CONSTRAINT %I ON %s IS %L', c.conname, c.conrelid::regclass, obj_description(c.oid, 'pg_constraint')),
       NULL
FROM family JOIN pg_constraint c USING (oid) JOIN pg_constraint top ON top.oid = family.top
ORDER BY top.oid, c.oid <> top.oid
