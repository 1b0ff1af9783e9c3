"""Quotes identifiers as Postgres does."""

import re

from cdclint.model.catalog import Table

UNKNOWN_TEXT = "\ufdd0"
"""Stands in a name for a part that is known only at run time. No SQL holds this character."""
_BARE = re.compile(rf"[a-z_{UNKNOWN_TEXT}][a-z0-9_{UNKNOWN_TEXT}]*")


def quoted(name: str) -> str:
    """As `quote_ident`, except that a keyword is left bare."""
    return name if _BARE.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def quoted_table(table: Table) -> str:
    # After a dot, even a reserved word needs no quotes.
    return f"{quoted(table.schema)}.{quoted(table.name)}"
