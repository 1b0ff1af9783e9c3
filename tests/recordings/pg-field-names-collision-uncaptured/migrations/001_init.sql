CREATE TABLE items (id int PRIMARY KEY, "a b" int, a_b int);
CREATE TABLE other (id int PRIMARY KEY, "a b" int, a_b int);

INSERT INTO items VALUES (1, 1, 1);
INSERT INTO other VALUES (1, 1, 1);
