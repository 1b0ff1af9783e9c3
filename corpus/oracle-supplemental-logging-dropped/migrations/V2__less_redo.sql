alter table claims drop supplemental log data (all) columns;
