"""Follows streams to tables, the same way for every sink, and says what misses its table."""
