"""Follows DO blocks, routines and prepared strings as far as the files settle them."""
