-- Rows of: an object, the object that it depends on, and how, in the letters of pg_depend.deptype.
-- A column counts as its table. The members of an operator family are defined with it, and so count as internal to it.
SELECT classid, objid, refclassid, refobjid,
       CASE WHEN classid IN ('pg_amop'::regclass, 'pg_amproc'::regclass) AND refclassid = 'pg_opfamily'::regclass THEN 'i' ELSE deptype::text END
FROM pg_depend
WHERE objid >= 16384 AND (refobjid >= 16384 OR refclassid = 'pg_namespace'::regclass) AND (classid, objid) <> (refclassid, refobjid)
-- The server does not record the rest.
UNION
-- An inherited check goes with its parent's. One that the child also declares cannot be dropped apart from the child.
SELECT child.tableoid, child.oid, link.*
FROM pg_constraint child JOIN pg_inherits ON inhrelid = child.conrelid
JOIN pg_constraint parent ON parent.conrelid = inhparent AND parent.conname = child.conname AND parent.contype = 'c',
LATERAL (SELECT parent.tableoid, parent.oid, CASE WHEN child.conislocal THEN 'n' ELSE 'P' END
         UNION ALL SELECT 1259, child.conrelid, 'i' WHERE child.conislocal) link
WHERE child.contype = 'c' AND child.coninhcount > 0
UNION
-- A domain is made anew as a whole.
SELECT tableoid, oid, 1247, contypid, 'i' FROM pg_constraint WHERE contypid >= 16384
UNION
SELECT d.tableoid, d.oid, 1259, adrelid, 'i' FROM pg_attrdef d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE attgenerated <> ''
UNION
SELECT 'pg_subscription'::regclass, srsubid, 1259, srrelid, 'n' FROM pg_subscription_rel
ORDER BY 2, 4
