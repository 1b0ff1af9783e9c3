CREATE TABLE whole (lsn pg_lsn PRIMARY KEY, n int);
CREATE TABLE part (id int, lsn pg_lsn, PRIMARY KEY (id, lsn));

INSERT INTO whole VALUES ('0/1', 1);
INSERT INTO part VALUES (1, '0/1');
