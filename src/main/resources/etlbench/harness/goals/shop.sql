-- An application's database of about 750 MB: six tables with keys, foreign keys, secondary indexes, prose and JSON.
SET search_path = public;
CREATE TEMPORARY TABLE article AS
SELECT number, (SELECT string_agg(left(translate(md5((abs(hashint4(number * 2000 + word)) % 55 * (word % 50))::text), '0123456789', 'eatoinshrl'), 3 + word % 7), ' ')
                FROM generate_series(1, 1200) word) AS prose
FROM generate_series(0, 499) number;
ALTER TABLE article ADD PRIMARY KEY (number);

CREATE TABLE customers AS
SELECT n::int8 AS id, md5('customer' || n) || '@example.org' AS email, 'Customer ' || n AS name,
       timestamptz '2020-01-01 UTC' + n * interval '1 minute' AS created_at, jsonb_build_object('language', 'en', 'theme', n % 5) AS preferences
FROM generate_series(1, 200000) n;
CREATE TABLE products AS
SELECT n AS id, 'P-' || n AS sku, (n % 50000 / 100.0)::numeric(10, 2) AS price, left(prose, 300 + n % 900) AS description
FROM generate_series(1, 20000) n JOIN article ON number = n % 500;
CREATE TABLE orders AS
SELECT n::int8 AS id, 1 + abs(hashint4(n)::int8) % 200000 AS customer_id, md5('order' || n)::uuid AS token,
       ('{open,paid,shipped}'::text[])[1 + n % 3] AS status, (n::int8 * 37 % 90000 / 100.0)::numeric(12, 2) AS total,
       timestamptz '2021-01-01 UTC' + n * interval '30 seconds' AS placed_at
FROM generate_series(1, 1000000) n;
CREATE TABLE order_lines AS
SELECT n::int8 AS id, (n::int8 + 2) / 3 AS order_id, (1 + abs(hashint4(-n)::int8) % 20000)::int AS product_id,
       (1 + n % 5)::int2 AS quantity, (n::int8 * 53 % 50000 / 100.0)::numeric(10, 2) AS price
FROM generate_series(1, 3000000) n;
CREATE TABLE messages AS
SELECT n::int8 AS id, 1 + n::int8 * 5 % 200000 AS customer_id, n || ' ' || left(prose, 2500 + n % 5000) AS body
FROM generate_series(1, 40000) n JOIN article ON number = n % 500;
CREATE TABLE webhooks AS
SELECT n::int8 AS id, n::int8 * 25 AS order_id,
       (SELECT jsonb_agg(jsonb_build_object('event', md5(n || '.' || item), 'kind', 'charge', 'cents', n * item % 10000, 'currency', 'usd',
                                            'summary', 'charge ' || item, 'settled', item % 2 = 0, 'context', jsonb_build_object('order', n * 25)))
        FROM generate_series(1, 12 + n % 20) item) AS payload
FROM generate_series(1, 40000) n;

ALTER TABLE customers ADD PRIMARY KEY (id), ADD UNIQUE (email);
ALTER TABLE products ADD PRIMARY KEY (id), ADD UNIQUE (sku);
ALTER TABLE orders ADD PRIMARY KEY (id), ADD UNIQUE (token), ADD FOREIGN KEY (customer_id) REFERENCES customers;
ALTER TABLE order_lines ADD PRIMARY KEY (id), ADD FOREIGN KEY (order_id) REFERENCES orders, ADD FOREIGN KEY (product_id) REFERENCES products;
ALTER TABLE messages ADD PRIMARY KEY (id), ADD FOREIGN KEY (customer_id) REFERENCES customers;
ALTER TABLE webhooks ADD PRIMARY KEY (id), ADD FOREIGN KEY (order_id) REFERENCES orders;
CREATE INDEX ON orders (customer_id);
CREATE INDEX ON orders (placed_at);
CREATE INDEX ON order_lines (order_id);
CREATE INDEX ON order_lines (product_id);
CREATE INDEX ON messages (customer_id);
CREATE INDEX ON webhooks (order_id);
