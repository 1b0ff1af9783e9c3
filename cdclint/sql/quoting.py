"""Quotes identifiers and strings."""

import re

from cdclint.model.catalog import Table
from cdclint.sql.dialect import Dialect
from cdclint.sql.keywords import NEEDS_QUOTES

UNKNOWN_TEXT = "\ufdd0"
"""Stands in a name for a part that is known only at run time. No SQL holds this character."""
_BARE = re.compile(rf"[a-z_{UNKNOWN_TEXT}][a-z0-9_{UNKNOWN_TEXT}]*")


def quoted(name: str) -> str:
    """As `quote_ident`, except that a keyword is left bare."""
    return name if _BARE.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def quoted_table(table: Table) -> str:
    # After a dot, even a reserved word needs no quotes.
    return f"{quoted(table.schema)}.{quoted(table.name)}"


def identifier(name: str, dialect: Dialect) -> str:
    """The name in a warehouse's DDL, with quotes unless it means the same without."""
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name.lower() not in NEEDS_QUOTES
    if is_plain and dialect.fold(name, quoted=False) == name:
        return name
    if dialect.quotes_names_with("`"):
        return backslashed(name, "`")
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """A string as standard SQL quotes it."""
    return "'" + text.replace("'", "''") + "'"


def backslashed(text: str, quote: str = "'") -> str:
    """A string or a name as ClickHouse and BigQuery quote it."""
    return quote + text.replace("\\", "\\\\").replace(quote, f"\\{quote}") + quote
