CREATE TABLE a (id int PRIMARY KEY, code int NOT NULL, note text);
CREATE TABLE b (id int PRIMARY KEY, code int NOT NULL, note text);
CREATE TABLE c (id int PRIMARY KEY, code int NOT NULL, note text);
CREATE TABLE d (id int PRIMARY KEY, code int NOT NULL, note text);
CREATE UNIQUE INDEX b_code ON b (code);

INSERT INTO a VALUES (1, 1, 'a');
INSERT INTO b VALUES (1, 1, 'a');
INSERT INTO c VALUES (1, 1, 'a');
INSERT INTO d VALUES (1, 1, 'a');
