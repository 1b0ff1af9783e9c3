"""Frozen records that the stages pass on. This package imports nothing else of cdclint."""
