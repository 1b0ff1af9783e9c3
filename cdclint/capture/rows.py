"""Turns a table's columns into the fields of its record's value and key."""

from cdclint.capture.column_filter import ColumnFilter
from cdclint.capture.custom_converters import CustomConverters
from cdclint.capture.field_names import FieldNames
from cdclint.capture.keys import MessageKeys
from cdclint.capture.masks import ColumnMappers
from cdclint.capture.source_connector import SourceConnector
from cdclint.model.catalog import Column, Table
from cdclint.model.message import (
    UNKNOWN_TYPE,
    Availability,
    ConnectType,
    Dropped,
    Field,
    Image,
    Origin,
    Step,
)
from cdclint.model.record import record, replace
from cdclint.model.unknown import Unknown

# Looking up an enum's member costs as much as a call, and these are needed for every column.
_AFTER, _REAL, _STRUCT = Image.AFTER, Availability.REAL, ConnectType.STRUCT


@record
class RowFields:
    """A table's fields, as its types and the connector's options decide them for every event."""

    fields: dict[str, Field]
    """The fields of `after`, by column name."""
    dropped: dict[str, Dropped]
    """The fields that are left out, by column name."""
    former_names: list[Dropped]
    """The names that `field.name.adjustment.mode` replaced."""
    key: list[Field | Dropped] | None
    """None if the key is not known."""
    open: Unknown | None


class Rows:
    def __init__(self, connector: SourceConnector) -> None:
        options = connector.options
        self._connector = connector
        self._names = FieldNames(options)
        self._converters = CustomConverters(options)
        self.mappers = ColumnMappers(connector)
        self.columns = ColumnFilter(options)
        self.keys = MessageKeys(connector)

    def row(self, table: Table, captured: bool) -> RowFields:
        owner, exclusions = table.qualified_name, dict(self.columns.exclusions(table))
        fields, dropped, former, unknown = {}, {}, [], table.incomplete
        maps = bool(self.mappers)
        for column in table.columns:
            made = self._field(table, column, Origin(owner, column, _AFTER))
            if column.name in exclusions:
                made = _excluded(made, exclusions[column.name])
            if isinstance(made, Field):
                fields[column.name] = self.mappers.mapped(table, column, made) if maps else made
                if made.history:
                    former.append(Dropped(column.name, made.origin, made.history[0]))
            elif isinstance(made, Dropped):
                dropped[column.name] = made
            else:
                unknown = unknown or made
        if former:
            names = {field.name for field in fields.values()}
            former = [each for each in former if each.name not in names]
            if captured:
                self._names.refuse_collisions(owner, fields)
        return RowFields(fields, dropped, former, self._key(table, captured), unknown)

    def _field(self, table: Table, column: Column, origin: Origin) -> Field | Dropped | Unknown:
        connector, kind, name = self._connector, column.type, self._names.name(column.name)
        if not isinstance(name, str):
            return name
        schema = connector.omission(table, column) or UNKNOWN_TYPE
        if kind is not None and schema is UNKNOWN_TYPE:
            converted = self._converters.schema(table, column, kind)
            schema = converted or connector.schema(table, column, kind)
        if isinstance(schema, Step):
            return Dropped(name, origin, schema)
        has_default = False
        if kind is not None and column.default is not None and schema.kind is not _STRUCT:
            has_default = connector.keeps_default(column, column.default, kind)
        history = () if name == column.name else (self._names.renaming(name),)
        return Field(name, schema, origin, column.nullable, _REAL, None, has_default, history)

    def _key(self, table: Table, captured: bool) -> list[Field | Dropped] | None:
        names, owner = self.keys.columns(table), table.qualified_name
        if names is None:
            return None
        if captured and len(set(names)) < len(names):
            problem = f"message.key.columns matches a column of {owner} twice."
            self._connector.options.refuse("message.key.columns", problem, "name each column once")
        columns, key = {column.name: column for column in table.columns}, []
        for column in map(columns.get, dict.fromkeys(names)):
            made = column and self._field(table, column, Origin(owner, column, Image.KEY))
            if not isinstance(made, Field | Dropped):
                return None
            key.append(made)
        return key


def _excluded(made: Field | Dropped | Unknown, cause: Step | Unknown) -> Dropped | Unknown:
    if isinstance(made, Unknown):
        return made
    if isinstance(cause, Unknown):
        return made if isinstance(made, Dropped) else cause
    if isinstance(made, Dropped):
        cause = replace(cause, fix=f"{cause.fix}, and {made.cause.fix}", edit=None)
    return Dropped(made.name, made.origin, cause)
