"""Delivers through sink connectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import Misroute, SinkMapping, no_type_fault
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkColumn, SinkTable
from cdclint.sinks import options
from cdclint.sinks.protocol import Subscription, Target
from cdclint.sinks.reshape import value_fields
from cdclint.sinks.routing.builder import RoutingBuilder
from cdclint.sinks.routing.collisions import find_collisions
from cdclint.sinks.routing.router import Route, Router
from cdclint.sinks.routing.tables import plain_name
from cdclint.sinks.routing.topics import ProducedTopics, Subscribed, is_silent
from cdclint.sinks.routing.unmatched_topics import Diagnosis, diagnose

_MOST_TARGETS = 5


def subscription_of(connector: Connector) -> Subscription:
    pattern = connector.text("topics.regex")
    key = "topics.regex" if pattern and not connector.text("topics") else "topics"
    # A placeholder's own dots and braces must not be read as part of the pattern.
    hidden = options.unresolved(connector, ["topics.regex"])
    return Subscription(
        connector.where(key),
        key,
        tuple(options.items(connector, "topics")),
        (pattern,) if pattern and not hidden else (),
        hidden or options.unresolved(connector, ["topics"]),
    )


def subscription_faults(connector: Connector) -> Iterable[ConfigFault]:
    given = [key for key in ("topics", "topics.regex") if connector.text(key)]
    if len(given) != 1:
        has = "both topics and" if given else "neither topics nor"
        message = f"{connector.name} sets {has} topics.regex, so Kafka Connect refuses it."
        yield options.refused(connector, "topics", message, "set exactly one of them")


@dataclass(slots=True)
class ConnectorRoutes:
    """One sink connector's share of a delivery."""

    router: Router
    topics: ProducedTopics
    routing: RoutingBuilder
    assumed: bool
    """It names no class, so its behaviour is only taken to be the dialect's usual one."""
    subscribed: Subscribed = field(default_factory=Subscribed)
    routes: list[Route] = field(default_factory=list)
    silent: list[Route] = field(default_factory=list)
    """Of the tables that would be consumed if they were captured."""

    def map_declared_tables(self) -> None:
        connector, sink_connector = self.router.connector, self.router.sink_connector
        subscription = subscription_of(connector)
        self.subscribed = found = self.topics.subscribe(subscription)
        streams = [*found.named, *found.matched]
        routes, notes = self.router.route([each for each in streams if not each.excluded])
        self.silent = self.router.route([each for each in streams if each.excluded])[0]
        self.silent += (route for route in routes if is_silent(route.stream))
        self.routes = [route for route in routes if not is_silent(route.stream)]
        self.note([*subscription_faults(connector), *found.unknowns, *notes])
        unsettled = options.unresolved(connector, sink_connector.behaviour_options)
        known = [route.stream for route in self.routes if not route.stream.unmodelled]
        self.note([unsettled] if unsettled else sink_connector.faults(known))
        self._map_routes(checks_tables=not unsettled)

    def mend_unmatched_topics(self) -> None:
        subscription = subscription_of(self.router.connector)
        for unmatched in self.subscribed.unmatched_topics:
            self._mend(diagnose(unmatched, subscription, self.topics))

    def map_silent_streams(self) -> None:
        """Only where the table, or the topic, was plainly meant for the one that is left out."""
        mapped = {entry.key for entry in self.router.sink_connector.map_entries()}
        named = {stream.topic for stream in self.subscribed.named}
        for route in self.silent:
            asked_for = route.sent.topic in named and route.stream.topic in mapped
            for table in route.tables:
                if asked_for or not self.routing.gets_rows(table):
                    self.mapping(route, table)

    def note_undeclared_targets(self, mended: set[str]) -> None:
        """`mended` are the topics that a table which they miss has been given."""
        named = {stream.topic for stream in self.subscribed.named}
        flowing = {route.sent.topic for route in self.routes}
        lost = [route for route in self.routes if not route.tables]
        for route in self.silent:
            if not route.tables and route.sent.topic in named - flowing - mended:
                lost.append(route)
        targets = []
        for route in lost:
            if route.sent.topic in mended:
                continue
            if route.unknown and not is_silent(route.stream):
                self.note([route.unknown])
            for target in () if route.unknown else route.targets:
                mapping = self.router.mapping(route, route.table_for(target))
                if is_silent(route.stream) or mapping.shape_fault:
                    self.routing.add_mapping(mapping)
                    continue
                targets.append((route, target))
                if self.router.sink_connector.creates_tables and (
                    made := self._as_created(route, mapping)
                ):
                    self.routing.add_mapping(made)
        self.note(_undeclared(self.router.connector, targets))

    def mapping(self, route: Route, table: SinkTable) -> None:
        self.routing.add_mapping(self.router.mapping(route, table))

    def note(self, notes: Iterable[Misroute | ConfigFault | Unknown]) -> None:
        self.routing.note(
            replace(note, proven=False) if self.assumed and isinstance(note, ConfigFault) else note
            for note in notes
        )

    def _as_created(self, route: Route, empty: SinkMapping) -> SinkMapping | None:
        """A table that the connector makes and upserts into, for what its keys and deletes do."""
        fields = [field.name for field in value_fields(route.stream) if not field.schema.fields]
        names = dict.fromkeys([*(column.name for column in route.sent.table.columns), *fields])

        def mapping_of(columns: Iterable[str]) -> SinkMapping:
            made = tuple(SinkColumn(name, None, empty.table.location) for name in columns)
            return self.router.mapping(route, replace(empty.table, columns=made))

        mapping = mapping_of(field.name for field in value_fields(mapping_of(names).stream))
        if mapping.upsert is None or mapping.stream.unmodelled or mapping.applies_deletes:
            return None
        return replace(mapping, check_type=no_type_fault, rejects_extra_fields=None)

    def _map_routes(self, checks_tables: bool) -> None:
        sink_connector = self.router.sink_connector
        collisions = list(find_collisions(self.routes))
        by_table = {str(each.target): each for each in collisions}
        self.note(
            each.report(sink_connector, proven=not self.assumed) for each in by_table.values()
        )
        intruding = {(id(each.intruder), each.target.name.lower()) for each in collisions}
        for route in self.routes:
            for table in route.tables:
                if (id(route), table.bare_name.lower()) not in intruding:
                    mapping = self.router.mapping(route, table)
                    self.routing.add_mapping(mapping)
                    if checks_tables and not mapping.shape_fault and not table.incomplete:
                        self.note(sink_connector.table_faults(route.stream, table))

    def _mend(self, diagnosis: Diagnosis) -> None:
        """Report a stray topic once, and feed the tables that wait for it."""
        name = diagnosis.unmatched.name
        waiting = {plain_name(name), plain_name(name.rpartition(".")[2])}
        entries = self.router.sink_connector.map_entries()
        waiting |= {plain_name(entry.table) for entry in entries if entry.key == name}
        starved = self._unaccounted(waiting)
        for route in self.router.route(diagnosis.meant)[0]:
            for table in route.tables or starved or self._unaccounted(route.names):
                self.mapping(route, table)
                starved = starved or [table]
        if not (diagnosis.unknown and diagnosis.subscription.unknown):
            report = diagnosis.report(self.router.connector.name, _first_name(starved))
            self.note([report])

    def _unaccounted(self, names: set[str]) -> list[SinkTable]:
        tables = self.router.tables
        return [
            table
            for name in sorted(names)
            for table in tables.called(name)
            if not self.routing.accounts_for(table) and table.name not in tables.filled
        ]


def _first_name(tables: Sequence[SinkTable]) -> str:
    return tables[0].name if tables else ""


def _undeclared(connector: Connector, lost: Sequence[tuple[Route, Target]]) -> Iterable[Unknown]:
    names = list(dict.fromkeys(str(target) for _, target in lost if target.name))
    if names:
        more = f" and {len(names) - _MOST_TARGETS} more" if len(names) > _MOST_TARGETS else ""
        yield Unknown(
            connector.location,
            f"{connector.name} writes to {', '.join(names[:_MOST_TARGETS])}{more}, for which no"
            " DDL was given, so the columns there are not checked.",
            "pass the DDL with --sink",
        )
    for route, target in lost:
        if not target.name:
            source = route.sent.table.qualified_name
            reason = (
                f"{connector.name} drops the records of {route.sent.topic}: {target.why}."
                " No declared table is named for them, so they are not checked."
            )
            yield Unknown(target.location, reason, table=source)
