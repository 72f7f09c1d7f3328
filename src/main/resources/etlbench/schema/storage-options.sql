-- The storage options of a relation, or of one of its columns. The parameters are its OID, and the column's name or ''.
-- Rows of: the clause of ALTER TABLE that sets one, and the clause that removes it.
WITH subject AS (SELECT ?::oid AS relation, ?::text AS name),
attribute AS (
    SELECT a.*, format('ALTER %I ', attname) AS altering FROM subject JOIN pg_attribute a ON attrelid = relation AND attname = name
), option(altering, entry) AS (
    SELECT '', unnest(c.reloptions) FROM subject JOIN pg_class c ON oid = relation WHERE name = ''
    UNION ALL
    SELECT '', 'toast.' || unnest(toast.reloptions)
    FROM subject JOIN pg_class c ON c.oid = relation JOIN pg_class toast ON toast.oid = c.reltoastrelid WHERE name = ''
    UNION ALL
    SELECT altering, unnest(attoptions) FROM attribute
), storage(letter, word) AS (VALUES ('p', 'PLAIN'), ('e', 'EXTERNAL'), ('m', 'MAIN'), ('x', 'EXTENDED'))
SELECT format('%sSET (%s = %L)', altering, key, substr(entry, length(key) + 2)), format('%sRESET (%s)', altering, key)
FROM option, split_part(entry, '=', 1) key
UNION ALL
SELECT altering || 'SET STATISTICS ' || attstattarget, altering || 'SET STATISTICS -1' FROM attribute WHERE attstattarget >= 0
UNION ALL
SELECT altering || 'SET STORAGE ' || own.word, altering || 'SET STORAGE ' || usual.word
FROM attribute JOIN pg_type t ON t.oid = atttypid AND typstorage <> attstorage
JOIN storage own ON own.letter = attstorage::text JOIN storage usual ON usual.letter = typstorage::text
UNION ALL
-- Version 14 added this column.
SELECT altering || 'SET COMPRESSION ' || CASE method WHEN 'p' THEN 'pglz' ELSE 'lz4' END, altering || 'SET COMPRESSION default'
FROM attribute, jsonb_extract_path_text(to_jsonb(attribute), 'attcompression') method WHERE method IN ('p', 'l')
