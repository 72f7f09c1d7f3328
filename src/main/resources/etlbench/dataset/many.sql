CREATE TABLE :table (id integer NOT NULL, name text NOT NULL, price numeric(10, 2), updated_at timestamptz NOT NULL);
-- Rows
INSERT INTO :table
SELECT n, 'item ' || n || ' of :table', nullif(hashtext(':table' || n) & 65535, 0) / 100.0,
       timestamptz '2024-01-01 00:00+00' + n * interval '1 hour'
FROM generate_series(:first, 1 + (hashtext(':table') & 65535) % :last) n;
-- Indexes
ALTER TABLE :table ADD PRIMARY KEY (id);
