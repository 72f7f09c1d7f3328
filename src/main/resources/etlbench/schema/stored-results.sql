-- The indexes, generated columns and partition keys that hold results of these functions, or of functions that call them.
-- Rows of: the function, then a catalog and an OID. The server does not record what a function's body calls, so this goes by the names in it.
WITH RECURSIVE changed AS (
    SELECT oid AS origin, oid, proname FROM pg_proc WHERE oid = ANY (:functions)
    UNION
    SELECT origin, p.oid, p.proname FROM changed JOIN pg_proc p ON p.oid >= 16384 AND p.provolatile = 'i'
    WHERE lower(changed.proname) = ANY (regexp_split_to_array(lower(p.prosrc), '\W+')) OR strpos(p.prosrc, '"' || changed.proname || '"') > 0
       OR EXISTS (SELECT FROM pg_depend WHERE (classid, objid, refclassid, refobjid) = (p.tableoid, p.oid, p.tableoid, changed.oid))
), called(origin, catalog, oid) AS (
    SELECT origin, 'pg_proc'::regclass::oid, oid FROM changed
    UNION ALL SELECT origin, o.tableoid, o.oid FROM pg_operator o JOIN changed ON changed.oid = oprcode::oid
)
SELECT DISTINCT origin, classid, objid FROM called JOIN pg_depend ON (refclassid, refobjid) = (catalog, called.oid) AND deptype = 'n'
WHERE classid = 'pg_class'::regclass
   OR (classid, objid) IN (SELECT d.tableoid, d.oid FROM pg_attrdef d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
                           WHERE attgenerated = 's')
ORDER BY objid
