"""CREATE and DROP VIEW. A table may later be made from one."""

import re

from cdclint.sources.selects.outputs import view_columns
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.namespace import View
from cdclint.sql.cursor import Cursor

_STAR = re.compile(r"\*\s*(?:,|FROM\b)", re.IGNORECASE)


def create_view(database: CatalogBuilder, cursor: Cursor) -> None:
    kind = "m" if cursor.peek(1) == "MATERIALIZED" else "v"
    cursor.seek("VIEW")
    cursor.accept("IF", "NOT", "EXISTS")
    place = database.home(cursor.qualified_name())
    view = View(cursor.as_statement(), kind=kind)
    if _STAR.search(cursor.text):  # A star stands for the columns that there are now.
        view_columns(database, view)
    database.views[place] = view


def drop_view(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.seek("VIEW")
    cursor.accept("IF", "EXISTS")
    for item in cursor.split():
        if place := database.find_view(item.qualified_name()):
            del database.views[place]
