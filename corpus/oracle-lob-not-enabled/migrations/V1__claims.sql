create table claims (
    id number(9) primary key,
    holder varchar2(200 char) not null
);
alter table claims add supplemental log data (all) columns;
