"""The parts of a SELECT, and the columns that it gives a new table."""
