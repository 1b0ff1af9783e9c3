CREATE TABLE items (id int PRIMARY KEY, "a b" int, a_b int);

INSERT INTO items VALUES (1, 1, 1);
