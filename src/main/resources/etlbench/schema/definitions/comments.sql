-- Comments, security labels and DEPENDS ON EXTENSION, on objects and on their parts.
WITH remark(catalog, oid, number, part, text) AS (
    -- Every new database has this comment, and a schema public that was made anew does not.
    SELECT classoid, objoid, objsubid, 'COMMENT', description FROM pg_description
    WHERE objoid >= 16384 OR (objoid = 2200 AND classoid = 'pg_namespace'::regclass AND description <> 'standard public schema')
    UNION ALL SELECT classoid, objoid, objsubid, 'SECURITY_LABEL', string_agg(provider || ': ' || label, '; ' ORDER BY provider)
              FROM pg_seclabel GROUP BY 1, 2, 3
    UNION ALL SELECT classid, objid, 0, 'EXTENSION_DEPENDENCY', string_agg(extname::text, ', ' ORDER BY extname)
              FROM pg_depend JOIN pg_extension e ON refclassid = e.tableoid AND refobjid = e.oid WHERE deptype = 'x' GROUP BY 1, 2)
SELECT coalesce(whole_catalog, catalog), coalesce(whole, oid), part,
       CASE number WHEN 0 THEN coalesce(name, '') ELSE (SELECT 'column ' || attname FROM pg_attribute WHERE attrelid = oid AND attnum = number) END,
       catalog, oid, concat(text)
-- A full join is never a nested loop, however old the catalog's statistics are.
FROM remark FULL JOIN (
    :parts
    UNION ALL SELECT tableoid, oid, 'pg_type'::regclass::oid, reltype, NULL FROM pg_class WHERE relkind = 'c'
) part(catalog, oid, whole_catalog, whole, name) USING (catalog, oid)
WHERE wanted(coalesce(whole, oid))
