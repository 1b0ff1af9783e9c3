INSERT INTO a VALUES (2, 'a');
INSERT INTO b VALUES (2, 'a');
UPDATE a SET note = 'b' WHERE id = 2;
UPDATE b SET note = 'b' WHERE id = 2;
