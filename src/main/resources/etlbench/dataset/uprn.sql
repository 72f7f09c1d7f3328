-- Like the real file: UPRNs ascend in blocks of up to 12 digits, grid coordinates within Great Britain have two
-- decimals, and the latitude and longitude that go with them have seven.
INSERT INTO :table (uprn, x_coordinate, y_coordinate, latitude, longitude)
SELECT n * 8 + (east & 7) + (ARRAY[0, 10000000000, 100000000000, 200000000000])[1 + (n - 1) * 4 / :rows],
       east / 100::float8,
       north / 100::float8,
       (498000000 + north * 9 / 10 + east % 1000) / 10000000::float8,
       (east * 3 / 2 - 81000000 + north % 1000) / 10000000::float8
FROM (
    SELECT n, 900000 + (hashint8extended(n, 1) & 4294967295) % 64600000 AS east,
           500000 + (hashint8extended(n, 2) & 4294967295) % 121400000 AS north
    FROM (SELECT generate_series(:first, :last) AS n) numbers
    OFFSET 0
) centimetres;
