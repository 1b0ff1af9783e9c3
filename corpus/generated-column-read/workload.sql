INSERT INTO orders VALUES (1, 101, 10), (2, 102, 20);

-- The connector starts here.
INSERT INTO orders VALUES (3, 103, 30), (4, 104, 40);
UPDATE orders SET quantity = 7 WHERE id = 2;
DELETE FROM orders WHERE id = 3;
