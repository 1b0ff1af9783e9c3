CREATE DATABASE shop;
USE shop;
CREATE TABLE defaults (
    id int PRIMARY KEY,
    num int DEFAULT 1,
    sum int DEFAULT (1 + 1),
    label varchar(3) DEFAULT 'a',
    empty_label varchar(3) DEFAULT '',
    body text DEFAULT ('a'),
    nothing int DEFAULT NULL,
    flag boolean DEFAULT true,
    fixed decimal(6,2) DEFAULT 1,
    doc json DEFAULT (JSON_OBJECT()),
    ident char(36) DEFAULT (uuid()),
    day date DEFAULT '2024-01-01',
    today date DEFAULT (CURRENT_DATE),
    stamp datetime DEFAULT CURRENT_TIMESTAMP,
    called datetime DEFAULT (now()),
    zoned timestamp(3) NULL DEFAULT now(3) ON UPDATE now(3),
    clock time DEFAULT '10:00',
    y year DEFAULT 2024,
    bits bit(2) DEFAULT b'10',
    bin varbinary(2) DEFAULT 'a',
    e enum('a') DEFAULT 'a',
    s set('a') DEFAULT 'a'
);

INSERT INTO defaults VALUES (1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
