CREATE TABLE shard_1 (id int PRIMARY KEY, note text);
CREATE TABLE shard_2 (id int PRIMARY KEY, note text);
CREATE TABLE lanes (id int PRIMARY KEY, note text);
CREATE TABLE loose_1 (id int);

INSERT INTO shard_1 VALUES (1, 'a');
INSERT INTO shard_2 VALUES (1, 'a');
INSERT INTO lanes VALUES (1, 'a');
INSERT INTO loose_1 VALUES (1);
