CREATE TABLE bench_events (
    id bigint NOT NULL, account integer, kind varchar(16) NOT NULL, path text, message text, succeeded boolean, happened_at timestamptz NOT NULL
);
-- Rows
INSERT INTO bench_events
SELECT n, nullif(draw % 50000, draw % 7), (ARRAY['view', 'search', 'purchase', 'sign-in', 'error'])[1 + draw % 5],
       CASE WHEN draw % 4 <> 0 THEN '/catalogue/' || draw % 977 || '/' || left(digits, (draw % 13)::int) END,
       CASE WHEN draw % 3 = 0 THEN 'Größe ' || repeat(digits || ' ', 1 + (draw % 5)::int) END,
       CASE WHEN draw % 11 <> 0 THEN draw % 2 = 0 END, timestamptz '2025-01-01 00:00+00' + n * interval '1.7 seconds'
FROM (
    SELECT n, left(encode(sha256(int8send(n)), 'hex'), 30) AS digits, hashint8extended(n, 3) & 4294967295 AS draw
    FROM generate_series(:first, :last) n OFFSET 0
) draws;
-- Indexes
