-- Rows of: a part's catalog and OID, those of its whole, its type, its name, and the SQL that drops it.
SELECT p.*, CASE WHEN c.contype = 'f' THEN 'foreign key' WHEN i.type = 'table constraint' THEN 'constraint' ELSE i.type END, i.identity,
       CASE i.type
           WHEN 'table constraint' THEN format('ALTER TABLE %s DROP CONSTRAINT %I', c.conrelid::regclass, c.conname)
           WHEN 'default value' THEN format('ALTER TABLE ONLY %I.%I ALTER %I DROP DEFAULT', VARIADIC a.object_names)
           WHEN 'publication relation' THEN format('ALTER PUBLICATION %I DROP TABLE ONLY %I.%I', VARIADIC a.object_args || a.object_names)
           WHEN 'publication namespace' THEN format('ALTER PUBLICATION %I DROP TABLES IN SCHEMA %I', VARIADIC a.object_args || a.object_names)
           WHEN 'statistics object' THEN 'DROP STATISTICS ' || i.identity
           ELSE format('DROP %s %s', upper(i.type), i.identity)
       END
-- OFFSET keeps the functions below away from other sessions' temporary tables, which may go at any moment.
FROM (SELECT * FROM (:parts) p(catalog, oid, whole_catalog, whole) WHERE whole IN (SELECT unnest(:wholes)) OFFSET 0) p
LEFT JOIN pg_constraint c ON (c.tableoid, c.oid) = (p.catalog, p.oid),
pg_identify_object(p.catalog, p.oid, 0) i, pg_identify_object_as_address(p.catalog, p.oid, 0) a
ORDER BY p.oid
