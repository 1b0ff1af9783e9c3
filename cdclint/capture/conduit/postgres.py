"""Conduit's Postgres source, as of its release 0.14."""

import re

from cdclint.capture.conduit.source import FRACTION, TIMESTAMP, ConduitSource
from cdclint.capture.postgres.routes import listed_in
from cdclint.capture.schemas import BOOLEAN, BYTES, FLOAT32, FLOAT64, INT16, INT32, INT64, STRING
from cdclint.capture.source_connector import CHANGES
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.catalog import Column, Identity, Table
from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Event, Schema, Step

AVRO = "logrepl.withAvroSchema"
_PUBLICATION = "logrepl.publicationName"
_SCHEMAS = {
    "bool": BOOLEAN,
    "int2": INT16,
    "int4": INT32,
    "int8": INT64,
    "float4": FLOAT32,
    "float8": FLOAT64,
    "numeric": FRACTION,
    "uuid": Schema(ConnectType.STRING, "conduit.Uuid"),
    **dict.fromkeys(("text", "varchar"), STRING),
    **dict.fromkeys(("bytea", "json", "jsonb"), BYTES),
    **dict.fromkeys(("date", "timestamp", "timestamptz"), TIMESTAMP),
}
"""The only types for which it can make an Avro schema, as JSON has them."""
_AS_GO_VALUES = _SCHEMAS | {
    "numeric": Schema(ConnectType.BYTES, "conduit.Decimal"),
    "date": Schema(ConnectType.STRING, "conduit.IsoDate"),
}


class ConduitPostgres(ConduitSource):
    def select(self, entries: list[str], database: str | None) -> list[Table]:
        tables = list(self.catalog.tables.values())
        if entries == ["*"]:
            return [each for each in tables if each.schema == "public"]
        path = re.search(r"search_path(?:=|%3[dD])(\w+)", self.connector.text("url"))
        first = path[1] if path else "public"
        # A role's own search_path may find a table in any other schema.
        by_name = {each.name: each for each in sorted(tables, key=lambda t: t.schema == first)}
        found = []
        for entry in entries:
            meant = entry.strip()
            table = by_name.get(meant) or self.catalog.tables.get(meant)
            if table is None:
                self.unmatched(meant, "The pipeline fails the next time that it starts.")
                continue
            if entry != table.name:
                problem = (
                    f'Conduit looks for a table called "{entry}", and the pipeline does not start.'
                )
                fix = f"write {table.name}, with no space or schema; search_path in url sets that"
                self.options.refuse(self.list_key, problem, fix)
            found.append(table)
        return found

    def schema(self, column: Column) -> Schema:
        if column.type is None or column.type.dimensions or column.type.domain:
            return UNKNOWN_TYPE
        is_json = self.connector.text("destination") == "kafka"
        return (_SCHEMAS if is_json else _AS_GO_VALUES).get(column.type.name, UNKNOWN_TYPE)

    def check(self, table: Table) -> None:
        if len(table.primary_key) != 1:
            has = "a composite primary key" if table.primary_key else "no primary key"
            problem = f"{table.qualified_name} has {has}, so the pipeline does not start."
            fix = f"give it a primary key of one column, or take it out of {self.list_key}"
            self.options.refuse(self.list_key, problem, fix)
        elif self.options.text(AVRO, "true") in ("true", "True", "1"):
            self._check_avro(table)

    def _check_avro(self, table: Table) -> None:
        name, fix = table.qualified_name, f'set {AVRO} to "false"'
        unknown = [
            each for each in table.columns if each.type and self.schema(each) == UNKNOWN_TYPE
        ]
        for column in unknown:
            kind = column.type.sql if column.type else ""
            problem = f"Conduit stops at {name}.{column.name}: it has no Avro type for {kind}."
            self.options.report(
                FaultKind.REFUSED, column.location, problem, fix, table=name, column=column.name
            )
        causes = ["the first delete"] if self._old_row(table) is not None else []
        causes += [f"a NULL in {each.name}" for each in table.columns if each.nullable][:1]
        if causes and not unknown:
            message = (
                f"The Avro schema that Conduit makes of {name} takes no NULL, so"
                f" {' or '.join(causes)} stops the pipeline."
            )
            kind, where = FaultKind.REFUSED, self.where
            fault = ConfigFault(kind, self.connector.id, where, message, fix, name, advisory=True)
            self.options.faults.append(fault)

    def lost(self, table: Table) -> dict[Event, Step]:
        lost, name = {}, table.qualified_name
        if self.connector.text("snapshotMode") == "never":
            lost[Event.SNAPSHOT] = self.options.step("snapshotMode", "is never", "")
        # Conduit creates its publication once, and never alters one that exists.
        made = self.catalog.publications.get(self.connector.text(_PUBLICATION, "conduitpub"))
        if made and not (made.incomplete or listed_in(made, [table])):
            fix = f"run ALTER PUBLICATION {made.name} ADD TABLE {name}"
            step = Step(made.location, f"publication {made.name}", "does not include it", fix)
            lost |= dict.fromkeys(CHANGES, step)
        return lost

    def old_value(self, table: Table, column: Column, event: Event) -> Availability:
        logged = self._old_row(table)
        if logged is not None and event is Event.UPDATE:
            return Availability.NULL
        return Availability.REAL if logged is None or column.name in logged else Availability.FILLER

    def _old_row(self, table: Table) -> tuple[str, ...] | None:
        """The columns that the WAL has of a deleted row, or None for all."""
        identity = table.replica_identity
        logged = identity.columns if identity and identity.columns else table.primary_key
        is_whole = identity is not None and identity.mode is Identity.FULL
        return None if is_whole or len(logged) == len(table.columns) else logged
