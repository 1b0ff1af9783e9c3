CREATE TABLE old (a int NOT NULL DEFAULT 1, b int NOT NULL, c int NOT NULL, d int, e int);
