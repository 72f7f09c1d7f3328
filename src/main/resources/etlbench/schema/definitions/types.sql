-- Types and domains, without their columns and constraints.
SELECT t.tableoid, t.oid, part, '', t.tableoid, t.oid, text
FROM pg_type t LEFT JOIN pg_range ON rngtypid = t.oid, LATERAL (VALUES
    ('OBJECT', CASE typtype
        WHEN 'c' THEN 'a composite type'
        WHEN 'p' THEN 'a shell type'
        WHEN 'e' THEN format('ENUM (%s)', (
            SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid))
        WHEN 'd' THEN concat('DOMAIN AS ', format_type(typbasetype, typtypmod), (
            SELECT ' COLLATE ' || (pg_identify_object('pg_collation'::regclass, t.typcollation, 0)).identity
            FROM pg_type base WHERE base.oid = t.typbasetype AND base.typcollation <> t.typcollation))
        WHEN 'r' THEN concat_ws(', ',
            'RANGE OF ' || rngsubtype::regtype,
            'SUBTYPE_OPCLASS ' || (pg_identify_object('pg_opclass'::regclass, rngsubopc, 0)).identity,
            'COLLATION ' || (pg_identify_object('pg_collation'::regclass, nullif(rngcollation, 0), 0)).identity,
            'CANONICAL ' || nullif(rngcanonical::oid, 0)::regproc, 'SUBTYPE_DIFF ' || nullif(rngsubdiff::oid, 0)::regproc)
        ELSE format('INPUT %s, OUTPUT %s, RECEIVE %s, SEND %s, TYPMOD_IN %s, TYPMOD_OUT %s, ANALYZE %s, INTERNALLENGTH %s, PASSEDBYVALUE %s, '
                    || 'ALIGNMENT %s, STORAGE %s, CATEGORY %s, PREFERRED %s, ELEMENT %s, DELIMITER %L, COLLATABLE %s',
                    typinput, typoutput, typreceive, typsend, typmodin, typmodout, typanalyze, typlen, typbyval,
                    typalign, typstorage, typcategory, typispreferred, typelem::regtype, typdelim, typcollation <> 0) END),
    ('OPTIONS', 'MULTIRANGE ' || rngmultitypid::regtype), -- since 14
    ('OPTIONS', CASE WHEN typtype = 'b' THEN 'SUBSCRIPT ' || nullif(typsubscript::oid, 0)::regproc END), -- since 14
    ('DEFAULT', coalesce(pg_get_expr(typdefaultbin, 0), quote_literal(typdefault))),
    ('NOT_NULL', CASE WHEN typnotnull THEN 'NOT NULL' END)
) entry(part, text)
WHERE wanted(t.oid)
