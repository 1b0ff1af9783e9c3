create table claims (
    id number(9) primary key,
    score number not null,
    filed_on date not null,
    holder varchar2(200 char) not null
);
alter table claims add supplemental log data (all) columns;
