-- A fresh copy or an overwrite, killed after its first piece.
TRUNCATE parent, child, part;
UPDATE :ledger.claim SET filled = true WHERE relation IN ('"public"."parent"', '"public"."child"', '"public"."part_all"');
ALTER TABLE child DROP CONSTRAINT child_pkey;
INSERT INTO :ledger.step (phase, subject, sql) VALUES
    ('INDEX', 'the index public.child_pkey', 'SET LOCAL default_tablespace = ''''; CREATE UNIQUE INDEX child_pkey ON public.child USING btree (id)'),
    ('CONSTRAINT', 'the index public.child_pkey', 'ALTER TABLE ONLY public.child  ADD CONSTRAINT child_pkey PRIMARY KEY USING INDEX child_pkey');
COMMIT;
INSERT INTO child SELECT g, 1 + g % 5, repeat('p', 100) FROM generate_series(1, 7424) g;
INSERT INTO :ledger.piece VALUES ('"public"."child"', :pages, '0', '128', 7424);
