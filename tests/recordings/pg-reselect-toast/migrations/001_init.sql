CREATE TABLE a (id int PRIMARY KEY, n int, body text, other text);
ALTER TABLE a ALTER body SET STORAGE EXTERNAL, ALTER other SET STORAGE EXTERNAL;

INSERT INTO a VALUES (1, 1, repeat('x', 9000), repeat('x', 9000));
