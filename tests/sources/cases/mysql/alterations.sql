CREATE TABLE swapped (a int NOT NULL, b text, PRIMARY KEY (a));
ALTER TABLE swapped CHANGE a b bigint, CHANGE b a text;

CREATE TABLE placed (a int, b int NOT NULL, c int);
ALTER TABLE placed ADD z int FIRST, ADD y int AFTER z, MODIFY B bigint AFTER c, ADD (d int, e int);
ALTER TABLE placed ALTER COLUMN d SET DEFAULT 4, CONVERT TO CHARACTER SET utf8mb4, LOCK = SHARED;

CREATE TABLE shortened (a int, b int, c varchar(20), PRIMARY KEY (a, b), UNIQUE (b), UNIQUE (c(5)));
ALTER TABLE shortened DROP b;

CREATE TABLE children (
    id int AUTO_INCREMENT KEY, parent int,
    CONSTRAINT to_parent FOREIGN KEY (parent) REFERENCES shortened (a) ON DELETE SET NULL
);
ALTER TABLE children DROP FOREIGN KEY to_parent, ADD UNIQUE INDEX (parent);

CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY RANGE (id)
    (PARTITION p0 VALUES LESS THAN (1), PARTITION p1 VALUES LESS THAN (2), PARTITION p2 VALUES LESS THAN (3));
ALTER TABLE parted DROP PARTITION p0, p1;
/*!50100 ALTER TABLE parted ADD versioned int */;

CREATE TABLE indexed (a int SERIAL DEFAULT VALUE, b int CONSTRAINT small CHECK (b < 9), c int, d text);
CREATE UNIQUE INDEX by_b USING BTREE ON indexed (b);
CREATE UNIQUE INDEX by_sum ON indexed ((b + c));
ALTER TABLE indexed RENAME INDEX by_b TO renamed, RENAME COLUMN d TO e, ADD FULLTEXT (e);
DROP INDEX by_sum ON indexed;
