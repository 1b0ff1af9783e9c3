CREATE TABLE a (id int PRIMARY KEY, note text);

INSERT INTO a VALUES (1, 'a');
