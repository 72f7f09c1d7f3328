-- A copy that leaves rows out puts a foreign key back NOT VALID. On a partitioned table it leaves the key on the
-- partitions only. Its notes name each such key. These steps make them whole again, partitions first.
WITH weakened AS (
    SELECT c.* FROM pg_constraint c WHERE contype = 'f' AND NOT convalidated AND EXISTS (
        SELECT FROM :ledger.note
        WHERE starts_with(line, format('the foreign key %I of %s is NOT VALID', conname, conrelid::regclass)))
)
SELECT phase, subject, sql FROM (
    SELECT 'VALIDATE', format('the foreign key %I of %s', conname, conrelid::regclass),
           format('ALTER TABLE %s VALIDATE CONSTRAINT %I', conrelid::regclass, conname), 0
    FROM weakened
    UNION
    SELECT 'ENABLE', subject,
           format('ALTER TABLE %s ADD CONSTRAINT %I %s', relid, conname,
                  regexp_replace(pg_get_constraintdef(c.oid), ' NOT VALID$', '')),
           (SELECT count(*) FROM pg_partition_ancestors(relid))
    FROM weakened c, pg_partition_ancestors(conrelid), format('the foreign key %I of %s', conname, relid) subject
    WHERE EXISTS (SELECT FROM :ledger.note WHERE starts_with(line, subject || ' was left behind'))
) step(phase, subject, sql, depth)
ORDER BY depth DESC
