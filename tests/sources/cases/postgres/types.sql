CREATE SCHEMA billing;
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE billing."Currency" AS ENUM ('EUR');
CREATE TYPE doomed AS ENUM ('x');
CREATE TYPE pair AS (low int, high int);
CREATE TYPE span AS RANGE (subtype = int4);
CREATE DOMAIN price AS numeric(9, 2) NOT NULL CHECK (VALUE > 0);
CREATE DOMAIN doomed_too doomed;
CREATE EXTENSION hstore;
CREATE TABLE samples (
    a smallserial, b int8, c float(24), d float, e dec(5), f national character varying(4),
    g "char", h bpchar, i bit, j timestamp(9), k time(2) with time zone, l interval(3),
    m interval year to month, n pg_catalog.int4[3][], o _text, p mood ARRAY[2],
    q billing."Currency", r price, s pair, t span, u doomed[], v doomed_too, w hstore,
    x text COLLATE "C" DEFAULT E'it\'s' NOT NULL, y int DEFAULT NULL::int, exclude int
);
ALTER TYPE mood ADD VALUE IF NOT EXISTS 'calm' AFTER 'sad';
ALTER TYPE mood RENAME VALUE 'glad' TO 'happy';
ALTER TYPE mood RENAME TO feeling;
DROP TYPE doomed CASCADE;
DROP EXTENSION hstore CASCADE;
ALTER TABLE samples ALTER b SET DATA TYPE varchar(20) USING b::text;
CREATE TABLE pairs OF pair (low WITH OPTIONS PRIMARY KEY);
CREATE TYPE box_size AS (width int);
CREATE TABLE boxes OF box_size;
ALTER TYPE box_size ADD ATTRIBUTE height int CASCADE;
