-- What keeps this role from loading the table, if anything; then the parents, movable and watched of Target.
WITH member AS (
    SELECT * FROM pg_class WHERE oid IN (SELECT :table UNION SELECT relid FROM pg_partition_tree(:table))
), key AS (
    SELECT * FROM pg_constraint WHERE contype = 'f' AND (conrelid IN (SELECT oid FROM member) OR confrelid IN (SELECT oid FROM member))
)
SELECT CASE WHEN relkind NOT IN ('r', 'p') THEN 'it is not a table'
            WHEN NOT has_any_column_privilege(oid, 'INSERT') OR NOT has_table_privilege(oid, 'SELECT')
                THEN format('%I needs INSERT and SELECT on it', current_user)
            WHEN row_security_active(oid) THEN 'COPY cannot write to it under row-level security' END,
       ARRAY(SELECT DISTINCT confrelid::int8 FROM key WHERE conrelid = :table),
       has_database_privilege(current_database(), 'CREATE')
           AND NOT EXISTS (SELECT FROM member WHERE NOT pg_has_role(relowner, 'USAGE') OR relkind = 'f')
           AND NOT EXISTS (SELECT FROM key JOIN pg_class child ON child.oid = conrelid
                           WHERE NOT pg_has_role(relowner, 'USAGE') OR NOT has_table_privilege(confrelid, 'REFERENCES')),
       EXISTS (SELECT FROM member WHERE relhasrules
           OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = member.oid AND NOT tgisinternal AND tgenabled <> 'D')
           OR EXISTS (SELECT FROM pg_publication, pg_get_publication_tables(pubname::text) published WHERE published.relid = member.oid))
FROM pg_class WHERE oid = :table
