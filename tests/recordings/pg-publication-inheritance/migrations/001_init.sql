CREATE TABLE a (id int PRIMARY KEY, note text);
CREATE TABLE a_child (extra int) INHERITS (a);
CREATE TABLE b (id int PRIMARY KEY, note text);
CREATE TABLE b_child () INHERITS (b);
CREATE PUBLICATION dbz_publication FOR TABLE a, ONLY b;
CREATE TABLE a_later () INHERITS (a);

INSERT INTO a VALUES (1, 'a');
INSERT INTO a_child VALUES (1, 'a');
INSERT INTO b VALUES (1, 'a');
INSERT INTO b_child VALUES (1, 'a');
INSERT INTO a_later VALUES (1, 'a');
