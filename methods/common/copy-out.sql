-- The statement that reads the table named by $1 as binary COPY.
-- COPY leaves generated columns out by itself. A partitioned table can only be read through a query, which does not.
SELECT format('COPY %s TO STDOUT (FORMAT binary)', CASE relkind
    WHEN 'p' THEN format('(SELECT %s FROM %s)', (
        SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
        WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''), oid::regclass)
    ELSE oid::regclass::text END)
FROM pg_class WHERE oid = $1::text::regclass
