CREATE DATABASE shop;
USE shop;
CREATE TABLE masked (
    id int PRIMARY KEY,
    t text,
    v varchar(9),
    e enum('secret'),
    s set('secret'),
    j json,
    b varbinary(9),
    n int
);

INSERT INTO masked VALUES (1, 'secret', 'secret', 'secret', 'secret', '"secret"', 'secret', 7);
