-- A resumed copy had repaired one row. Only the claim bears that transaction's ID.
DELETE FROM child WHERE id = 1;
INSERT INTO child VALUES (1, 2, 'repaired');
UPDATE :ledger.claim SET repaired_rows = 0 WHERE relation = '"public"."child"';
