"""What the warehouses' writers share: names, column lists, and the changes to a table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from cdclint.generate.feeds import Feed
from cdclint.generate.updates import ByHand, ColumnChange, SinkCopy, can_cast, holds
from cdclint.model.config import Connectors
from cdclint.model.warehouse import SinkTable, SinkType
from cdclint.sql.dialect import Dialect
from cdclint.sql.quoting import identifier

_ADDED = "A new column stays empty in the rows that are there, until a snapshot sends them again."


class Writer(ABC):
    dialect: Dialect
    assumed = ""
    """The options of the sink connector that the DDL is for, if one is needed and none is given."""

    def __init__(self, connectors: Connectors, brokers: str | None) -> None:
        self.connectors, self.brokers = connectors, brokers
        self.notes: set[str] = set()
        """What holds for all of the DDL."""

    @abstractmethod
    def create(self, feed: Feed) -> list[str]: ...

    @abstractmethod
    def update(self, feed: Feed, now: SinkCopy, wanted: SinkCopy) -> list[str]:
        """`wanted` is what `create` gave, read back. Raises `ByHand`."""

    def retyped(self, column: str, now: SinkType, wanted: SinkType) -> str:
        return f"ALTER COLUMN {column} TYPE {wanted.sql} USING {column}::{wanted.sql}"

    def name(self, *parts: str) -> str:
        return ".".join(identifier(part, self.dialect) for part in parts if part != "*")

    def name_of(self, table: SinkTable) -> str:
        return self.name(*table.qualifiers, table.bare_name)

    def landing_name(self, feed: Feed, suffix: str = "") -> str:
        target = feed.target
        return self.name(*filter(None, target.qualifiers), target.name + suffix) if target else ""

    def alterations(
        self, feed: Feed, table: SinkTable, changes: Iterable[ColumnChange]
    ) -> list[str]:
        """No stored value is dropped."""
        actions = []
        for change in changes:
            now, name, wanted = change.now, self.name(change.name), change.wanted.type
            if now and now.name != change.name:
                actions.append(f"RENAME COLUMN {self.name(now.name)} TO {name}")
            if wanted is None or (now and holds(now.type, wanted)):
                continue
            if now and now.name in table.in_keys:
                raise ByHand(f"{table.name}.{now.name} needs another type, and is in the key")
            if now and now.type and can_cast(now.type, wanted):
                actions.append(self.retyped(name, now.type, wanted))
                continue
            if now and any(now.name in key for key in table.unique_keys):
                raise ByHand(f"{table.name}.{now.name} needs another type, and is in a key")
            if now:
                old = f"{change.name}_old"
                actions.append(f"RENAME COLUMN {name} TO {self.name(old)}")
                feed.notes.append(f"{table.name}.{old} keeps the values of the former type.")
            actions.append(f"ADD COLUMN {name} {wanted.sql}")
            self.notes.add(_ADDED)
        return [f"ALTER TABLE {self.name_of(table)} {action}" for action in actions]


def listed(items: Sequence[str], remarks: Sequence[str] = ()) -> str:
    """One item a line, each with its remark as a comment."""
    lines = [f"{item}," for item in items[:-1]] + list(items[-1:])
    for at, remark in enumerate(remarks):
        lines[at] += f"  -- {remark}" if remark else ""
    return "\n".join(f"    {line}" for line in lines)
