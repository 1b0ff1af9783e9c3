"""What each release of ClickHouse makes of a value, in an input format and in a view."""
