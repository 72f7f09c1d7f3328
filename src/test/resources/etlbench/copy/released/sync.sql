-- A sync had repaired the parent, and neither of its children.
DELETE FROM parent WHERE id > 1;
UPDATE :ledger.claim SET repaired_rows = 1 WHERE relation = '"public"."parent"';
