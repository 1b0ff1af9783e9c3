INSERT INTO a VALUES (2, 'a');
INSERT INTO signals VALUES ('2', 'log', '{"message": "hi"}');
