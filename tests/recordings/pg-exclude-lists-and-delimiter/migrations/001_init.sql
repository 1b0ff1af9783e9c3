CREATE SCHEMA audit;
CREATE SCHEMA audit_eu;
CREATE SCHEMA sales;
CREATE TABLE a (id int PRIMARY KEY, note text);
CREATE TABLE a_tmp (id int PRIMARY KEY, note text);
CREATE TABLE audit.log (id int PRIMARY KEY, note text);
CREATE TABLE audit_eu.log (id int PRIMARY KEY, note text);
CREATE TABLE sales.orders (id int PRIMARY KEY, note text);
CREATE TABLE sales.signals (id int PRIMARY KEY, note text);

INSERT INTO a VALUES (1, 'a');
INSERT INTO a_tmp VALUES (1, 'a');
INSERT INTO audit.log VALUES (1, 'a');
INSERT INTO audit_eu.log VALUES (1, 'a');
INSERT INTO sales.orders VALUES (1, 'a');
INSERT INTO sales.signals VALUES (1, 'a');
