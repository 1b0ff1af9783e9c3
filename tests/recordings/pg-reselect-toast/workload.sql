INSERT INTO a VALUES (2, 1, repeat('x', 9000), repeat('x', 9000));
UPDATE a SET n = 2 WHERE id = 2;
