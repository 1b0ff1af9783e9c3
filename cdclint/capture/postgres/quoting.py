"""Writes names as a migration must, for the SQL in a fix."""

import re

from cdclint.model.catalog import Table


def quoted(name: str) -> str:
    if re.fullmatch(r"[a-z_][a-z0-9_]*", name):
        return name
    return '"' + name.replace('"', '""') + '"'


def quoted_table(table: Table) -> str:
    # After a dot, even a reserved word needs no quotes.
    return f"{quoted(table.schema)}.{quoted(table.name)}"
