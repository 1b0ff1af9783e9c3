-- Debezium's parser fails on LONG RAW, and misreads NUMBER(*) and NUMBER(*, 2), so they are left out.
create table numbers (
    bare number, star_0 number(*, 0), p2 number(2), p3 number(3),
    p4 number(4,0), p5 number(5), p9 number(9), p10 number(10), p18 number(18), p19 number(19),
    p38 number(38), s2 number(10, 2), tiny number(2, 5), hundreds number(2, -2), wide number(18, -1),
    a int, b integer, c smallint, d numeric, e numeric(5), f decimal(8, 2), g decimal, h float,
    i float(10), j real, k double precision, l binary_float, m binary_double
);
create table times (
    a date, b timestamp, c timestamp(0), d timestamp(3), e timestamp(4), f timestamp(7),
    g timestamp(9), h timestamp with time zone, i timestamp(3) with local time zone,
    j interval year(3) to month, k interval day(2) to second(6)
);
create table others (
    a char, b char(3 char), c nchar(2), d varchar2(10 byte), e varchar(10), f nvarchar2(10),
    g character(2), h clob, i nclob, j blob, k raw(16), l rowid, m xmltype, n long,
    p bfile, q urowid, r boolean
);
create table defaults (
    a number(5) default 1, b varchar2(5) default 'x' not null, c char(1) default 'N', d number default 2,
    e number(8, 2) default 0, f number(5) default null, g clob default 'x', h binary_double default 1
);
