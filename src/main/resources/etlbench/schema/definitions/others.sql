-- The rarer kinds of object. Casts to regproc and the like print a dash for none.
SELECT catalog, oid, 'OBJECT', '', catalog, oid, text FROM (
    -- A dump names no version, so the target installs its own.
    SELECT tableoid, oid, 'SCHEMA ' || extnamespace::regnamespace FROM pg_extension
    UNION ALL SELECT tableoid, oid, format('FUNCTION %s, COMMUTATOR %s, NEGATOR %s, RESTRICT %s, JOIN %s, MERGES %s, HASHES %s',
        oprcode, oprcom::regoperator, oprnegate::regoperator, oprrest, oprjoin, oprcanmerge, oprcanhash) FROM pg_operator
    UNION ALL SELECT tableoid, oid, format('FOR TYPE %s, DEFAULT %s, FAMILY %s, STORAGE %s', opcintype::regtype, opcdefault,
        (pg_identify_object('pg_opfamily'::regclass, opcfamily, 0)).identity, opckeytype::regtype) FROM pg_opclass
    UNION ALL SELECT tableoid, oid, concat(
        CASE castmethod WHEN 'f' THEN 'WITH FUNCTION ' || castfunc::regprocedure WHEN 'i' THEN 'WITH INOUT' ELSE 'WITHOUT FUNCTION' END,
        CASE castcontext WHEN 'a' THEN ' AS ASSIGNMENT' WHEN 'i' THEN ' AS IMPLICIT' END) FROM pg_cast
    UNION ALL SELECT tableoid, oid, concat_ws(', ',
        'PROVIDER ' || CASE collprovider WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END,
        'LOCALE ' || quote_literal(coalesce(to_jsonb(c) ->> 'colllocale', to_jsonb(c) ->> 'colliculocale', collcollate::text)),
        'LC_CTYPE ' || quote_literal(nullif(collctype, collcollate)), 'RULES ' || quote_literal(to_jsonb(c) ->> 'collicurules'),
        CASE WHEN NOT collisdeterministic THEN 'not deterministic' END) FROM pg_collation c
    UNION ALL SELECT tableoid, oid, format('FOR %s TO %s FROM %s, DEFAULT %s',
        pg_encoding_to_char(conforencoding), pg_encoding_to_char(contoencoding), conproc, condefault) FROM pg_conversion
    UNION ALL SELECT tableoid, oid, format('HANDLER %s, INLINE %s, VALIDATOR %s, TRUSTED %s',
        lanplcallfoid::regproc, laninline::regproc, lanvalidator::regproc, lanpltrusted) FROM pg_language
    UNION ALL SELECT tableoid, oid, format('FROM SQL %s, TO SQL %s', trffromsql, trftosql) FROM pg_transform
    UNION ALL SELECT tableoid, oid, format('TYPE %s, HANDLER %s', CASE amtype WHEN 'i' THEN 'INDEX' ELSE 'TABLE' END, amhandler) FROM pg_am
    UNION ALL SELECT tableoid, oid, 'PARSER ' || (pg_identify_object('pg_ts_parser'::regclass, cfgparser, 0)).identity FROM pg_ts_config
    UNION ALL SELECT tableoid, oid, concat_ws(', ',
        'TEMPLATE ' || (pg_identify_object('pg_ts_template'::regclass, dicttemplate, 0)).identity, dictinitoption) FROM pg_ts_dict
    UNION ALL SELECT tableoid, oid, format('START %s, GETTOKEN %s, END %s, HEADLINE %s, LEXTYPES %s',
        prsstart, prstoken, prsend, prsheadline, prslextype) FROM pg_ts_parser
    UNION ALL SELECT tableoid, oid, format('INIT %s, LEXIZE %s', tmplinit, tmpllexize) FROM pg_ts_template
    UNION ALL SELECT tableoid, oid, format('HANDLER %s, VALIDATOR %s', fdwhandler::regproc, fdwvalidator::regproc) FROM pg_foreign_data_wrapper
    UNION ALL SELECT tableoid, oid, concat_ws(', ',
        (SELECT 'FOREIGN DATA WRAPPER ' || quote_ident(fdwname) FROM pg_foreign_data_wrapper WHERE oid = srvfdw),
        'TYPE ' || quote_literal(srvtype), 'VERSION ' || quote_literal(srvversion)) FROM pg_foreign_server
    UNION ALL SELECT tableoid, oid, concat_ws(' ', 'ON', evtevent, 'WHEN TAG IN (' || array_to_string(evttags, ', ') || ')',
        'EXECUTE FUNCTION', evtfoid::regprocedure,
        CASE evtenabled WHEN 'D' THEN '(disabled)' WHEN 'R' THEN '(replica)' WHEN 'A' THEN '(always)' END) FROM pg_event_trigger
    UNION ALL SELECT tableoid, oid, concat_ws(' ', CASE WHEN puballtables THEN 'FOR ALL TABLES' END,
        format('publish (%s)', concat_ws(', ', CASE WHEN pubinsert THEN 'insert' END, CASE WHEN pubupdate THEN 'update' END,
                                         CASE WHEN pubdelete THEN 'delete' END, CASE WHEN pubtruncate THEN 'truncate' END))
        , CASE WHEN pubviaroot THEN 'publish_via_partition_root' END -- since 13
        , CASE pubgencols WHEN 's' THEN 'publish_generated_columns' END -- since 18
        ) FROM pg_publication
) object(catalog, oid, text)
WHERE oid >= 16384 AND wanted(oid)

