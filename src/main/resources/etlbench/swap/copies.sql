-- The statements that make a copy of each table, in order: all that its rows are stored by or checked against.
-- Columns that not every version has are read through to_jsonb.
WITH RECURSIVE member AS (
    SELECT c.*, copy, format('%I.%I', nspname, relname) AS name, given.schema AS copy_schema
    FROM unnest(:tables, :copies, :schemas) given(oid, copy, schema) JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
), attribute AS (
    SELECT a.*, copy, to_jsonb(a) ->> 'attcompression' AS compression
    FROM pg_attribute a JOIN member ON oid = attrelid WHERE attnum > 0 AND NOT attisdropped
), index AS (
    SELECT i.*, m.copy, m.name, m.copy_schema, c.relname, c.reloptions, k.oid AS key, conname, contype,
           format('SET LOCAL default_tablespace = %L; ', coalesce((SELECT spcname FROM pg_tablespace WHERE oid = c.reltablespace), '')) AS locating,
           concat(CASE WHEN condeferrable THEN ' DEFERRABLE' END, CASE WHEN condeferred THEN ' INITIALLY DEFERRED' END) AS timing,
           format('CREATE %sINDEX %I ON %s', CASE WHEN indisunique THEN 'UNIQUE ' END, c.relname, CASE WHEN c.relkind = 'I' THEN 'ONLY ' END) AS creating
    FROM pg_index i JOIN member m ON m.oid = indrelid JOIN pg_class c ON c.oid = indexrelid
    LEFT JOIN pg_constraint k ON conindid = indexrelid AND conrelid = indrelid AND contype IN ('p', 'u', 'x')
), foreign_key AS (
    SELECT oid, conrelid, 0 AS depth FROM pg_constraint
    WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY (:tables) AND confrelid = ANY (:tables)
    UNION ALL
    SELECT c.oid, c.conrelid, depth + 1 FROM foreign_key k JOIN pg_constraint c ON conparentid = k.oid AND c.conrelid <> k.conrelid
), statement(stage, sql) AS (
    SELECT 1, format('SET LOCAL default_tablespace = %L; CREATE %s TABLE %s (%s) %s %s %s',
        coalesce((SELECT spcname FROM pg_tablespace WHERE oid = reltablespace), ''), CASE relpersistence WHEN 'u' THEN 'UNLOGGED' END, copy,
        (SELECT string_agg(concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
            (SELECT format('COLLATE %s.%I', collnamespace::regnamespace, collname) FROM pg_collation WHERE oid = attcollation),
            (SELECT format('GENERATED ALWAYS AS (%s) %s', pg_get_expr(adbin, adrelid), CASE attgenerated WHEN 's' THEN 'STORED' ELSE 'VIRTUAL' END)
             FROM pg_attrdef WHERE (adrelid, adnum) = (attrelid, attnum) AND attgenerated <> ''),
            -- From 18 on it is a constraint with a name.
            CASE WHEN attnotnull AND current_setting('server_version_num')::int < 180000 THEN 'NOT NULL' END), ', ' ORDER BY attnum)
         FROM pg_attribute WHERE attrelid = m.oid AND attnum > 0 AND NOT attisdropped),
        'PARTITION BY ' || pg_get_partkeydef(oid), (SELECT 'USING ' || quote_ident(amname) FROM pg_am WHERE oid = relam),
        (SELECT 'WITH (' || string_agg(format('%s%I = %L', prefix, option_name, option_value), ', ') || ')'
         FROM (SELECT '', reloptions UNION ALL SELECT 'toast.', t.reloptions FROM pg_class t WHERE t.oid = m.reltoastrelid) o(prefix, options),
              pg_options_to_table(options)))
    FROM member m
    UNION ALL
    SELECT 2, format('ALTER TABLE ONLY %s ALTER %I SET %s', copy, attname, setting) FROM attribute JOIN pg_type t ON t.oid = atttypid, LATERAL (
        SELECT 'STORAGE ' || CASE attstorage WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' ELSE 'EXTENDED' END
        WHERE attstorage <> typstorage
        UNION ALL SELECT 'COMPRESSION ' || CASE compression WHEN 'l' THEN 'lz4' ELSE 'pglz' END WHERE compression <> ''
        UNION ALL SELECT 'STATISTICS ' || attstattarget WHERE attstattarget >= 0
        UNION ALL SELECT '(' || array_to_string(attoptions, ', ') || ')' WHERE attoptions IS NOT NULL) s(setting)
    UNION ALL
    -- With no policy, this hides the rows from everyone but the copy's owner.
    SELECT 2, format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', copy) FROM member WHERE relrowsecurity
    UNION ALL
    SELECT 3, format('ALTER TABLE %s ADD CONSTRAINT %I %s', copy, conname, pg_get_constraintdef(k.oid))
    FROM pg_constraint k JOIN member m ON m.oid = conrelid WHERE contype IN ('c', 'n')
    UNION ALL
    SELECT 4, format('ALTER TABLE ONLY %s ATTACH PARTITION %s %s', parent.copy, child.copy, pg_get_expr(child.relpartbound, child.oid))
    FROM pg_inherits JOIN member child ON child.oid = inhrelid JOIN member parent ON parent.oid = inhparent
    UNION ALL
    SELECT 5, locating || CASE
        WHEN key IS NULL THEN creating || copy || substr(pg_get_indexdef(indexrelid), length(creating || name) + 1)
        -- The definition of a key leaves its storage options out.
        WHEN contype <> 'x' AND reloptions IS NOT NULL THEN format('ALTER TABLE ONLY %s ADD CONSTRAINT %I %s WITH (%s)%s', copy, conname,
            left(pg_get_constraintdef(key), length(pg_get_constraintdef(key)) - length(timing)), array_to_string(reloptions, ', '), timing)
        ELSE format('ALTER TABLE ONLY %s ADD CONSTRAINT %I %s', copy, conname, pg_get_constraintdef(key)) END
    FROM index
    UNION ALL
    SELECT 6, format('ALTER INDEX %I.%I ATTACH PARTITION %I.%I', parent.copy_schema, parent.relname, child.copy_schema, child.relname)
    FROM pg_inherits JOIN index child ON child.indexrelid = inhrelid JOIN index parent ON parent.indexrelid = inhparent
    UNION ALL
    SELECT 6, format('ALTER INDEX %I.%I ALTER %s SET STATISTICS %s', copy_schema, relname, attnum, attstattarget)
    FROM index JOIN pg_attribute ON attrelid = indexrelid WHERE attstattarget >= 0 AND indkey[attnum - 1] = 0
    UNION ALL
    -- Partitions get theirs first, under their own names, and the parent's then adopts them.
    SELECT 1000 - depth, format('ALTER TABLE %s ADD CONSTRAINT %I %s', child.copy, conname,
        replace(pg_get_constraintdef(k.oid), format(') REFERENCES %s(', parent.name), format(') REFERENCES %s(', parent.copy)))
    FROM foreign_key JOIN pg_constraint k USING (oid) JOIN member child ON child.oid = k.conrelid JOIN member parent ON parent.oid = confrelid
)
SELECT sql FROM statement ORDER BY stage, sql COLLATE "C"
