CREATE TABLE a (id int PRIMARY KEY, note text);
CREATE TABLE b (id int PRIMARY KEY, note text);

INSERT INTO a VALUES (1, 'a');
INSERT INTO b VALUES (1, 'a');
