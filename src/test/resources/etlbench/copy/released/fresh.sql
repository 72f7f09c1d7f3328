-- A copy into an empty database had created everything.
INSERT INTO :ledger.step (phase, subject, sql) VALUES
    ('UNDO', 'the function public.refuse()', 'DROP function public.refuse()'),
    ('UNDO', 'the table public.child', 'DROP table public.child'),
    ('UNDO', 'the table public.parent', 'DROP table public.parent'),
    ('UNDO', 'the table public.part', 'DROP table public.part'),
    ('UNDO', 'the table public.part_all', 'DROP table public.part_all');
