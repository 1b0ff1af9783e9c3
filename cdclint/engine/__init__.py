"""Runs the stages in order and makes a report of what the rules find."""
