"""Reads warehouse DDL, and follows each stream to the tables that it feeds."""

from cdclint.sinks.stage import Sinks, read_sinks

__all__ = ["Sinks", "read_sinks"]
