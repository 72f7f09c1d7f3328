-- Objects that are part of another: each one's catalog and OID, then those of the whole.
SELECT tableoid, oid, 1259::oid, conrelid FROM pg_constraint WHERE conrelid >= 16384 AND contype <> 'n'
UNION ALL SELECT tableoid, oid, 1247, contypid FROM pg_constraint WHERE contypid >= 16384
UNION ALL SELECT tableoid, oid, 1259, adrelid FROM pg_attrdef
-- The triggers of a foreign key have names that differ in every database.
UNION ALL SELECT tableoid, oid, 1259, tgrelid FROM pg_trigger WHERE tgname !~ '^(RI|PK|Unique)_ConstraintTrigger_' OR NOT tgisinternal
UNION ALL SELECT tableoid, oid, 1259, ev_class FROM pg_rewrite WHERE ev_class >= 16384
UNION ALL SELECT tableoid, oid, 1259, polrelid FROM pg_policy
UNION ALL SELECT tableoid, oid, 1259, stxrelid FROM pg_statistic_ext
UNION ALL SELECT classid, objid, refclassid, refobjid FROM pg_depend WHERE refclassid = 'pg_publication'::regclass AND deptype = 'a'
UNION ALL SELECT 1259, indexrelid, 1259, indrelid FROM pg_index WHERE indrelid >= 16384
UNION ALL SELECT 1259, objid, 1259, refobjid FROM pg_depend JOIN pg_sequence ON seqrelid = objid
          WHERE classid = 1259 AND refclassid = 1259 AND deptype IN ('a', 'i')
