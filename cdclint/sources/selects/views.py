"""CREATE and DROP VIEW. A table may later be made from one."""

import re

from cdclint.sources.selects.outputs import view_columns
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.namespace import View
from cdclint.sql.cursor import Cursor

_STAR = re.compile(r"\*\s*(?:,|FROM\b)", re.IGNORECASE)
_FEW_BRACKETS = 50


def create_view(database: CatalogBuilder, cursor: Cursor) -> None:
    kind = "m" if cursor.peek(1) == "MATERIALIZED" else "v"
    cursor.skip_heading("VIEW")
    place = database.home(cursor.qualified_name())
    view = View(cursor.as_statement(), kind=kind)
    # A star stands for the columns that there are now, and a view too deep to read gets its note.
    if _STAR.search(cursor.text) or cursor.text.count("(") > _FEW_BRACKETS:
        view_columns(database, view)
    database.views[place] = view


def drop_view(database: CatalogBuilder, cursor: Cursor) -> None:
    cursor.skip_heading("VIEW")
    for item in cursor.split():
        if place := database.find_view(item.qualified_name()):
            del database.views[place]
