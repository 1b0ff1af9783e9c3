"""Debezium's include and exclude lists: matching them, and finding entries that match nothing."""
