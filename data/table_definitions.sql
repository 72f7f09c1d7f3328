-- The UPRN tables, for a source that is set up by hand. bench seed-data creates and fills its own, and needs none of this.
--
-- Run this file in the source database, then load Ordnance Survey's OS Open UPRN file in psql:
--   \copy os_open_uprn FROM 'osopenuprn_202601.csv' (FORMAT csv, HEADER)
--   INSERT INTO os_open_uprn_2m SELECT * FROM os_open_uprn LIMIT 2000000;
--   VACUUM ANALYZE os_open_uprn, os_open_uprn_2m;
-- The target needs no tables: each trial makes its own in a scratch database.

CREATE TABLE os_open_uprn (
    uprn bigint NOT NULL,
    x_coordinate float8 NOT NULL,
    y_coordinate float8 NOT NULL,
    latitude float8 NOT NULL,
    longitude float8 NOT NULL
);

CREATE TABLE os_open_uprn_2m (LIKE os_open_uprn);
