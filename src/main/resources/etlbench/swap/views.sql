-- The views that read these tables. Rows of: OID, a statement that frees it of them, and one that defines it again.
-- Replacing a view keeps its grants, its triggers and whatever rests on it.
SELECT v.oid, format('CREATE OR REPLACE VIEW %s AS SELECT %s', name, columns),
       format('CREATE OR REPLACE VIEW %s %s AS %s', name, options, pg_get_viewdef(v.oid))
FROM pg_class v, LATERAL (SELECT v.oid::regclass::text) n(name), LATERAL (
    SELECT string_agg(format('NULL::%s %s AS %I', format_type(atttypid, atttypmod),
        (SELECT format('COLLATE %s.%I', collnamespace::regnamespace, collname) FROM pg_collation WHERE oid = attcollation), attname), ', ' ORDER BY attnum)
    FROM pg_attribute WHERE attrelid = v.oid AND attnum > 0) c(columns), LATERAL (
    SELECT 'WITH (' || string_agg(format('%I = %L', option_name, option_value), ', ') || ')' FROM pg_options_to_table(reloptions)) o(options)
WHERE relkind = 'v' AND v.oid IN (
    SELECT ev_class FROM pg_rewrite r JOIN pg_depend ON (classid, objid) = (r.tableoid, r.oid)
    WHERE refclassid = 'pg_class'::regclass AND (refobjid = ANY (:tables) OR refobjid IN (
        SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype = 'i' AND refobjid = ANY (:tables))))
ORDER BY v.oid
