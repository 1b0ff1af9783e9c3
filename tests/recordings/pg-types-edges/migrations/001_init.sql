CREATE EXTENSION citext;
CREATE EXTENSION ltree;
CREATE EXTENSION hstore;
CREATE EXTENSION isn;
CREATE TABLE other (id int);
CREATE TABLE edges (
    id int PRIMARY KEY,
    whole numeric(10),
    negative numeric(5,-2),
    widest numeric(1000,500),
    spelt dec(4,1),
    single float(24),
    double float(25),
    plain float,
    stamp0 timestamp(0),
    stamp3 timestamp(3),
    stamp4 timestamp(4),
    zoned0 timestamptz(0),
    time0 time(0),
    time3 time(3),
    time4 time(4),
    zoned_time timetz(0),
    span interval day to second(2),
    one bit,
    two bit(2),
    var varbit,
    var1 varbit(1),
    var9 bit varying(9),
    tiny "char",
    padded bpchar,
    national nchar varying(3),
    counter smallserial,
    cash money,
    kind regtype,
    proc regproc,
    big_xid xid8,
    place tid,
    vector int2vector,
    oid_vector oidvector,
    acl aclitem,
    book13 isbn13,
    query lquery,
    row_type other
);

INSERT INTO edges VALUES (1, 1, 100, 1, 1, 1, 1, 1, '2024-01-01', '2024-01-01', '2024-01-01', '2024-01-01', '10:00', '10:00', '10:00', '10:00Z', '1 day', '1', '10', '1', '1', '1', 'a', 'a', 'a', 1, 1, 'int4', 'now', '1', '(1,1)', '1 2', '1 2', 'postgres=r/postgres', '0-393-04002-X', 'a', '(1)');
