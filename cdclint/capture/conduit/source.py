"""What Conduit's sources share: the OpenCDC record of each change to a table."""

from abc import ABC, abstractmethod

from cdclint.capture.options import SourceOptions
from cdclint.capture.schemas import BYTES, STRING
from cdclint.model.capture import FaultKind
from cdclint.model.catalog import Catalog, Column, Table
from cdclint.model.message import (
    Availability,
    ConnectType,
    Event,
    Field,
    Image,
    Origin,
    Record,
    Schema,
    Step,
    Stream,
)

COLLECTION = "opencdc.collection"
TIMESTAMP = Schema(ConnectType.STRING, "conduit.IsoTimestamp")
FRACTION = Schema(ConnectType.STRING, "conduit.Fraction")
_METADATA = (
    "opencdc.readAt",
    "opencdc.createdAt",
    "conduit.source.connector.id",
    "opencdc.key.schema.subject",
    "opencdc.key.schema.version",
    "opencdc.payload.schema.subject",
    "opencdc.payload.schema.version",
)
_OPERATIONS = {
    Event.SNAPSHOT: "snapshot",
    Event.INSERT: "create",
    Event.UPDATE: "update",
    Event.DELETE: "delete",
}


def struct(name: str, *fields: Field) -> Field:
    return Field(name, Schema(ConnectType.STRUCT, fields=fields))


class ConduitSource(ABC):
    def __init__(self, options: SourceOptions, catalog: Catalog, database: str | None) -> None:
        self.options, self.catalog, self.connector = options, catalog, options.connector
        self.list_key = "table" if "table" in self.connector.options else "tables"
        self.where = self.connector.where(self.list_key)
        written = options.text(self.list_key)
        if written == "":
            options.refuse("tables", "tables is required.", 'list the tables, or write "*"')
        self.hidden = options.unknown(self.list_key, "") if written is None else None
        entries = written.split(",") if written else ["*"]
        self.captured = {each.qualified_name for each in self.select(entries, database)}

    @abstractmethod
    def select(self, entries: list[str], database: str | None) -> list[Table]:
        """The tables that `tables` takes. Reports the entries that take none."""

    @abstractmethod
    def schema(self, column: Column) -> Schema: ...

    @abstractmethod
    def check(self, table: Table) -> None:
        """Reports what keeps the source from reading a table that it lists."""

    @abstractmethod
    def lost(self, table: Table) -> dict[Event, Step]: ...

    def key(self, table: Table) -> tuple[str, ...]:
        return table.primary_key

    def old_value(self, table: Table, column: Column, event: Event) -> Availability:
        """What `before` holds of a column, in an update or a delete."""
        return Availability.REAL

    def unmatched(self, entry: str, outcome: str) -> None:
        dropped = (
            at for name, at in self.catalog.dropped_tables.items() if name.endswith(f".{entry}")
        )
        where = next(dropped, None)
        if where or not self.catalog.may_have_other_tables:
            cause = f"which {where} drops" if where else "which matches no table"
            message = f"{self.list_key} lists {entry}, {cause}.\n{outcome}"
            fix = f"take {entry} out of {self.list_key}" + ("" if where else ", or correct it")
            self.options.report(
                FaultKind.TABLE_ENTRY_UNMATCHED, self.where, message, fix, table=entry
            )

    def stream(self, table: Table) -> Stream:
        excluded, lost = None, self.lost(table)
        if table.qualified_name not in self.captured:
            fix = f"add {table.name} to {self.list_key}"
            excluded = Step(self.where, self.list_key, "does not take it", fix)
        elif not (table.incomplete or self.hidden):
            self.check(table)
        records = {each: self._record(table, each) for each in _OPERATIONS if each not in lost}
        lost[Event.TOMBSTONE] = Step(self.connector.location, "Conduit", "sends no tombstone")
        return Stream("", table, self.connector.id, records, lost, excluded, unmodelled=self.hidden)

    def _record(self, table: Table, event: Event) -> Record:
        def availability(column: Column, image: Image) -> Availability:
            if image is Image.BEFORE and event in (Event.UPDATE, Event.DELETE):
                return self.old_value(table, column, event)
            is_sent = image is Image.KEY or (image is Image.AFTER and event is not Event.DELETE)
            return Availability.REAL if is_sent else Availability.NULL

        def row(image: Image) -> Field:
            fields = tuple(
                Field(
                    each.name,
                    self.schema(each),
                    Origin(table.qualified_name, each, image),
                    each.nullable,
                    availability(each, image),
                )
                for each in table.columns
                if image is not Image.KEY or each.name in self.key(table)
            )
            schema = Schema(ConnectType.STRUCT, fields=fields, open=table.incomplete)
            is_null = {each.availability for each in fields} == {Availability.NULL}
            state = Availability.NULL if is_null else Availability.REAL
            return Field(image.value, schema, availability=state)

        collection = Field(COLLECTION, STRING, constant=table.name)
        value = struct(
            "",
            Field("position", BYTES, optional=False),
            Field("operation", STRING, optional=False, constant=_OPERATIONS[event]),
            struct("metadata", collection, *(Field(name, STRING) for name in _METADATA)),
            row(Image.KEY),
            struct("payload", row(Image.BEFORE), row(Image.AFTER)),
        )
        return Record(None, value)
