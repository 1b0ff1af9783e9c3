CREATE EXTENSION citext;
CREATE SCHEMA "Odd ""Name""";
CREATE TYPE "Odd ""Name""".mood AS ENUM ('sad', 'it''s ok');
CREATE DOMAIN price AS numeric(10, 2);
CREATE TABLE "Odd ""Name"""."100%; --" (
    id serial PRIMARY KEY,
    a int GENERATED ALWAYS AS IDENTITY,
    b int DEFAULT -1,
    c bigint DEFAULT '5',
    d numeric(8, 3) DEFAULT 1.50,
    e numeric(4, 1) DEFAULT 1e2,
    f bool DEFAULT 't',
    g boolean DEFAULT FALSE,
    h text DEFAULT 'it''s',
    i varchar(9) DEFAULT E'a\tb',
    j text DEFAULT $$x$$,
    k char(3) DEFAULT 'a',
    l date DEFAULT '2024-1-2',
    m timestamptz DEFAULT TIMESTAMPTZ '2024-01-01 00:00+02',
    n interval day to second(3) DEFAULT '1 hour',
    o jsonb DEFAULT '{"a":1}',
    p int[][] DEFAULT '{}',
    q "Odd ""Name""".mood DEFAULT 'it''s ok',
    r price DEFAULT CAST(0 AS numeric),
    s citext DEFAULT '',
    t float(10) DEFAULT 0.5,
    u uuid DEFAULT '00000000000000000000000000000000',
    v text DEFAULT NULL,
    w int DEFAULT (1 + 2),
    x timestamp(0) DEFAULT now(),
    y int GENERATED ALWAYS AS (b * 2) STORED,
    z bit(3) DEFAULT B'101',
    aa text DEFAULT 5,
    ab price[],
    ac smallint DEFAULT +3,
    ad varchar(5) DEFAULT ('a'::text)::varchar
);
CREATE TABLE keyless (a int NOT NULL, b text, c int, dropped int);
ALTER TABLE keyless DROP dropped;
CREATE UNIQUE INDEX by_a ON keyless (a) INCLUDE (c);
CREATE UNIQUE INDEX by_b ON keyless (lower(b));
CREATE UNIQUE INDEX by_c ON keyless (c) WHERE c > 0;
ALTER TABLE keyless REPLICA IDENTITY USING INDEX by_a;
CREATE PUBLICATION some_tables FOR TABLE keyless WITH (publish = 'insert, update');
