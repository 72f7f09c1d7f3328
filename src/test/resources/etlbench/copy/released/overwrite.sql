-- An overwrite had emptied the tables.
INSERT INTO :ledger.note VALUES
    ('public.child does not get back any rows that --overwrite removed', true),
    ('public.parent does not get back any rows that --overwrite removed', true),
    ('public.part_all does not get back any rows that --overwrite removed', true);
