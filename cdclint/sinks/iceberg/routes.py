"""The Iceberg connector routes on a field of the value, and never on the topic."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from cdclint.connect.patterns import JavaPattern, PatternError, PatternRefused
from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import UNKNOWN_TYPE, Availability, ConnectType, Field, Record, Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target

TABLES = "iceberg.tables"
ROUTE_FIELD = "iceberg.tables.route-field"
DYNAMIC = "iceberg.tables.dynamic-enabled"


def field_at(record: Record | None, path: str) -> Field | None:
    """The field at a dotted path of the value, or None where the connector finds null there."""
    field = record.value if record else None
    for name in path.split("."):
        if field is None:
            return None
        schema = field.schema
        may_have_it = schema.kind is not ConnectType.STRUCT or schema.open is not None
        field = schema.field(name) or (Field(name, UNKNOWN_TYPE) if may_have_it else None)
        if field is not None and field.availability is Availability.NULL:
            return None
    return field


def _regex_key(table: str) -> str:
    return f"iceberg.table.{table}.route-regex"


class IcebergRoutes(SinkConnector):
    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._tables = options.items(connector, TABLES)
        self._field = connector.text(ROUTE_FIELD)
        self._pattern = cache(JavaPattern)
        self._dynamic = connector.flag(DYNAMIC)
        self.fails_on_missing_table = not self._dynamic
        self.routing_options = (TABLES, ROUTE_FIELD, DYNAMIC, *map(_regex_key, self._tables))

    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        if not self._field and self._tables:
            why = f"with no {ROUTE_FIELD}, every record goes to every table in {TABLES}"
            return [self._target(table, TABLES, why) for table in self._tables]
        values = self._values(stream)
        if values is None or not (self._tables or self._dynamic):
            return self._unknown(stream, "the files do not settle the value that it routes on")
        if not values:
            return [self._dropped(f"they have no field {self._field}, which {ROUTE_FIELD} names")]
        if self._dynamic:
            why = f"that is their {self._field}, which names the table"
            return [self._target(value.lower(), ROUTE_FIELD, why) for value in values]
        try:
            tables = [table for table in self._tables if self._takes(table, values)]
        except PatternError as error:
            return self._unknown(stream, f"a route-regex cannot be evaluated: {error}")
        routed = f"their {self._field} is {values[0]}"
        targets = [
            self._target(table, _regex_key(table), f"{routed}, which its route-regex matches")
            for table in tables
        ]
        return targets or [self._dropped(f"{routed}, which no route-regex matches as a whole")]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        name = ".".join(table.name.split(".")[-2:])
        listed = next((each for each in self._tables if _last(each) == _last(name)), None)
        values = self._values(stream)
        if self._dynamic:
            return f"make {self._field} hold {name}, as DebeziumTransform's cdc.target.pattern can"
        if listed and not f".{table.name}".lower().endswith(f".{listed}".lower()):
            return f"change {listed} to {name} in {TABLES}"
        steps = [] if listed else [f"add {name} to {TABLES}"]
        if values and self._field:
            key = _regex_key(listed or name)
            steps.append(f"set {key}={self.connector.escaped(key, re.escape(values[0]))}")
        elif len(self._tables) + len(steps) > 1 or self._field:
            steps.append(
                f"set {ROUTE_FIELD} to a field that names the source table, such as"
                " DebeziumTransform's _cdc.source, and give each table a route-regex for it"
            )
        return ", and ".join(steps)

    def map_entries(self) -> Sequence[MapEntry]:
        where = self.connector.where
        keyed = ((table, _regex_key(table)) for table in self._tables)
        return [
            MapEntry("", _last(table), where(key if key in self.connector.options else TABLES))
            for table, key in keyed
        ]

    def faults(self, streams: Sequence[Stream]) -> Iterator[ConfigFault]:
        if options.unresolved(self.connector, *self.routing_options):
            return
        refuse = partial(options.does_not_start, self.connector)
        if self._tables and self._dynamic:
            yield refuse(DYNAMIC, f"{DYNAMIC} excludes {TABLES}", "remove one of them")
        elif self._dynamic and not self._field:
            yield refuse(DYNAMIC, f"{DYNAMIC} needs {ROUTE_FIELD}", f"set {ROUTE_FIELD}")
        elif not (self._tables or self._dynamic):
            yield refuse(TABLES, "it names no table", f"set {TABLES}, or {DYNAMIC}=true")
        for table in self._tables:
            try:
                self._takes(table, [])
            except PatternRefused as error:
                key = _regex_key(table)
                yield refuse(key, f"{key} is not a Java regex: {error}", "correct it")
            except PatternError:
                continue

    def _values(self, stream: Stream) -> list[str] | None:
        """What the route field holds, in any kind of record. None if that is not known."""
        fields = filter(None, (field_at(each, self._field) for each in stream.records.values()))
        values = list(dict.fromkeys(field.constant for field in fields))
        known = [value for value in values if value is not None and "*" not in value]
        return None if stream.unmodelled or len(known) < len(values) else known

    def _takes(self, table: str, values: Sequence[str]) -> bool:
        key = _regex_key(table)
        pattern, where = self.connector.text(key), self.connector.where(key)
        return bool(pattern) and any(map(self._pattern(pattern, where).matches, values))

    def _target(self, table: str, key: str, why: str) -> Target:
        *namespace, name = table.split(".")
        return Target(name, tuple(namespace), self.connector.where(key), why)

    def _dropped(self, why: str) -> Target:
        return Target("", (), self.connector.where(ROUTE_FIELD), why, reachable=False)

    def _unknown(self, stream: Stream, cause: str) -> Unknown:
        reason = f"Where {self.connector.name} writes {stream.topic} is not checked: {cause}."
        return Unknown(self.connector.where(ROUTE_FIELD), reason, table=stream.table.qualified_name)


def _last(name: str) -> str:
    return name.rpartition(".")[2].lower()
