"""What the two JDBC connectors share: how a row is inserted, updated and deleted."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cdclint.connect.transforms.deletes import Deletes
from cdclint.connect.transforms.structs import holding
from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import NameMatch, SinkBehaviour, SinkMapping
from cdclint.model.message import Event, Field, Format, Step, Stream
from cdclint.model.warehouse import Deduplication, DefaultKind, SinkColumn, SinkTable, Warehouse
from cdclint.sinks import options, reshape
from cdclint.sinks.jdbc import statements
from cdclint.sinks.jdbc.keys import RowKey
from cdclint.sinks.jdbc.settings import DELETE, INSERT_MODE, JdbcOptionNames, foreign_options
from cdclint.sinks.jdbc.types import URL, JdbcTypes
from cdclint.sinks.protocol import SinkConnector, Target
from cdclint.sinks.upserts import deletes_off, upserting
from cdclint.sql.keywords import RESERVED
from cdclint.warehouses.lineage import Lineage

_SCHEMA_IN_URL = {"postgres": r"currentSchema=(\w+)", "mysql": r"//[^/]*/(\w+)"}


class JdbcSink(SinkConnector):
    names: JdbcOptionNames
    types: type[JdbcTypes]
    quotes: bool
    minds_case: bool
    """Whether a column is found only as it is spelt, which unquoted is in lower case."""
    choices: Mapping[str, Sequence[str]]
    """The values that its own enumerated options take."""
    deleting_key_modes: Sequence[str] = ("record_key",)
    overrides_identity = False

    def __init__(self, connector: Connector, warehouse: Warehouse, key: RowKey) -> None:
        super().__init__(connector)
        self._dialect = warehouse.dialect
        self._tables = {table.name for table in warehouse.tables}
        self.is_mysql = self.ignores_table_case = warehouse.dialect == "mysql"
        self.deletes = connector.flag(DELETE)
        self.evolves = connector.text(self.names.evolve).lower() == self.names.evolve_on
        self.key = key
        self.mode = connector.text(INSERT_MODE, "insert").lower()
        self._by_record_key = f"{self.names.key_mode}=record_key"

    @abstractmethod
    def rows(self, stream: Stream) -> Stream:
        """The values as rows: the key's fields, and those that the connector's own lists keep."""

    def adds_column_for(self, name: str, table: SinkTable) -> bool:
        """Whether the connector, if it evolves, takes the table to lack a column of this name."""
        return name.lower() not in statements.folded(each.name for each in table.columns)

    def null_has_schema(self, stream: Stream) -> bool:
        """Whether the unwrap's null for a delete arrives with the schema that the row had there."""
        cause, delete = stream.lost.get(Event.DELETE), stream.records.get(Event.DELETE)
        if not (cause and cause.transform and delete) or delete.value is not None:
            return False
        unwraps_here = cause.location.file == self.connector.location.file and (
            cause.transform in self.connector.items("transforms")
        )
        keeps_schema = unwraps_here or stream.value_encoding.format is Format.WRAPPED_JSON
        return keeps_schema and cause.effect == Deletes.EMPTIED.value

    def target(self, parts: Sequence[str], key: str, why: str, reachable: bool = True) -> Target:
        """An unqualified name means the connection's own schema, if the DDL has it there."""
        *qualifiers, name = parts
        url = re.search(_SCHEMA_IN_URL[self._dialect], self.connector.text(URL))
        schema = url[1] if url else "public"
        if not qualifiers and f"{schema}.{name}" in self._tables:
            qualifiers = [schema]
        where = self.connector.where(key if key in self.connector.options else "topics")
        return Target(name, tuple(qualifiers), where, why, reachable)

    def mapping(self, stream: Stream, table: SinkTable, lineage: Lineage) -> SinkMapping:
        rows = self.rows(stream)
        behaviour = SinkBehaviour(
            self.types(rows, self.sound, self.connector, self.is_mysql),
            name_match=NameMatch.IGNORE_CASE,
            requires_fields=True,
            rejects_extra_fields=self._strictness(rows, table),
        )
        mapping = SinkMapping(table, self._in_columns(rows, table), lineage.reads(table), behaviour)
        key = None if self.mode == "insert" else self._unique_by(stream, rows, table)
        if key is None or self._cannot_delete:
            return mapping
        # A tombstone has no value to take a key from.
        by_value = self.key.mode in self.deleting_key_modes and reshape.is_envelope(stream)
        if self.key.mode == "record_key" or by_value:
            off = None if self.deletes else deletes_off(self.connector, DELETE, f"{DELETE}=true")
        else:
            remedy = f"{DELETE}=true and {self._by_record_key}"
            off = deletes_off(self.connector, self.names.key_mode, remedy)
        return upserting(mapping, key, off)

    def faults(self, streams: Sequence[Stream]) -> Iterable[ConfigFault]:
        connector, key_mode = self.connector, self.names.key_mode
        yield from foreign_options(connector, self.names)
        choices = {INSERT_MODE: ("insert", "upsert", "update"), **self.choices}
        if invalid := list(options.invalid_choices(connector, choices)):
            yield from invalid
            return
        fix = f"set {self._by_record_key}"
        if self._cannot_delete:
            cause = f"{DELETE} needs a {key_mode} of {' or '.join(self.deleting_key_modes)}"
            yield options.does_not_start(connector, DELETE, cause, fix)
        elif self.mode == "upsert" and self.key.mode == "none":
            yield options.cannot_write(connector, INSERT_MODE, f"an upsert needs {key_mode}", fix)
        elif self.mode == "update" and self.key.mode == "none":
            message = f"{connector.name} has no {key_mode}, so each UPDATE overwrites every row."
            yield options.refused(connector, key_mode, message, fix)
        if self.key.mode == "record_key":
            yield from options.keyless(connector, key_mode, streams)
        for stream in streams:
            yield from self.key.faults(stream)
        yield from self._schemaless(streams)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        rows = self.rows(stream)
        if rows.unmodelled:
            return
        yield from self._column_faults(rows, table)
        if self.deletes and self.null_has_schema(stream):
            yield from statements.delete_faults(self.key, rows, table, self.evolves)
        if self.mode == "insert":
            yield from statements.insert_faults(self.key, rows, table)
        elif self.mode == "update":
            yield from statements.update_faults(self.key, rows, table)
        elif (key := self.key.fields(stream)) and not any(self.key.faults(stream)):
            yield from statements.upsert_faults(self.key, key, rows, table)
            if self.deletes:
                yield from statements.text_key_faults(self.key, key, rows, table)

    def undeclared_table_faults(self, stream: Stream, table: SinkTable) -> Iterable[ConfigFault]:
        if self.mode == "update":
            yield from statements.update_faults(self.key, self.rows(stream), table)

    def skips_errors(self) -> Step | None:
        return options.reported_tolerance(self.connector)

    @property
    def _cannot_delete(self) -> bool:
        return self.deletes and self.key.mode not in self.deleting_key_modes

    def _spelt(self, field: Field) -> str:
        return field.name if self.quotes else field.name.lower()

    def _is_added(self, field: Field, table: SinkTable) -> bool:
        is_wanted = self.evolves and _can_be_added(field)
        return is_wanted and self.adds_column_for(self._spelt(field), table)

    def _in_columns(self, rows: Stream, table: SinkTable) -> Stream:
        """Without the fields that get a new column, or whose generated column has its own fault."""
        kinds = {column.name.lower(): column.default_kind for column in table.columns}
        gone = {
            field.name
            for field in reshape.value_fields(rows)
            if kinds.get(field.name.lower()) is DefaultKind.COMPUTED
            or (field.name.lower() not in kinds and self._is_added(field, table))
        }

        def kept(event: Event, value: Field) -> Field:
            return holding(value, (each for each in value.schema.fields if each.name not in gone))

        return reshape.map_values(rows, kept) if gone else rows

    def _column_faults(self, rows: Stream, table: SinkTable) -> Iterator[ConfigFault]:
        exact = {column.name: column for column in table.columns}
        by_name = {column.name.lower(): column for column in table.columns}
        for field in reshape.value_fields(rows):
            column = exact.get(self._spelt(field)) or by_name.get(field.name.lower())
            if column is None:
                continue
            takes_identity = self.overrides_identity or self.mode == "update"
            is_generated = column.default_kind is DefaultKind.COMPUTED
            if self.minds_case and column.name != self._spelt(field):
                yield self._misspelt(field, column, table)
            elif is_generated or (column.identity_always and not takes_identity):
                yield statements.generated_fault(self.connector, table, column)
            elif not self.quotes and column.name.lower() in RESERVED[table.dialect]:
                message = (
                    f"{self.connector.name} does not quote {column.name}, a column of {table.name}"
                    " that is named with a reserved word.\nEvery write is a syntax error."
                )
                fix = f"set {self.names.quote}={self.names.quote_on}"
                yield options.rejected_field(self.connector, column.location, message, fix)

    def _misspelt(self, field: Field, column: SinkColumn, table: SinkTable) -> ConfigFault:
        """The fault of a column that the sink spells in another letter case than the table does."""
        names, name = self.names, field.name
        if name == column.name:
            cause = f"lower-cases the field {name} while {names.quote} is not {names.quote_on}"
            fix = f"set {names.quote}={names.quote_on}"
        else:
            cause = f"has the field {name}"
            fix = f"rename the column to {name}, in that letter case"
            if column.name == name.lower():
                fix += f", or set {names.quote}={names.quote_off}"
        message = f"{self.connector.name} {cause}, and the column of {table.name} is {column.name}."
        if self._is_added(field, table):
            message += f"\nIt adds a column {self._spelt(field)}, and {column.name} stays empty."
        else:
            message += "\nLetter case matters here, so every write fails."
        return options.rejected_field(self.connector, column.location, message, fix)

    def _schemaless(self, streams: Sequence[Stream]) -> Iterator[ConfigFault]:
        formats = {("value", stream.value_encoding.format) for stream in streams}
        if self.key.mode == "record_key":
            formats |= {("key", stream.key_encoding.format) for stream in streams}
        sides = [side for side in ("value", "key") if (side, Format.JSON) in formats]
        if sides:
            switch = f"{sides[0]}.converter.schemas.enable"
            cause = f"it needs the schema of the {' and the '.join(sides)}, which plain JSON lacks"
            yield options.cannot_write(self.connector, switch, cause, options.schemas_fix(*sides))

    def _unique_by(self, stream: Stream, rows: Stream, table: SinkTable) -> Deduplication | None:
        if self.is_mysql and self.mode == "upsert" and table.dialect:
            # ON DUPLICATE KEY UPDATE goes by the table's own key.
            unique = statements.supplied_keys(rows, table)
            return Deduplication(unique[0], table.location, "primary key") if unique else None
        fields = () if self.key.mode == "kafka" else self.key.fields(stream)
        where = self.connector.where(self.key.option)
        return Deduplication(fields, where, self.key.option) if fields else None

    def _strictness(self, rows: Stream, table: SinkTable) -> Step:
        names, columns = self.names, statements.folded(each.name for each in table.columns)
        new = (each for each in reshape.value_fields(rows) if each.name.lower() not in columns)
        if self.evolves:
            effect = "adds a column only for a field that is optional or has a default"
            return options.step(self.connector, names.evolve, effect)
        fix = f"set {names.evolve}={names.evolve_on}" if all(map(_can_be_added, new)) else ""
        return options.step(self.connector, names.evolve, "is off", fix)


def _can_be_added(field: Field) -> bool:
    """Whether a sink that evolves may add a column for it. A struct with no origin is no column."""
    is_row = field.origin is None and bool(field.schema.fields)
    return (field.optional or field.has_default) and not is_row
