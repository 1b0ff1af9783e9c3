"""Compares the rows of each source table with the current state of its sink tables."""
