"""How Postgres spells names, and makes them up for constraints and indexes."""

import re

from cdclint.sql.cursor import POSTGRES_NAME_BYTES, clip

_BARE = re.compile(r"[a-z_][a-z0-9_]*")


def quoted(name: str) -> str:
    return name if _BARE.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def made_up(table: str, columns: str, label: str) -> str:
    """`table_columns_label`, with the longer part cut until the whole fits."""
    room = POSTGRES_NAME_BYTES - len(label) - 1 - bool(columns)
    first, second = min(len(table.encode()), room), min(len(columns.encode()), room)
    while first + second > room:
        if first > second:
            first -= 1
        else:
            second -= 1
    return "_".join(filter(None, (clip(table, first), clip(columns, second), label)))
