"""The columns by which the JDBC source finds new rows, and the changes that they cannot show."""

from collections.abc import Sequence
from functools import cache

from cdclint.capture.polling.options import PollingOptions
from cdclint.capture.polling.tables import matcher
from cdclint.capture.polling.types import is_timestamp
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Table
from cdclint.model.message import UNKNOWN_TYPE, Event, Field, Schema, Step
from cdclint.model.record import replace
from cdclint.sql.dialects import dialect_named

_MAPPINGS = {
    "timestamp": "timestamp.columns.mapping",
    "incrementing": "incrementing.column.mapping",
}


def lost_events(options: PollingOptions) -> dict[Event, Step]:
    fix = (
        "mark deleted rows in a source column such as deleted_at, and store that;"
        " or capture the table from its log, with Debezium"
    )
    deletes = options.step("connector.class", "polls with SELECT, which shows no delete", fix)
    lost = dict.fromkeys((Event.DELETE, Event.TOMBSTONE), replace(deletes, name="the JDBC source"))
    if options.offset_kinds == ["incrementing"]:
        fix = "set mode=timestamp+incrementing, with a timestamp column that every update sets"
        effect = "is incrementing, which finds only rows with a higher id"
        lost[Event.UPDATE] = options.step("mode", effect, fix)
    return lost


class OffsetColumns:
    def __init__(self, options: PollingOptions, dialect: str) -> None:
        self._options = options
        self._dialect = dialect_named(dialect)
        unquoted = ("quote.sql.identifiers", "never"), ("sql.quote.identifiers", "false")
        key, value = unquoted[options.is_aivens]
        self._quoted = options.connector.text(key).lower() != value
        self._matcher = cache(lambda key, entry: matcher(options, key, entry))

    def check(self, table: Table, names: Sequence[str], row: Schema) -> None:
        options = self._options
        for kind in (each for each in _MAPPINGS if each in options.offset_kinds):
            key, columns = self._columns(kind, names)
            # With no name, the connector takes the table's auto-increment column.
            if columns == [] and (key != "incrementing.column.name" or options.query_key):
                problem = f"{key} gives no {kind} column for {table.qualified_name}."
                options.refuse(key, problem, f"name one in {key}")
            fields = [self._field(key, name, table, row) for name in columns or ()]
            found = [each for each in fields if each and each.schema != UNKNOWN_TYPE]
            if found and len(found) == len(fields):
                self._check_fields(kind, key, table, found)

    def _columns(self, kind: str, names: Sequence[str]) -> tuple[str, list[str] | None]:
        options, key = self._options, _MAPPINGS[kind]
        named = options.entries(f"{kind}.column.name")
        if named != [] or options.query_key or options.entries("table.include.list") == []:
            return f"{kind}.column.name", named
        if (entries := options.entries(key)) is None:
            return key, None
        for pattern, _, columns in (entry.partition(":") for entry in entries):
            if (matches := self._matcher(key, pattern.strip())) is None:
                return key, None
            if any(map(matches, names)):
                return key, columns.strip("[] ").split("|")
        return key, []

    def _field(self, key: str, name: str, table: Table, row: Schema) -> Field | None:
        alike = next((each for each in row.fields if each.name.lower() == name.lower()), None)
        field = row.field(self._dialect.fold(name, self._quoted))
        field = field or (alike if self._dialect.ignores_case else None)
        if field is None and row.open is None:
            owner = "the query's result" if self._options.query_key else table.qualified_name
            problem = f"{key} names {name}, which the connector cannot read from {owner}."
            fix = f"write {alike.name}" if alike else "name a column that it has, or add that one"
            self._options.refuse(key, problem, fix)
        return field

    def _check_fields(self, kind: str, key: str, table: Table, fields: list[Field]) -> None:
        options, owner = self._options, table.qualified_name
        for field in fields:
            schema = field.schema
            whole = schema.scale == 0 or (schema.kind.integer_bits and not field.meaning)
            if not (is_timestamp(field, self._dialect.name) if kind == "timestamp" else whole):
                wanted = "a timestamp" if kind == "timestamp" else "an integer, or has a scale of 0"
                problem = f"{key} names {owner}.{field.name}, whose type cannot be an offset."
                options.refuse(key, problem, f"name a column that is {wanted}")
        if not all(field.optional for field in fields):
            return
        name = fields[0].name
        problem = f"{owner}.{name}, which {key} names, is nullable."
        fix = f"fill in {name} where it is null, and make it NOT NULL"
        if options.mode("validate.non.null") == "true" and not options.query_key:
            options.refuse(key, problem, fix)
        else:
            message = f"{problem}\nA row in which it is null is never sent, with no error."
            options.report(FaultKind.SOURCE_NOT_READY, key, message, fix, table=owner, proven=False)
