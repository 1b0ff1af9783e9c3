INSERT INTO orders VALUES (2, 1, 1, '(1,1)', '{a}', '2024-01-01', '2024-01-01', 'a');
INSERT INTO users VALUES (2, 'a');
UPDATE orders SET note = 'b' WHERE id = 2;
DELETE FROM orders WHERE id = 2;
DELETE FROM users WHERE id = 2;
