CREATE TABLE shard_1 (id int PRIMARY KEY, note text);
CREATE TABLE other (id int PRIMARY KEY, note text);

INSERT INTO shard_1 VALUES (1, 'a');
INSERT INTO other VALUES (1, 'a');
