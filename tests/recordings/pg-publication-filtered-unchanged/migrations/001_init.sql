CREATE TABLE a (id int PRIMARY KEY, note text);
CREATE PUBLICATION dbz_publication FOR TABLE a (id);

INSERT INTO a VALUES (1, 'a');
