-- The foreign keys from and into these heaps, each as it was declared: a partition's copies are left out.
WITH key AS (
    SELECT k.*, child.relkind AS child_kind, parent.relkind AS parent_kind, child.relowner AS child_owner,
           child.relnamespace AS child_schema, parent.relnamespace AS parent_schema,
           ARRAY(SELECT conrelid WHERE child.relkind <> 'p' UNION SELECT relid FROM pg_partition_tree(conrelid) WHERE isleaf) AS child_heaps,
           ARRAY(SELECT confrelid WHERE parent.relkind <> 'p' UNION SELECT relid FROM pg_partition_tree(confrelid) WHERE isleaf) AS parent_heaps
    FROM pg_constraint k JOIN pg_class child ON child.oid = conrelid JOIN pg_class parent ON parent.oid = confrelid
    WHERE contype = 'f' AND conparentid = 0
)
SELECT format('the foreign key %I of %s', conname, conrelid::regclass),
       format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
       concat(CASE WHEN child_kind <> 'p' THEN 'ONLY ' END, conrelid::regclass), child_heaps::int8[], child_columns,
       concat(CASE WHEN parent_kind <> 'p' THEN 'ONLY ' END, confrelid::regclass), parent_heaps::int8[], parent_columns,
       operators, types, collations,
       convalidated, confmatchtype = 'f', confdeltype IN ('c', 'n', 'd'),
       pg_has_role(child_owner, 'USAGE'),
       has_schema_privilege(child_schema, 'USAGE') AND has_table_privilege(conrelid, 'SELECT') AND NOT row_security_active(conrelid),
       EXISTS (SELECT FROM pg_index WHERE indrelid = conrelid AND indkey[0] = ANY (conkey) AND indisvalid AND indpred IS NULL),
       has_schema_privilege(parent_schema, 'USAGE') AND has_table_privilege(confrelid, 'SELECT')
           AND has_table_privilege(confrelid, 'UPDATE') AND NOT row_security_active(confrelid)
           -- A key with a period is not a plain match of values.
           AND (SELECT NOT indisexclusion FROM pg_index WHERE indexrelid = conindid)
FROM key, LATERAL (
    SELECT array_agg(c.attname::text ORDER BY position), array_agg(p.attname::text ORDER BY position),
           array_agg(format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) ORDER BY position),
           array_agg(format_type(p.atttypid, p.atttypmod) ORDER BY position),
           array_agg(coalesce((SELECT format(' COLLATE %s.%I', collnamespace::regnamespace, collname) FROM pg_collation
                               WHERE oid = p.attcollation AND oid <> c.attcollation), '') ORDER BY position)
    FROM unnest(conkey, confkey, conpfeqop) WITH ORDINALITY part(child_number, parent_number, operator, position)
    JOIN pg_attribute c ON (c.attrelid, c.attnum) = (conrelid, child_number)
    JOIN pg_attribute p ON (p.attrelid, p.attnum) = (confrelid, parent_number)
    JOIN pg_operator o ON o.oid = operator
) part(child_columns, parent_columns, operators, types, collations)
WHERE child_heaps && :heaps OR parent_heaps && :heaps
ORDER BY key.oid
