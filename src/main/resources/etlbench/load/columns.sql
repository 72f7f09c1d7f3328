-- Each column's name, its type with domains resolved, and its sequence if this role may set that.
WITH RECURSIVE typed(name, type, modifier) AS (
    SELECT attname, atttypid, atttypmod FROM pg_attribute WHERE attrelid = :table AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT name, typbasetype, typtypmod FROM typed JOIN pg_type t ON t.oid = type WHERE typtype = 'd'
)
SELECT name, format_type(type, modifier),
       CASE WHEN type IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)
                 AND has_sequence_privilege(sequence, 'UPDATE') AND has_sequence_privilege(sequence, 'SELECT') THEN sequence END
FROM typed JOIN pg_type t ON t.oid = type AND typtype <> 'd', pg_get_serial_sequence(:table::regclass::text, name) sequence
