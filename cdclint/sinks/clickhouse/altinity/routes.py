"""The table that Altinity's sink chooses: the topic's last part, in the source's database."""

from collections.abc import Iterator, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import Stream
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options, reshape
from cdclint.sinks.maps import TableMap
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target

TABLE_MAP = "clickhouse.topic2table.map"
DATABASE_MAP = "clickhouse.database.override.map"
_ONE_DATABASE = "clickhouse.server.database"
_FEWEST_PARTS = 3


class AltinityRoutes(SinkConnector):
    routing_options = (TABLE_MAP,)

    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._map = TableMap(connector, TABLE_MAP)
        self._databases = TableMap(connector, DATABASE_MAP)

    def route(self, stream: Stream) -> Sequence[Target]:
        parts = stream.topic.split(".")
        if name := self._map.table_for(stream.topic):
            why = f"{TABLE_MAP} says so"
        elif len(parts) >= _FEWEST_PARTS or "*" in stream.topic:
            name, why = parts[-1], "the table is named by the topic's last part"
        else:
            why = f"{TABLE_MAP} has no entry for it, and only a topic of three parts names a table"
            return [Target("", (), self.connector.where("topics"), why, reachable=False)]
        # With the option of older releases, either database may be meant.
        database = "" if self.connector.text(_ONE_DATABASE) else self._database(stream)
        if database:
            why += ", and the database is the source's"
            why += f" after {DATABASE_MAP}" if self._databases.pairs else ""
        return [Target(name, (database,) if database else (), self._map.chosen_at, why)]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        target, fixes = self.route(stream)[0], []
        if target.name != table.bare_name:
            fixes.append(self._map.fix(stream.topic, table.bare_name))
        if self._is_elsewhere(stream, table) and (source := _source_database(stream)):
            fixes.append(self._databases.fix(source, table.qualifiers[-1]))
        return ", and ".join(fixes)

    def map_entries(self) -> Sequence[MapEntry]:
        return self._map.entries()

    def faults(self, streams: Sequence[Stream]) -> Iterator[ConfigFault]:
        yield from self._map.faults()
        tables = [table for _, table in self._map.pairs]
        for table in sorted({table for table in tables if tables.count(table) > 1}):
            message = (
                f"{TABLE_MAP} names {table} twice, so the whole map is ignored and each topic goes"
                " to the table of its last part."
            )
            fix = "give the topics one name with a RegexRouter, and map that"
            yield options.ignored(self.connector, TABLE_MAP, message, fix)

    def table_faults(self, stream: Stream, table: SinkTable) -> Iterator[ConfigFault]:
        if self.connector.text(_ONE_DATABASE) and self._is_elsewhere(stream, table):
            message = (
                f"{_ONE_DATABASE} was removed in version 2.1 of Altinity's sink. From then on the"
                f" rows go to the database {self._database(stream)}, and not to {table.name}."
            )
            fix = self.route_fix(stream, table)
            yield options.ignored(self.connector, _ONE_DATABASE, message, fix)

    def _database(self, stream: Stream) -> str:
        source = _source_database(stream)
        if not source or self._databases.unresolved:
            return ""
        return self._databases.table_for(source) or source

    def _is_elsewhere(self, stream: Stream, table: SinkTable) -> bool:
        database, declared = self._database(stream), "".join(table.qualifiers[-1:])
        return bool(database and declared) and database != declared and "{" not in declared


def _source_database(stream: Stream) -> str:
    """The envelope's `source.db`, or nothing where the files do not settle it."""
    name = reshape.source_constants(stream).get("db") or ""
    return "" if "*" in name else name
