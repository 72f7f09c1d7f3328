-- What the release before atomic syncs left in the target in every mode, once it had set the foreign keys and the trigger aside.
-- Do not bring these files up to date: they are a record. Only the OIDs and the ledger's name are filled in.
CREATE SCHEMA :ledger;
CREATE TABLE :ledger.job AS SELECT 1 AS format_version, 'the whole database'::text AS description, :source::text AS source;
CREATE TABLE :ledger.claim (
    relation text PRIMARY KEY, definition text NOT NULL,
    filled boolean NOT NULL DEFAULT false, repaired_rows bigint NOT NULL DEFAULT 0);
CREATE TABLE :ledger.piece (
    relation text, origin text, start text, "end" text NOT NULL, rows bigint NOT NULL,
    number bigint GENERATED ALWAYS AS IDENTITY, PRIMARY KEY (relation, origin, start));
CREATE TABLE :ledger.step (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    phase text NOT NULL, subject text NOT NULL, sql text NOT NULL, fallback text, undo text);
CREATE TABLE :ledger.note (line text NOT NULL, on_abandon boolean NOT NULL DEFAULT false);

INSERT INTO :ledger.claim (relation, definition) VALUES
    ('the schema public', '44136fa355b3678a 44136fa355b3678a'),
    ('the function public.refuse()', '331695336393b475 5740346feedb9dcb'),
    ('"public"."parent"', 'e91cb9076c3f9782 6baf9df0ebbf576c'),
    ('"public"."child"', 'e91cb9076c3f9782 e9881afd235f0719'),
    ('"public"."part"', 'e91cb9076c3f9782 1d26a03487a20231'),
    ('"public"."part_all"', 'e91cb9076c3f9782 5a19567b686aee64');

ALTER TABLE child DROP CONSTRAINT child_parent_fkey, DISABLE TRIGGER guard;
ALTER TABLE part DROP CONSTRAINT part_parent_fkey;
INSERT INTO :ledger.step (phase, subject, sql) VALUES
    ('FOREIGN_KEY', 'the foreign key child_parent_fkey of public.child', 'ALTER TABLE public.child ADD CONSTRAINT child_parent_fkey FOREIGN KEY (parent) REFERENCES public.parent(id) NOT VALID; COMMENT ON CONSTRAINT child_parent_fkey ON public.child IS NULL'),
    ('VALIDATE', 'the foreign key child_parent_fkey of public.child', 'ALTER TABLE public.child VALIDATE CONSTRAINT child_parent_fkey'),
    ('FOREIGN_KEY', 'the foreign key part_parent_fkey of public.part_all', 'ALTER TABLE public.part_all ADD CONSTRAINT part_parent_fkey FOREIGN KEY (parent) REFERENCES public.parent(id); COMMENT ON CONSTRAINT part_parent_fkey ON public.part_all IS NULL'),
    ('FOREIGN_KEY', 'the foreign key part_parent_fkey of public.part', 'ALTER TABLE public.part ADD CONSTRAINT part_parent_fkey FOREIGN KEY (parent) REFERENCES public.parent(id); COMMENT ON CONSTRAINT part_parent_fkey ON public.part IS NULL'),
    ('ENABLE', 'the trigger guard of public.child', 'ALTER TABLE ONLY public.child ENABLE  TRIGGER guard');
