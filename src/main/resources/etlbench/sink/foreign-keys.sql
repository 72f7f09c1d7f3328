-- A key on a partitioned table has a copy on each partition, and only the top one can be dropped. The copies go back
-- first, under their own names, and the top one then adopts them.
WITH RECURSIVE touched AS (
    SELECT coalesce(pg_partition_root(t)::oid, t) AS root FROM unnest(:tables) t
), family AS (
    SELECT oid AS top, oid, conrelid, 0 AS depth FROM pg_constraint
    WHERE contype = 'f' AND conparentid = 0
      AND (coalesce(pg_partition_root(conrelid)::oid, conrelid) IN (TABLE touched)
           OR coalesce(pg_partition_root(confrelid)::oid, confrelid) IN (TABLE touched))
    UNION ALL
    SELECT top, c.oid, c.conrelid, depth + 1
    FROM family JOIN pg_constraint c ON c.conparentid = family.oid AND c.conrelid <> family.conrelid
), key AS (
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', top.conrelid::regclass, top.conname) AS removal,
           format('the foreign key %I of %s', c.conname, c.conrelid::regclass) AS subject,
           format('ALTER TABLE %s ADD CONSTRAINT %I %s', c.conrelid::regclass, c.conname, pg_get_constraintdef(c.oid)) AS adding,
           format('; COMMENT ON CONSTRAINT %I ON %s IS %L', c.conname, c.conrelid::regclass,
                  obj_description(c.oid, 'pg_constraint')) AS commenting,
           format('ALTER TABLE %s VALIDATE CONSTRAINT %I', c.conrelid::regclass, c.conname) AS validating,
           c.convalidated, depth, top.oid AS top, owner.relkind = 'p' AS on_partitioned,
           -- Adding a key locks both tables, and validating one does not, so validation can run side by side.
           c.convalidated AND depth = 0 AND owner.relkind <> 'p' AND referenced.relkind <> 'p' AS in_two_steps,
           EXISTS (SELECT FROM (SELECT c.confrelid WHERE referenced.relkind <> 'p'
                                UNION SELECT relid FROM pg_partition_tree(c.confrelid) WHERE isleaf) heap(oid)
                   WHERE heap.oid <> ALL (:complete)) AS lenient
    FROM family JOIN pg_constraint c USING (oid) JOIN pg_constraint top ON top.oid = family.top
    JOIN pg_class owner ON owner.oid = c.conrelid JOIN pg_class referenced ON referenced.oid = c.confrelid
)
SELECT removal, step.phase, subject, step.sql, step.fallback FROM key, LATERAL (
    SELECT 'FOREIGN_KEY', adding || ' NOT VALID' || commenting, NULL WHERE in_two_steps
    UNION ALL
    SELECT 'VALIDATE', validating, CASE WHEN lenient THEN '' END WHERE in_two_steps
    UNION ALL
    -- Before PostgreSQL 18 a partitioned table cannot have a key that is not valid; its partitions keep theirs.
    SELECT 'FOREIGN_KEY', adding || commenting,
           CASE WHEN lenient AND convalidated THEN CASE WHEN on_partitioned THEN '' ELSE adding || ' NOT VALID' || commenting END END
    WHERE NOT in_two_steps
) step(phase, sql, fallback)
ORDER BY top, depth DESC
