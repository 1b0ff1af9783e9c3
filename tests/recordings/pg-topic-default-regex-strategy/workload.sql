INSERT INTO shard_1 VALUES (2, 'a');
INSERT INTO other VALUES (2, 'a');
