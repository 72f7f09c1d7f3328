-- What is part of another object: its catalog and OID, those of the whole, and its kind and name.
SELECT tableoid, oid, CASE conrelid WHEN 0 THEN 'pg_type' ELSE 'pg_class' END::regclass::oid, greatest(conrelid, contypid), 'constraint ' || conname
FROM pg_constraint WHERE oid >= 16384
UNION ALL SELECT c.tableoid, c.oid, c.tableoid, indrelid, 'index ' || relname FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE c.oid >= 16384
UNION ALL SELECT tableoid, oid, 'pg_class'::regclass::oid, tgrelid, 'trigger ' || tgname FROM pg_trigger
UNION ALL SELECT tableoid, oid, 'pg_class'::regclass::oid, ev_class, 'rule ' || rulename FROM pg_rewrite WHERE oid >= 16384 AND ev_type <> '1'
UNION ALL SELECT tableoid, oid, 'pg_class'::regclass::oid, polrelid, 'policy ' || polname FROM pg_policy
UNION ALL SELECT tableoid, oid, 'pg_class'::regclass::oid, stxrelid, 'statistics ' || stxname FROM pg_statistic_ext
UNION ALL SELECT tableoid, oid, 'pg_class'::regclass::oid, adrelid, 'default' FROM pg_attrdef
UNION ALL SELECT tableoid, oid, 'pg_publication'::regclass::oid, prpubid, 'member' FROM pg_publication_rel
