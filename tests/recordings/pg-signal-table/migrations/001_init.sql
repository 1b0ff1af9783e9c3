CREATE TABLE a (id int PRIMARY KEY, note text);
CREATE TABLE signals (id varchar(42) PRIMARY KEY, type varchar(32) NOT NULL, data varchar(2048));

INSERT INTO a VALUES (1, 'a');
INSERT INTO signals VALUES ('1', 'log', '{"message": "hi"}');
