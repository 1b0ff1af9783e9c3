"""The columns that a SELECT gives a new table or a view."""
