-- What the shop did while Debezium was recording.
INSERT INTO customers VALUES
    (1, 'ada@example.com', 'GB'), (2, 'bo@example.com', 'SE'), (3, 'cy@example.com', 'GB'),
    (4, 'di@example.com', 'FR');
INSERT INTO products VALUES (1, 'Kettle', 12), (2, 'Teapot', 4), (3, 'Mug', 40);
INSERT INTO orders (id, customer_id, total_cents, discount_cents, placed_at) VALUES
    (1, 1, 4900, 0, '2026-03-02 09:15+00'), (2, 2, 12000, 2000, '2026-03-02 17:40+00'),
    (3, 3, 2500, 500, '2026-03-03 08:05+00'), (4, 1, 7400, 0, '2026-03-03 12:30+00');
UPDATE products SET stock = 2 WHERE id = 1;
UPDATE orders SET discount_cents = 1400 WHERE id = 4;
DELETE FROM customers WHERE id = 4;
