-- An index on a partitioned table is dropped at the top, and only if every partition is being filled. Each member of
-- its family is made again by itself, and then attached.
WITH member AS (
    SELECT i.*, coalesce(pg_partition_root(indexrelid)::oid, indexrelid) AS top, index.relkind = 'I' AS partitioned,
           index.relname, index.reloptions, index.reltablespace, index.relnamespace, inhparent,
           c.oid AS constraint_oid, c.conname, c.contype, c.condeferrable, c.condeferred
    FROM pg_index i JOIN pg_class index ON index.oid = indexrelid
    LEFT JOIN pg_inherits ON inhrelid = indexrelid
    LEFT JOIN pg_constraint c ON c.conindid = indexrelid AND c.conrelid = indrelid AND c.contype IN ('p', 'u', 'x')
    WHERE coalesce(pg_partition_root(indrelid)::oid, indrelid) IN (
        SELECT coalesce(pg_partition_root(t)::oid, t) FROM unnest(:tables) t)
), movable AS (
    SELECT top FROM member GROUP BY top HAVING bool_or(NOT partitioned) AND bool_and(
        indisvalid AND (partitioned OR indrelid = ANY (:tables))
        AND has_schema_privilege(relnamespace, 'CREATE')
        AND (reltablespace = 0 OR has_tablespace_privilege(reltablespace, 'CREATE'))
        AND (SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = indrelid)
        -- Such as a view that groups by the primary key.
        AND NOT EXISTS (SELECT FROM pg_depend WHERE deptype = 'n' AND refclassid = 'pg_class'::regclass AND refobjid = indexrelid)
        AND NOT EXISTS (SELECT FROM pg_depend WHERE deptype = 'n' AND refclassid = 'pg_constraint'::regclass AND refobjid = constraint_oid)
        AND NOT EXISTS (SELECT FROM pg_depend WHERE deptype = 'x' AND classid = 'pg_class'::regclass AND objid = indexrelid))
), piece AS (
    SELECT m.*,
           CASE WHEN head.conname IS NULL THEN format('DROP INDEX %s', head.indexrelid::regclass)
                ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', head.indrelid::regclass, head.conname) END AS removal,
           format('SET LOCAL default_tablespace = %L; ',
                  coalesce((SELECT spcname FROM pg_tablespace WHERE oid = m.reltablespace), '')) AS locating,
           format('ALTER TABLE ONLY %s ', m.indrelid::regclass) AS altering,
           -- Adding a constraint locks the table, so where it can, a key is built as an index and then adopted.
           m.conname IS NOT NULL AND (m.partitioned OR m.indisexclusion) AS as_constraint,
           concat(CASE WHEN m.condeferrable THEN ' DEFERRABLE' END, CASE WHEN m.condeferred THEN ' INITIALLY DEFERRED' END) AS timing
    FROM member m JOIN movable USING (top) JOIN member head ON head.indexrelid = m.top
)
SELECT removal, step.phase, format('the index %s', indexrelid::regclass), step.sql, NULL FROM piece, LATERAL (
    SELECT 'INDEX', locating || CASE
        WHEN NOT as_constraint THEN pg_get_indexdef(indexrelid)
        -- The definition of a key leaves its storage options out.
        WHEN contype <> 'x' AND reloptions IS NOT NULL THEN format('%s ADD CONSTRAINT %I %s WITH (%s)%s', altering, conname,
            left(pg_get_constraintdef(constraint_oid), length(pg_get_constraintdef(constraint_oid)) - length(timing)),
            array_to_string(reloptions, ', '), timing)
        ELSE format('%s ADD CONSTRAINT %I %s', altering, conname, pg_get_constraintdef(constraint_oid)) END
    UNION ALL
    SELECT 'CONSTRAINT', properties FROM nullif(concat_ws('; ',
        CASE WHEN conname IS NOT NULL AND NOT as_constraint THEN format('%s ADD CONSTRAINT %I %s USING INDEX %I%s', altering, conname,
            CASE contype WHEN 'p' THEN 'PRIMARY KEY' ELSE 'UNIQUE' END, relname, timing) END,
        CASE WHEN indisclustered THEN format('%s CLUSTER ON %I', altering, relname) END,
        (SELECT string_agg(format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s', indexrelid::regclass, attnum, attstattarget), '; ')
         FROM pg_attribute WHERE attrelid = indexrelid AND attstattarget >= 0 AND indkey[attnum - 1] = 0),
        format('COMMENT ON INDEX %s IS ', indexrelid::regclass) || quote_literal(obj_description(indexrelid, 'pg_class')),
        CASE WHEN conname IS NOT NULL THEN format('COMMENT ON CONSTRAINT %I ON %s IS ', conname, indrelid::regclass)
            || quote_literal(obj_description(constraint_oid, 'pg_constraint')) END,
        CASE WHEN indisreplident THEN format('%s REPLICA IDENTITY USING INDEX %I', altering, relname) END), '') properties
    WHERE properties IS NOT NULL
    UNION ALL
    SELECT 'ATTACH', format('ALTER INDEX %s ATTACH PARTITION %s', inhparent::regclass, indexrelid::regclass) WHERE inhparent IS NOT NULL
) step(phase, sql)
ORDER BY array_position(:tables, indrelid), indexrelid
