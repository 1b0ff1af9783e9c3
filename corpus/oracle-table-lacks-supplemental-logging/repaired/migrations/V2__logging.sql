alter database add supplemental log data (all) columns;
