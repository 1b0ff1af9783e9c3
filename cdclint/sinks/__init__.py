"""Reads warehouse DDL, and follows each stream to the tables that it feeds."""
