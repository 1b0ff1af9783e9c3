"""Sink DDL as a history: statements replayed in order onto a store of tables and queries."""
