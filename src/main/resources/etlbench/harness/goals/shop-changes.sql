-- Changes one row in a thousand of every table, scattered at random. Half of those in order_lines are deletes and inserts.
SET search_path = public;
UPDATE customers SET name = name || '.' WHERE random() < 0.001;
UPDATE products SET price = price + 1 WHERE random() < 0.001;
UPDATE orders SET total = total + 1 WHERE random() < 0.001;
UPDATE messages SET body = body || '.' WHERE random() < 0.001;
UPDATE webhooks SET payload = payload || '[true]' WHERE random() < 0.001;
UPDATE order_lines SET quantity = quantity + 1 WHERE random() < 0.0005;
DELETE FROM order_lines WHERE random() < 0.00025;
INSERT INTO order_lines
SELECT last + n, 1 + floor(random() * 1000000), 1 + floor(random() * 20000), 1, 9.99
FROM (SELECT max(id) FROM order_lines) so_far(last), generate_series(1, 750) n;
