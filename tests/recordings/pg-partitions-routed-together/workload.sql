INSERT INTO events VALUES (2, 'eu', 24, 'x'), (2, 'us', 24, 'y');
UPDATE events SET secret = 'z' WHERE id = 2;
DELETE FROM events WHERE id = 2;
