REM Don't run this by hand; it's a migration
SET SERVEROUTPUT ON
WHENEVER SQLERROR EXIT FAILURE
DEFINE owner = shop
PROMPT Creating the table of buyers
create table &owner..buyers (id number(9) primary key, old_name varchar2(10))
/
create sequence buyers_seq start with 1;
create or replace public synonym buyers for shop.buyers;
create or replace editionable trigger buyers_id before insert on buyers for each row
begin
    :new.id := buyers_seq.nextval;
end;
/
create or replace package body billing as
    procedure archive is begin execute immediate 'drop table buyers'; end;
end billing;
/
create procedure add_note as begin execute immediate 'alter table buyers add note clob'; end;
/
exec add_note

declare
    n number := 0;
    cursor unnamed is select column_name from user_tab_columns where column_name like 'OLD%';
    procedure add_column(p_name in varchar2, p_type varchar2 := 'date') is
        found_columns number;
    begin
        select count(*) into found_columns from user_tab_cols
         where table_name = 'BUYERS' and column_name = upper(p_name);
        if found_columns = 0 then
            execute immediate 'alter table buyers add ' || p_name || ' ' || p_type;
        end if;
    end add_column;
begin
    add_column('joined');
    add_column('id', 'blob');
    add_column(p_name => 'tier', p_type => q'[char(1) default 'a' not null]');
    for c in unnamed loop
        execute immediate 'alter table buyers set unused (' || c.column_name || ')';
    end loop;
    select count(*) into n from all_tables where owner = user and table_name = 'BUYERS';
    if n = 0 then execute immediate 'drop table buyers'; end if;
    dbms_output.put_line('done; really');
    commit;
end;/

begin
    execute immediate 'drop table never_made';
exception when others then
    if sqlcode != -942 then raise; end if;
end;
/
declare
    x number;
begin
    select 1 into x from user_constraints where constraint_name = 'BUYERS_JOINED';
exception when no_data_found then
    execute immediate 'alter table buyers add constraint buyers_joined unique (joined)';
end;
/
create global temporary table staging (id number) on commit delete rows;
alter session set current_schema = archive;
create table copied as select id, joined from shop.buyers;
rename copied to kept;
