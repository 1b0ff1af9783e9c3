"""Turns a table's columns into the fields of its record's value and key."""

from dataclasses import replace

from cdclint.capture.column_filter import ColumnFilter
from cdclint.capture.custom_converters import CustomConverters
from cdclint.capture.field_names import FieldNames
from cdclint.capture.keys import MessageKeys
from cdclint.capture.masks import Masks
from cdclint.capture.propagation import SourceTypePropagation
from cdclint.capture.source_connector import SourceConnector
from cdclint.model.catalog import Column, Table
from cdclint.model.message import (
    UNKNOWN_TYPE,
    ConnectType,
    Dropped,
    Field,
    Image,
    Origin,
    Schema,
    Step,
)
from cdclint.model.record import record
from cdclint.model.unknown import Unknown


@record
class RowFields:
    """A table's fields, as its types and the connector's options decide them for every event."""

    fields: dict[str, Field]
    """The fields of `after`, by column name."""
    dropped: dict[str, Dropped]
    """The fields that are left out, by column name."""
    former_names: dict[str, Dropped]
    """The names that `field.name.adjustment.mode` replaced, by column name."""
    key: dict[str, Field | Dropped] | None
    """The key's fields by column name, or None if the key is not known."""
    open: Unknown | None


class Rows:
    def __init__(self, connector: SourceConnector) -> None:
        options = connector.options
        self._connector = connector
        self._names = FieldNames(options)
        self._converters = CustomConverters(options)
        self._propagation = SourceTypePropagation(options)
        self.columns = ColumnFilter(options)
        self.keys = MessageKeys(connector)
        self.masks = Masks(options, connector)

    def row(self, table: Table, captured: bool) -> RowFields:
        fields, dropped, former_names, unknown = {}, {}, {}, table.incomplete
        for column in table.columns:
            made = self._value_field(table, column)
            if isinstance(made, Unknown):
                unknown = unknown or made
            elif isinstance(made, Dropped):
                dropped[column.name] = made
            else:
                fields[column.name] = made
                if made.name != column.name:
                    former_names[column.name] = Dropped(column.name, made.origin, made.history[0])
        if captured and former_names:
            self._check_collisions(table, fields)
        return RowFields(fields, dropped, former_names, self._key(table, captured), unknown)

    def _value_field(self, table: Table, column: Column) -> Field | Dropped | Unknown:
        made = self._field(table, column, Image.AFTER)
        cause = self.columns.exclusion(table, column)
        if isinstance(made, Unknown):
            return made
        if isinstance(cause, Step):
            if isinstance(made, Dropped):
                cause = replace(cause, fix=f"{cause.fix}, and {made.cause.fix}", edit=None)
            return Dropped(made.name, made.origin, cause)
        if isinstance(made, Dropped):
            return made
        if cause is not None:
            return cause
        # Debezium gives a column one mapper, and tries the masks first.
        if self._propagation.covers(table, column) and not self.masks.aimed_at(table, column):
            return replace(made, schema=replace(made.schema, source_column=column.name))
        mask = self.masks.applied(table, column, made.schema) if self.masks.all else None
        return made if mask is None else replace(made, history=(*made.history, mask))

    def _field(self, table: Table, column: Column, image: Image) -> Field | Dropped | Unknown:
        name = self._names.name(column.name)
        if isinstance(name, Unknown):
            return name
        origin = Origin(table.qualified_name, column, image)
        schema = self._connector.omission(table, column) or self._schema(table, column)
        if isinstance(schema, Step):
            return Dropped(name, origin, schema)
        has_default = column.type is not None and self._connector.has_default(column, column.type)
        return Field(
            name,
            schema,
            origin,
            optional=column.nullable,
            has_default=has_default and schema.kind is not ConnectType.STRUCT,
            history=() if name == column.name else (self._names.renaming(name),),
        )

    def _schema(self, table: Table, column: Column) -> Schema | Step:
        if column.type is None:
            return UNKNOWN_TYPE
        converted = self._converters.schema(table, column, column.type)
        return converted or self._connector.schema(table, column, column.type)

    def _key(self, table: Table, captured: bool) -> dict[str, Field | Dropped] | None:
        names = self.keys.columns(table)
        if names is None:
            return None
        if captured and len(set(names)) < len(names):
            problem = f"message.key.columns matches a column of {table.qualified_name} twice."
            self._connector.options.refuse("message.key.columns", problem, "name each column once")
        columns = {column.name: column for column in table.columns}
        key = {}
        for name in names:
            made = self._field(table, columns[name], Image.KEY) if name in columns else None
            if made is None or isinstance(made, Unknown):
                return None
            key[name] = made
        return key

    def _check_collisions(self, table: Table, fields: dict[str, Field]) -> None:
        owners: dict[str, str] = {}
        for column, field in fields.items():
            first = owners.setdefault(field.name, column)
            if first != column:
                self._names.refuse_collision(table.qualified_name, first, column, field.name)
