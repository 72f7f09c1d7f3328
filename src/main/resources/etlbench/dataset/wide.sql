CREATE TABLE bench_wide (id bigint NOT NULL, title text NOT NULL, body text, attachment bytea);
-- Rows
-- Each row takes about 100 KB from a pool of noise, which TOAST cannot compress.
WITH pool AS MATERIALIZED (
    SELECT string_agg(sha512(int8send(:first * 100000 + block)), '' ORDER BY block) AS noise
    FROM generate_series(1, 16384) block
)
INSERT INTO bench_wide
SELECT n,
       'document ' || n,
       encode(substr(noise, 1 + draw % 900000, 10000 + draw % 54000), 'base64'),
       CASE WHEN n % 50 <> 0 THEN substr(noise, 1 + draw / 7 % 900000, 10000 + draw / 3 % 82000) END
FROM pool, generate_series(:first, :last) n, LATERAL (SELECT (hashint8extended(n, 1) & 2147483647)::int AS draw) draws;
-- Indexes
ALTER TABLE bench_wide ADD PRIMARY KEY (id);
