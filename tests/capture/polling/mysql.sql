CREATE TABLE types (
    a tinyint, b tinyint unsigned, c boolean, d smallint, e smallint unsigned, f mediumint,
    g mediumint unsigned, h int, i int unsigned, j bigint, k bigint unsigned, l float, m double,
    n decimal(8, 2), o numeric(4), p bit(1), q bit(7), r char(2), s varchar(9), t text, u longtext,
    v json, w enum('a'), x set('a'), y binary(2), z blob, aa date, ab time, ac datetime(6),
    ad timestamp NULL, ae year, af point, ag geometry, ah decimal
);
CREATE TABLE orders (id int PRIMARY KEY AUTO_INCREMENT, updated_at datetime NOT NULL);
INSERT INTO types (a) VALUES (1);
INSERT INTO orders VALUES (1, '2020-01-01');
