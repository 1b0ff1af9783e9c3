CREATE TYPE mood AS ENUM ('up', 'down');
CREATE TYPE pair AS (a int, b int);
CREATE DOMAIN price AS numeric(8, 2);
CREATE TABLE types (
    a smallint, b int NOT NULL, c bigint, d real, e double precision, f boolean, g money, h oid,
    i char(2), j varchar(9), k text, l name, m json, n jsonb, o xml, p uuid, q bytea, r date, s time,
    t timetz, u timestamp, v timestamptz, w interval, x inet, y int[], z mood, aa pair, ab price,
    ac bit(1), ad bit(8), ae bit(9), af varbit, ag point, ah tsvector, ai int4range, aj "char"
);
CREATE TABLE numbers (
    a numeric, b numeric(2), c numeric(4), d numeric(9), e numeric(18), f numeric(19),
    g numeric(8, 2), h decimal(18, 2), i numeric(30, 2)
);
CREATE TABLE orders (
    id bigint PRIMARY KEY, code numeric(9) NOT NULL, ref text NOT NULL, total numeric NOT NULL,
    day date NOT NULL, created_at timestamp NOT NULL, updated_at timestamp, buyer int
);
CREATE TABLE buyers (id int PRIMARY KEY, name text);
CREATE SCHEMA old;
CREATE TABLE old.buyers (id int PRIMARY KEY);
INSERT INTO types (b) VALUES (1);
INSERT INTO numbers (a) VALUES (1);
INSERT INTO orders VALUES (1, 1, 'a', 1, '2020-01-01', '2020-01-01', '2020-01-01', 1);
INSERT INTO buyers VALUES (1, 'a');
INSERT INTO old.buyers VALUES (1);
