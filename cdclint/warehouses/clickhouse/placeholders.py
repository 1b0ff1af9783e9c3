"""Makes SQL of the variables, macros and parameters that are left in a statement."""

import re
from dataclasses import replace

from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.statements import Statement

_HOLE = r"\$\{[^{}`\n]*+\}|\{\{[^{}`\n]*+\}\}|\{ *+[A-Za-z_][\w.]*+(?: *+:[^{}`\n]*+)?\}"
_HOLE += r"|\$[A-Z_][A-Z0-9_]++(?!\$)"
QUOTED_OR_COMMENT = "|".join(
    (
        *CLICKHOUSE.strings,
        *CLICKHOUSE.quoted_names,
        rf"(?:{CLICKHOUSE.line_comment})[^\n]*+|/\*.*?\*/",
    )
)
_BARE = re.compile(
    rf"{QUOTED_OR_COMMENT}|\b(\w++(?:(?:{_HOLE})\w*+)++)|((?:(?:{_HOLE})\w*+)++)", re.S
)
_QUOTED = re.compile(rf"`(?:{_HOLE})`")


def quote_placeholders(statement: Statement) -> Statement:
    """`${DB}.orders` and `ON CLUSTER {cluster}` become names in backticks."""
    if "{" not in statement.text and "$" not in statement.text:
        return statement
    text = _BARE.sub(lambda found: f"`{found[0]}`" if found.lastindex else found[0], statement.text)
    return replace(statement, text=text)


def is_placeholder(cursor: Cursor) -> bool:
    return _QUOTED.fullmatch(cursor.token.text) is not None
