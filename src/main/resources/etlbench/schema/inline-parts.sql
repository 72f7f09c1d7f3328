-- A dump has defaults and checks inside CREATE TABLE. These statements add them to a table that exists.
-- Rows of: catalog, OID, and SQL. A child table gets its parent's check by itself, so parents come first.
SELECT tableoid, oid, sql FROM (
    SELECT d.tableoid, d.oid, 0, format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s', adrelid::regclass, attname, pg_get_expr(adbin, adrelid))
    FROM pg_attrdef d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE d.oid = ANY (:parts)
    UNION ALL
    SELECT tableoid, oid, coninhcount, concat(
        CASE WHEN conislocal THEN format('ALTER TABLE %s ADD CONSTRAINT %I %s; ', conrelid::regclass, conname, pg_get_constraintdef(oid))
             WHEN convalidated THEN format('ALTER TABLE %s VALIDATE CONSTRAINT %I; ', conrelid::regclass, conname) END,
        format('COMMENT ON CONSTRAINT %I ON %s IS %L', conname, conrelid::regclass, obj_description(oid, 'pg_constraint')))
    FROM pg_constraint WHERE contype = 'c' AND conrelid <> 0 AND oid = ANY (:parts)
) part(tableoid, oid, parents, sql)
ORDER BY parents, oid
