CREATE EXTENSION citext;
CREATE EXTENSION hstore;
CREATE SCHEMA app;
CREATE TYPE mood AS ENUM ('ok');
CREATE TYPE app.state AS ENUM ('on');
CREATE TYPE "Role" AS ENUM ('x');
CREATE DOMAIN app.positive AS int;
CREATE DOMAIN d_cents AS numeric(12,2);
CREATE DOMAIN d_free AS numeric;
CREATE DOMAIN d_milli AS timestamp(3);
CREATE DOMAIN d_micro AS timestamp;
CREATE DOMAIN d_clock AS time(1);
CREATE DOMAIN d_flag AS bit(1);
CREATE DOMAIN d_flags AS bit(4);
CREATE DOMAIN d_code AS varchar(3);
CREATE DOMAIN d_ident AS uuid;
CREATE DOMAIN d_doc AS jsonb;
CREATE DOMAIN d_ints AS int[];
CREATE DOMAIN d_nested AS d_cents;
CREATE DOMAIN d_nested_milli AS d_milli;
CREATE DOMAIN d_ci AS citext;
CREATE DOMAIN d_blob AS bytea;
CREATE DOMAIN d_day AS date;
CREATE DOMAIN d_span AS interval;
CREATE DOMAIN d_lsn AS pg_lsn;
CREATE DOMAIN d_cash AS money;
CREATE DOMAIN d_spot AS point;
CREATE DOMAIN d_required AS int NOT NULL DEFAULT 7;
CREATE DOMAIN d_moods AS mood[];
CREATE DOMAIN d_map AS hstore;
CREATE TABLE domains (
    id int PRIMARY KEY,
    cents d_cents,
    free d_free,
    milli d_milli,
    micro d_micro,
    clock d_clock,
    flag d_flag,
    flags d_flags,
    code d_code,
    ident d_ident,
    doc d_doc,
    ints d_ints,
    nested d_nested,
    nested_milli d_nested_milli,
    ci d_ci,
    blob d_blob,
    day d_day,
    span d_span,
    lsn d_lsn,
    cash d_cash,
    spot d_spot,
    required d_required,
    moods d_moods,
    map d_map,
    elsewhere app.state,
    quoted "Role",
    roles "Role"[],
    states app.state[],
    positive app.positive
);

INSERT INTO domains VALUES (1, 1, 1, '2024-01-01', '2024-01-01', '10:00', '1', '1010', 'a', gen_random_uuid(), '1', '{1}', 1, '2024-01-01', 'a', 'a', '2024-01-01', '1day', '0/1', 1, '(1,1)', 1, '{ok}', 'a=>b', 'on', 'x', '{x}', '{on}', 1);
