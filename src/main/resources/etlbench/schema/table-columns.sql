-- A table's columns, in order. Rows of: the name, the type, what ADD COLUMN says after the type, the default, and whether the
-- column is inherited, is declared by the table itself, has a sequence of its own, is NOT NULL, and is generated.
SELECT attname, format_type(atttypid, atttypmod),
       concat(CASE WHEN attcollation <> typcollation THEN ' COLLATE ' || (pg_identify_object('pg_collation'::regclass, attcollation, 0)).identity END,
              CASE WHEN attgenerated <> '' THEN
                  ' GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || CASE attgenerated WHEN 's' THEN ') STORED' ELSE ') VIRTUAL' END END),
       CASE WHEN attgenerated = '' THEN pg_get_expr(adbin, adrelid) END,
       attinhcount > 0, attislocal,
       EXISTS (SELECT FROM pg_depend JOIN pg_sequence ON seqrelid = objid
               WHERE classid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum AND deptype IN ('a', 'i')),
       attnotnull, attgenerated <> ''
FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped
ORDER BY attnum
