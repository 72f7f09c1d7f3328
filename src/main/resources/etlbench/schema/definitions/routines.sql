-- Functions, procedures and aggregates.
SELECT tableoid, oid, 'OBJECT', '', tableoid, oid, CASE WHEN prokind <> 'a' THEN pg_get_functiondef(oid) ELSE (
    SELECT concat_ws(', ',
        format('(%s) SFUNC %s', pg_get_function_arguments(p.oid), aggtransfn), 'STYPE ' || aggtranstype::regtype,
        'SSPACE ' || nullif(aggtransspace, 0), 'INITCOND ' || quote_literal(agginitval),
        'FINALFUNC ' || nullif(aggfinalfn::oid, 0)::regproc || format(' (extra %s, modify %s)', aggfinalextra, aggfinalmodify),
        'COMBINEFUNC ' || nullif(aggcombinefn::oid, 0)::regproc,
        'SERIALFUNC ' || nullif(aggserialfn::oid, 0)::regproc, 'DESERIALFUNC ' || nullif(aggdeserialfn::oid, 0)::regproc,
        'MSFUNC ' || nullif(aggmtransfn::oid, 0)::regproc, 'MINVFUNC ' || nullif(aggminvtransfn::oid, 0)::regproc,
        'MSTYPE ' || nullif(aggmtranstype, 0)::regtype, 'MSSPACE ' || nullif(aggmtransspace, 0), 'MINITCOND ' || quote_literal(aggminitval),
        'MFINALFUNC ' || nullif(aggmfinalfn::oid, 0)::regproc || format(' (extra %s, modify %s)', aggmfinalextra, aggmfinalmodify),
        'SORTOP ' || nullif(aggsortop, 0)::regoperator, CASE aggkind WHEN 'h' THEN 'HYPOTHETICAL' END,
        CASE proparallel WHEN 's' THEN 'PARALLEL SAFE' WHEN 'r' THEN 'PARALLEL RESTRICTED' END)
    FROM pg_aggregate WHERE aggfnoid = p.oid) END
FROM pg_proc p WHERE wanted(oid)
