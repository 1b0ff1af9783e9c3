CREATE EXTENSION citext;
CREATE EXTENSION ltree;
CREATE EXTENSION hstore;
CREATE EXTENSION isn;
CREATE TABLE arrays (
    id int PRIMARY KEY,
    bools bool[],
    shorts int2[],
    floats float4[],
    doubles float8[],
    fixed numeric(6,2)[],
    free numeric[],
    chars char(2)[],
    tiny "char"[],
    blobs bytea[],
    days date[],
    times time[],
    coarse_times time(2)[],
    zoned_times timetz[],
    stamps timestamp[],
    coarse_stamps timestamp(3)[],
    zoned timestamptz[],
    ids uuid[],
    docs jsonb[],
    nets inet[],
    macs macaddr8[],
    spans tstzrange[],
    oids oid[],
    names name[],
    flags bit[],
    varbits varbit[],
    words tsvector[],
    queries tsquery[],
    ci citext[],
    paths ltree[],
    maps hstore[],
    books isbn[],
    lsns pg_lsn[],
    multi int4multirange[],
    spelt integer ARRAY[3],
    internal _int8
);

INSERT INTO arrays VALUES (1, '{t}', '{1}', '{1}', '{1}', '{1}', '{1}', '{a}', '{a}', ARRAY['\x01'::bytea], '{2024-01-01}', '{10:00}', '{10:00}', '{10:00Z}', '{2024-01-01}', '{2024-01-01}', '{2024-01-01}', '{76019d1a-ad2e-4b22-96e9-1a6d6543c818}', '{1}', '{10.0.0.1}', '{08:00:2b:01:02:03}', '{empty}', '{1}', '{a}', '{1}', '{1}', '{a}', '{a}', '{a}', '{a.b}', ARRAY['a=>b'::hstore], '{0-393-04002-X}', '{0/1}', ARRAY['{}'::int4multirange], '{1}', '{1}');
