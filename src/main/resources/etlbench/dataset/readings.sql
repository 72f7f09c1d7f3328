CREATE TABLE bench_readings (
    sensor smallint NOT NULL, device uuid NOT NULL, day date NOT NULL, taken_at timestamp NOT NULL, level real NOT NULL,
    cost numeric(10, 3) NOT NULL, span interval NOT NULL
);
-- Rows
INSERT INTO bench_readings
SELECT draw % 3000, lpad(to_hex(hashint8extended(draw % 3000, 5)), 32, '7')::uuid, date '2025-01-01' + (n / 20000)::int,
       timestamp '2025-01-01' + n * interval '4.32 seconds', draw % 100000 / 37.0, draw % 9000000 / 1000.0, draw % 900 * interval '1 second'
FROM (SELECT n, hashint8extended(n, 4) & 4294967295 AS draw FROM generate_series(:first, :last) n OFFSET 0) draws;
-- Indexes
