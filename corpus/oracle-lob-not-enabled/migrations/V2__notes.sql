declare
    found_columns number;
begin
    select count(*) into found_columns from user_tab_columns
     where table_name = 'CLAIMS' and column_name = 'NOTES';
    if found_columns = 0 then
        execute immediate 'alter table claims add (notes clob)';
    end if;
end;
/
