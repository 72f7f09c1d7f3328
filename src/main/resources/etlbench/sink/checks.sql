-- A check that is NOT VALID still refuses new rows, and the source may hold rows that break it. One that calls a
-- function which is not immutable may read a table that is still empty. Heirs and partitions have copies, which go and
-- come back with the one where it was declared.
WITH RECURSIVE member AS (
    SELECT t AS oid FROM unnest(:tables) t
    UNION SELECT relid FROM unnest(:tables) t, pg_partition_tree(t)
), lineage AS (
    TABLE member UNION SELECT inhparent FROM lineage JOIN pg_inherits ON inhrelid = lineage.oid
), family AS (
    SELECT oid AS top, oid, conrelid, conname, connoinherit FROM pg_constraint c
    WHERE contype IN ('c', 'n') AND coninhcount = 0 AND conrelid IN (TABLE lineage)
      AND (NOT convalidated OR EXISTS (
          SELECT FROM pg_depend JOIN pg_proc p ON refclassid = p.tableoid AND refobjid = p.oid
          WHERE classid = c.tableoid AND objid = c.oid AND provolatile <> 'i'))
    UNION
    SELECT top, c.oid, c.conrelid, c.conname, c.connoinherit
    FROM family JOIN pg_inherits ON inhparent = family.conrelid AND NOT family.connoinherit
    JOIN pg_constraint c ON c.conrelid = inhrelid AND c.conname = family.conname AND NOT c.conislocal
)
SELECT removal, 'ENABLE', subject, sql, NULL FROM (
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', top.conrelid::regclass, top.conname),
           format('the check %I of %s', c.conname, c.conrelid::regclass),
           CASE WHEN c.oid = top.oid THEN format('ALTER TABLE %s ADD CONSTRAINT %I %s;', c.conrelid::regclass, c.conname, pg_get_constraintdef(c.oid))
                WHEN c.convalidated THEN format('ALTER TABLE %s VALIDATE CONSTRAINT %I;', c.conrelid::regclass, c.conname)
                ELSE '' END
           || format('COMMENT ON CONSTRAINT %I ON %s IS %L', c.conname, c.conrelid::regclass, obj_description(c.oid, 'pg_constraint')),
           c.oid <> top.oid
    FROM family JOIN pg_constraint c USING (oid) JOIN pg_constraint top ON top.oid = family.top
    UNION ALL
    SELECT format('ALTER DOMAIN %s DROP CONSTRAINT %I', contypid::regtype, conname),
           format('the check %I of %s', conname, contypid::regtype),
           format('ALTER DOMAIN %1$s ADD CONSTRAINT %2$I %3$s; COMMENT ON CONSTRAINT %2$I ON DOMAIN %1$s IS %4$L',
                  contypid::regtype, conname, pg_get_constraintdef(c.oid), obj_description(c.oid, 'pg_constraint')),
           false
    FROM pg_constraint c JOIN pg_type t ON t.oid = contypid
    WHERE NOT convalidated AND pg_has_role(typowner, 'USAGE')
      AND EXISTS (SELECT FROM pg_attribute WHERE attrelid IN (TABLE member) AND atttypid IN (t.oid, t.typarray))
) step(removal, subject, sql, inherited)
ORDER BY removal, inherited