UNION ALL
SELECT catalog, oid, 'OPTIONS', '', catalog, oid, (SELECT string_agg(option, ', ' ORDER BY option COLLATE "C") FROM unnest(options) option)
FROM (
    SELECT tableoid, oid, fdwoptions FROM pg_foreign_data_wrapper
    UNION ALL SELECT tableoid, oid, srvoptions FROM pg_foreign_server
    -- The view gives null both for no options and for hidden ones. This is its own test for which.
    UNION ALL SELECT 'pg_user_mapping'::regclass::oid, umid, CASE
        WHEN current_setting('is_superuser')::bool OR (umuser = 0 AND pg_has_role(srvowner, 'USAGE'))
             OR (usename = current_user AND (pg_has_role(srvowner, 'USAGE') OR has_server_privilege(srvid, 'USAGE')))
        THEN umoptions ELSE '{(hidden)}' END
    FROM pg_user_mappings JOIN pg_foreign_server s ON s.oid = srvid
) object(catalog, oid, options)
WHERE wanted(oid)

UNION ALL
SELECT catalog::regclass::oid, oid, 'MEMBER', name, part_catalog, part_oid, text FROM (
    SELECT 'pg_opfamily', amopfamily, format('operator %s (%s, %s)', amopstrategy, amoplefttype::regtype, amoprighttype::regtype), tableoid, oid,
           concat(amopopr::regoperator, ' FOR ORDER BY ' || (pg_identify_object('pg_opfamily'::regclass, nullif(amopsortfamily, 0), 0)).identity)
    FROM pg_amop
    UNION ALL SELECT 'pg_opfamily', amprocfamily, format('function %s (%s, %s)', amprocnum, amproclefttype::regtype, amprocrighttype::regtype),
           tableoid, oid, amproc::oid::regprocedure::text
    FROM pg_amproc
    UNION ALL SELECT 'pg_ts_config', mapcfg,
           'mapping for ' || (SELECT alias FROM pg_ts_config c, ts_token_type(cfgparser) WHERE c.oid = mapcfg AND tokid = maptokentype),
           0, 0, string_agg(mapdict::regdictionary::text, ', ' ORDER BY mapseqno)
    FROM pg_ts_config_map WHERE mapcfg >= 16384 GROUP BY mapcfg, maptokentype
    UNION ALL SELECT 'pg_publication', prpubid, 'table ' || prrelid::regclass, tableoid, oid, concat('TABLE ', prrelid::regclass
           , (SELECT ' (' || string_agg(quote_ident(attname), ', ' ORDER BY attnum) || ')' FROM pg_attribute -- since 15
              WHERE attrelid = prrelid AND attnum = ANY (prattrs::int2[])), ' WHERE ' || pg_get_expr(prqual, prrelid) -- since 15
           )
    FROM pg_publication_rel
    UNION ALL SELECT 'pg_publication', pnpubid, 'schema ' || pnnspid::regnamespace, tableoid, oid, -- since 15
           'TABLES IN SCHEMA ' || pnnspid::regnamespace FROM pg_publication_namespace -- since 15
) member(catalog, oid, name, part_catalog, part_oid, text)
WHERE oid >= 16384 AND wanted(oid)
