INSERT INTO orders VALUES (1, 101, 10, 5), (2, 102, 20, 10);

-- The connector starts here.
INSERT INTO orders VALUES (3, 103, 30, 15), (4, 104, 40, 20);
UPDATE orders SET quantity = 7, pairs = 3 WHERE id = 2;
DELETE FROM orders WHERE id = 3;
