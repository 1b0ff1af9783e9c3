CREATE TABLE a (id int PRIMARY KEY, note text);
CREATE TABLE b (id int PRIMARY KEY, note text, extra int);
CREATE TABLE c (id int, line int, note text, PRIMARY KEY (id, line));
ALTER TABLE b REPLICA IDENTITY FULL;
CREATE PUBLICATION dbz_publication FOR TABLE a (note), b (id, note), c (id, note);

INSERT INTO a VALUES (1, 'a');
INSERT INTO b VALUES (1, 'a', 1);
INSERT INTO c VALUES (1, 1, 'a');
