INSERT INTO a VALUES (2, 'a', 'b');
