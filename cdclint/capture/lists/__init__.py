"""Debezium's lists of patterns: matching them, and finding the entries that match nothing."""
