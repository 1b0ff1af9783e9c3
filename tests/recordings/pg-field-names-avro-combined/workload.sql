INSERT INTO items VALUES (2, 'a', 1, 'b', 1, 1, 1, 1);
