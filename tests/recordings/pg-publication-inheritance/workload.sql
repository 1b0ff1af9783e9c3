INSERT INTO a VALUES (2, 'a');
INSERT INTO a_child VALUES (2, 'a');
INSERT INTO b VALUES (2, 'a');
INSERT INTO b_child VALUES (2, 'a');
INSERT INTO a_later VALUES (2, 'a');
