CREATE DATABASE shop;
USE shop;
CREATE DATABASE crm;
CREATE DATABASE logs;
CREATE TABLE a (id int PRIMARY KEY, note text);
CREATE TABLE a_old (id int PRIMARY KEY, note text);
CREATE TABLE crm.people (id int PRIMARY KEY, note text);
CREATE TABLE logs.lines_ (id int PRIMARY KEY, note text);

INSERT INTO a VALUES (1, 'a');
INSERT INTO a_old VALUES (1, 'a');
INSERT INTO crm.people VALUES (1, 'a');
INSERT INTO logs.lines_ VALUES (1, 'a');
