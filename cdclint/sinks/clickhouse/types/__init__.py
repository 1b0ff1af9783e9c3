"""What ClickHouse makes of each wire value: in a column, and through the views behind it."""
