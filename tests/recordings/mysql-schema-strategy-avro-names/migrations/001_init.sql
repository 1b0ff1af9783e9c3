CREATE DATABASE shop;
USE shop;
CREATE TABLE old (`item id` int PRIMARY KEY, `1st` int);
RENAME TABLE old TO `new$items`;
CREATE VIEW v AS SELECT * FROM `new$items`;

INSERT INTO `new$items` VALUES (1, 1);
