CREATE EXTENSION citext;
CREATE EXTENSION ltree;
CREATE TYPE mood AS ENUM ('secret');
CREATE DOMAIN d_code AS text;
CREATE TABLE masked (
    id int PRIMARY KEY,
    t text,
    v varchar(9),
    c char(6),
    tiny "char",
    n name,
    e mood,
    d d_code,
    ci citext,
    j json,
    x xml,
    net inet,
    a text[],
    l ltree,
    w tsvector
);

INSERT INTO masked VALUES (1, 'secret', 'secret', 'secret', 's', 'secret', 'secret', 'secret', 'secret', '"secret"', 'secret', '10.0.0.1', '{secret}', 'secret', 'secret');
