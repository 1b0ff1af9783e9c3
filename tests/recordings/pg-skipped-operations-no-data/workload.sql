INSERT INTO a VALUES (2, 'a');
UPDATE a SET note = 'b' WHERE id = 2;
DELETE FROM a WHERE id = 2;
