"""A small shop's warehouse assets, behind cdclint's gate."""
