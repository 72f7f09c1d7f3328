-- A row is: a kind of link, then the catalog and OID of an object or a part, then those of the other end.
SELECT 'part', catalog, oid, whole_catalog, whole FROM (:parts) part(catalog, oid, whole_catalog, whole, name)
UNION ALL
-- An array type, a row type, a view's query and an extension's member stand for the object that brings them.
SELECT DISTINCT CASE WHEN sequence THEN 'owned' WHEN deptype IN ('i', 'e') THEN 'within' ELSE 'needs' END, classid, objid, refclassid, refobjid
FROM pg_depend, LATERAL (SELECT classid = 'pg_class'::regclass AND refclassid = classid AND deptype IN ('a', 'i')
                                AND objid IN (SELECT seqrelid FROM pg_sequence)) link(sequence)
WHERE objid >= 16384 AND refobjid >= 16384 AND refclassid <> 'pg_namespace'::regclass AND objid <> refobjid AND deptype IN ('n', 'a', 'i', 'e')
UNION ALL
-- The server does not record what a function's body calls, so go by the names in it.
SELECT DISTINCT 'calls', caller.tableoid, caller.oid, callee.tableoid, callee.oid
FROM pg_proc caller, regexp_matches(lower(caller.prosrc), '(\w+)"?\s*\(', 'g') word, pg_proc callee
WHERE :calls AND caller.oid >= 16384 AND callee.oid >= 16384 AND callee.proname = word[1]::name
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = callee.tableoid AND objid = callee.oid AND deptype = 'e')
