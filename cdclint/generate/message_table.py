"""The table that ClickHouse reads messages with, whose columns grow as a view reads them."""

from collections.abc import Collection, Iterable, Mapping

from cdclint.connect.secret_options import is_secret, without_inline_secrets
from cdclint.generate.writer import listed
from cdclint.model.contract import Path
from cdclint.model.warehouse import SinkColumn
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.quoting import backslashed, identifier

_Columns = dict[str, "str | _Columns"]


class MessageTable:
    def __init__(
        self,
        name: str,
        columns: Iterable[SinkColumn] = (),
        stale: Collection[Path] = (),
        as_text: bool = False,
    ) -> None:
        """`stale` are those of the present `columns`, and of their members, that are to go.

        With `as_text`, its one column holds the whole message.
        """
        self.name = name
        self._columns = _members(columns, (), stale)
        self._root = tuple(self._columns)[:1] if as_text else ()

    def read(self, path: Path, read_as: str, hidden: bool) -> str:
        """Declares the field, and gives the SQL for it. An output may have `hidden` its name."""
        members, names = self._columns, [self.name] if hidden else []
        path = (*self._root, *path)
        for depth, name in enumerate(path[:-1], start=1):
            names.append(identifier(name, CLICKHOUSE))
            inner = members.setdefault(name, {})
            if isinstance(inner, str):  # The table keeps this object as JSON text.
                arguments = ", ".join(map(backslashed, (*path[depth:], read_as)))
                return f"JSONExtract({'.'.join(names)}, {arguments})"
            members = inner
        members[path[-1]] = read_as
        return ".".join([*names, identifier(path[-1], CLICKHOUSE)])

    def create(self, settings: Mapping[str, str], collection: str = "", remark: str = "") -> str:
        """With no Kafka settings, a Null table. A secret becomes a variable to be filled."""
        engine = f"Kafka({collection})" if collection else "Kafka" if settings else "Null"
        items = []
        for name, value in settings.items():
            shown = f"${{{name}}}" if is_secret(name, value) else without_inline_secrets(value)
            items.append(f"{name} = {shown if shown.isdecimal() else backslashed(shown)}")
        engine += f"\nSETTINGS\n{listed(items, [remark])}" if items else ""
        return f"CREATE TABLE {self.name} (\n{_declared(self._columns, 1)}\n)\nENGINE = {engine}"


def _members(columns: Iterable[SinkColumn], path: Path, stale: Collection[Path]) -> _Columns:
    found: _Columns = {}
    for column in columns:
        here = (*path, column.name)
        if column.type and here not in stale:
            members = column.type.members
            if kind := _members(members, here, stale) if members else column.type.sql:
                found[column.name] = kind
    return found


def _declared(members: _Columns, depth: int) -> str:
    indent, lines = "    " * depth, []
    items = list(members.items())
    if "op" in members:  # An envelope reads best in its own order.
        items.sort(key=lambda item: [not item[0].startswith(side) for side in ("before", "after")])
    for name, kind in items:
        sql = kind if isinstance(kind, str) else f"Tuple(\n{_declared(kind, depth + 1)}\n{indent})"
        lines.append(f"{indent}{identifier(name, CLICKHOUSE)} {sql}")
    return ",\n".join(lines)
