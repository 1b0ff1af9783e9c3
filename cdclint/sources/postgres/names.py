"""How Postgres makes up names for constraints and indexes."""

from cdclint.sql.dialect import clip
from cdclint.sql.dialects import POSTGRES_NAME_BYTES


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
