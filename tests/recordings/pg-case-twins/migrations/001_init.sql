CREATE TABLE a (id int PRIMARY KEY, note text, "Note" text);

INSERT INTO a VALUES (1, 'a', 'b');
