CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('ok');
CREATE DOMAIN d_code AS text;
CREATE TABLE defaults (
    id int PRIMARY KEY,
    num int DEFAULT 1,
    negative int DEFAULT -1,
    sum int DEFAULT 1 + 1,
    called int DEFAULT abs(1),
    label text DEFAULT 'a',
    joined text DEFAULT 'a' || 'b',
    who text DEFAULT current_user,
    nothing text DEFAULT NULL,
    cast_nothing varchar(3) DEFAULT NULL::varchar,
    flag bool DEFAULT false,
    fixed numeric(6,2) DEFAULT 1,
    free numeric DEFAULT 1,
    ratio float8 DEFAULT 0.5,
    cash money DEFAULT 1,
    doc jsonb DEFAULT '{}',
    ident uuid DEFAULT gen_random_uuid(),
    day date DEFAULT CURRENT_DATE,
    stamp timestamp DEFAULT now(),
    precise timestamp(3) DEFAULT CURRENT_TIMESTAMP(3),
    utc timestamp DEFAULT (now() AT TIME ZONE 'utc'),
    later timestamptz DEFAULT now() + interval '1 day',
    zoned timestamptz DEFAULT '2024-01-01',
    clock time DEFAULT '10:00',
    zoned_clock timetz DEFAULT '10:00Z',
    span interval DEFAULT '1 day',
    called_span interval DEFAULT make_interval(1),
    bits bit(2) DEFAULT '10',
    blob bytea DEFAULT 'a',
    net inet DEFAULT '10.0.0.1',
    tags text[] DEFAULT '{}',
    feeling mood DEFAULT 'ok',
    code d_code DEFAULT 'a',
    ci citext DEFAULT 'a'
);

INSERT INTO defaults VALUES (1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
