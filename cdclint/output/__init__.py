"""Formats in which results are printed."""
