"""Statements and tokens with their lines, shared by sources and sinks."""
