-- A copy had created a large object, and kept no digest of it.
SELECT lo_from_bytea(70001, 'x');
INSERT INTO :ledger.step (phase, subject, sql) VALUES
    ('UNDO', 'large objects', 'SELECT pg_catalog.lo_unlink(oid) FROM pg_catalog.pg_largeobject_metadata WHERE oid = ANY (''{70001}''::pg_catalog.oid[])');
