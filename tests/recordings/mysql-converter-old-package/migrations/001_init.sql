CREATE DATABASE shop;
USE shop;
CREATE TABLE a (id int PRIMARY KEY, flag tinyint(1));

INSERT INTO a VALUES (1, 1);
