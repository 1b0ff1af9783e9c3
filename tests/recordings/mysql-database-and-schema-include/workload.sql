USE shop;
INSERT INTO a VALUES (2, 'a');
