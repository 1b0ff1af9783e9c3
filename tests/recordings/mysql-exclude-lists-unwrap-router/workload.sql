USE shop;
INSERT INTO a VALUES (2, 'a');
INSERT INTO a_old VALUES (2, 'a');
INSERT INTO crm.people VALUES (2, 'a');
INSERT INTO logs.lines_ VALUES (2, 'a');
UPDATE a SET note = 'b' WHERE id = 2;
DELETE FROM a WHERE id = 2;
