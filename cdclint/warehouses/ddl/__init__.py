"""Replays sink DDL, in order, into a warehouse's tables and queries."""
