"""Conduit's MySQL source, as of its release 0.2."""

from cdclint.capture.conduit.source import ConduitSource
from cdclint.capture.schemas import BYTES, FLOAT32, FLOAT64, INT32, INT64, STRING
from cdclint.connect.patterns import JavaPattern, PatternRefused, PatternUntranslatable
from cdclint.model.catalog import Column, Table
from cdclint.model.message import UNKNOWN_TYPE, Event, Schema, Step

_SNAPSHOT = "snapshot.enabled"
_SCHEMAS = {
    **dict.fromkeys(("tinyint", "smallint", "mediumint", "int"), INT32),
    "bigint": INT64,
    "float": FLOAT32,
    **dict.fromkeys(("double", "decimal"), FLOAT64),
    **dict.fromkeys(("char", "varchar", "tinytext", "text", "mediumtext", "longtext"), STRING),
    **dict.fromkeys(("binary", "varbinary", "blob", "longblob"), BYTES),
}
"""The others differ between the snapshot and the binlog."""


class ConduitMySql(ConduitSource):
    def select(self, entries: list[str], database: str | None) -> list[Table]:
        """Each entry is a pattern for any part of a name, and the last that matches decides."""
        every = list(self.catalog.tables.values())
        tables = [each for each in every if each.schema == database] or every
        taken: dict[str, bool] = {}
        for entry in map(str.strip, entries):
            try:
                pattern = JavaPattern(entry.lstrip("+-") if entry != "*" else "", self.where)
            except PatternRefused as error:
                self.options.refuse("tables", f"{entry} is not a pattern: {error}.", "correct it")
                continue
            except PatternUntranslatable:
                self.hidden = self.options.unknown("tables", "its tables are not checked")
                return tables
            matched = [each.qualified_name for each in tables if pattern.finds(each.name)]
            taken |= dict.fromkeys(matched, not entry.startswith("-"))
            if not (matched or entry.startswith(("-", "*"))):
                self.unmatched(entry, "Nothing is sent for it, with no error.")
        return [each for each in tables if taken.get(each.qualified_name)]

    def schema(self, column: Column) -> Schema:
        name = column.type.name if column.type else ""
        is_wide = name == "int" and column.type and column.type.unsigned
        return _SCHEMAS.get("bigint" if is_wide else name, UNKNOWN_TYPE)

    def key(self, table: Table) -> tuple[str, ...]:
        sorting = self.connector.text(f"tableConfig.{table.name}.sortingColumn")
        return (sorting,) if sorting else table.primary_key

    def check(self, table: Table) -> None:
        if not (self.key(table) or self.connector.flag("snapshot.unsafe")):
            problem = f"{table.qualified_name} has no primary key, so the pipeline does not start."
            fix = f"give it one, or set tableConfig.{table.name}.sortingColumn"
            self.options.refuse("tables", problem, fix)

    def lost(self, table: Table) -> dict[Event, Step]:
        off = Step(self.connector.where(_SNAPSHOT), _SNAPSHOT, "is false")
        return {} if self.connector.flag(_SNAPSHOT, True) else {Event.SNAPSHOT: off}
