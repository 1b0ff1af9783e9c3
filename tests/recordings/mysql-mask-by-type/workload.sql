USE shop;
INSERT INTO masked VALUES (2, 'secret', 'secret', 'secret', 'secret', '"secret"', 'secret', 7);
