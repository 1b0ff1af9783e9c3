INSERT INTO orders VALUES (1, 101, 10), (2, 101, 20);

-- The connector starts here.
INSERT INTO orders VALUES (1, 102, 30), (3, 102, 40);
UPDATE orders SET quantity = 7 WHERE id = 2;
DELETE FROM orders WHERE id = 3;
