INSERT INTO events VALUES (2, 'eu', 24, 'x'), (2, 'us', 24, 'y');
INSERT INTO logs VALUES (2, 'a');
UPDATE events SET secret = 'z' WHERE id = 2;
DELETE FROM events WHERE id = 2;
UPDATE logs SET body = 'b' WHERE id = 2;
DELETE FROM logs WHERE id = 2;
