create table claims (
    id number(9) primary key,
    estimated_settlement_amount_in_cents number(9),
    holder varchar2(200 char) not null
);
alter table claims add supplemental log data (all) columns;
