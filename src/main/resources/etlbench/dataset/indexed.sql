CREATE TABLE bench_indexed (
    id bigint NOT NULL,
    reference uuid NOT NULL,
    note text,
    amount numeric(12, 2) NOT NULL,
    created_at timestamptz NOT NULL,
    details jsonb
);
-- Rows
INSERT INTO bench_indexed
SELECT n,
       left(digits, 32)::uuid,
       CASE WHEN draw % 20 <> 0 THEN 'order ' || substr(digits, 33, 8 + (draw % 25)::int) END,
       draw % 10000000 / 100.0,
       timestamptz '2020-01-01 00:00+00' + draw % 157680000 * interval '1 second',
       jsonb_build_object('quantity', draw % 50, 'channel', (ARRAY['web', 'shop', 'phone'])[1 + draw % 3])
FROM (
    SELECT n, encode(sha256(int8send(n)), 'hex') AS digits, hashint8extended(n, 1) & 4294967295 AS draw
    FROM generate_series(:first, :last) n
    OFFSET 0
) draws;
-- Indexes
ALTER TABLE bench_indexed ADD PRIMARY KEY (id);
CREATE INDEX ON bench_indexed (reference);
CREATE INDEX ON bench_indexed (created_at);
