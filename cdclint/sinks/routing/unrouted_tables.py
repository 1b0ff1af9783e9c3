"""Finds the declared tables that a sink connector was meant to fill and does not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cdclint.model.mapping import Misroute
from cdclint.model.message import Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable
from cdclint.sinks.protocol import MapEntry
from cdclint.sinks.routing.builder import Routed
from cdclint.sinks.routing.connector_routes import ConnectorRoutes, Route
from cdclint.sinks.routing.tables import is_declared, lies_with, plain_name, source_names
from cdclint.sinks.routing.topics import is_silent


class UnroutedTables:
    """Each method takes a table that nothing fills, and gives nothing unless it can say why."""

    def __init__(self, consumed: ConnectorRoutes) -> None:
        self._routes, self._sink, self._name = consumed, consumed.sink, consumed.connector.name
        self._entries = {plain_name(entry.table): entry for entry in self._sink.map_entries()}
        self._by_topic: dict[str, list[Route]] = defaultdict(list)
        self._lost: dict[str, list[Route]] = defaultdict(list)
        for route in (*consumed.routes, *consumed.silent):
            self._by_topic[route.sent.topic].append(route)
            for name in () if route.tables else route.names:
                self._lost[name].append(route)
        for table in (table for route in consumed.routes for table in route.tables):
            # The entry has found its table, so a namesake in another schema is not meant.
            self._entries.pop(plain_name(table.bare_name), None)
        self._unconsumed: dict[str, Stream] = {}
        for stream in consumed.topics.streams:
            if stream.topic not in self._by_topic and not is_silent(stream):
                names = (plain_name(stream.topic), *source_names(stream))
                self._unconsumed.update(dict.fromkeys(names, stream))

    def by_route(self, table: SinkTable) -> Iterator[Routed]:
        """A consumed topic is named like the table, and goes to no declared one."""
        routes = self._lost.get(plain_name(table.bare_name), [])
        sent = [route for route in routes if not is_silent(route.stream)]
        yield from self._missed(table, sent or routes[:1])

    def by_map(self, table: SinkTable) -> Iterator[Routed]:
        """The connector's options name the table."""
        entry = self._entries.get(plain_name(table.bare_name))
        if entry is None:
            return
        topics = self._routes.topics
        meant = topics.on(entry.key) or topics.nearest(entry.key)
        stream = meant[0] if meant else self._unconsumed.get(plain_name(table.bare_name))
        if stream is None:
            yield from self._idle_entry(table, entry)
        elif stream.topic in self._by_topic:
            yield from self._missed(table, self._by_topic[stream.topic])
        else:
            yield from self._not_subscribed(table, stream, proven=True)

    def by_name(self, table: SinkTable, consumed: set[str]) -> Iterator[Routed]:
        """A topic that no sink connector consumes is named like the table."""
        name = plain_name(table.bare_name)
        stream = self._unconsumed.get(name)
        if stream is not None and stream.topic not in consumed and not table.incomplete:
            yield from self._not_subscribed(table, stream, proven=name not in source_names(stream))

    def _missed(self, table: SinkTable, routes: Sequence[Route]) -> Iterator[Routed]:
        if not routes:
            return
        route = routes[0]
        if route.unknown is not None:
            yield self._unsettled(table, route.unknown)
            return
        if self._is_later_layer(table, route):
            return
        for each in routes:
            if each.sent.topic == route.sent.topic:
                yield self._routes.mapping(each, table, intended=True)
        if is_silent(route.stream):
            return
        target = route.targets[0]
        went = f"writes {route.sent.topic} to {target}, not to {table.name}"
        if not target.name:
            went = f"drops the records of {route.sent.topic}"
        entry = self._entries.get(plain_name(table.bare_name))
        where, fix = (entry or target).location, self._sink.route_fix(route.stream, table)
        message = f"{self._name} {went}: {target.why}.\n{self._outcome(table, route)}"
        proven = not (table.incomplete or self._routes.assumed)
        yield Misroute(where, message, fix, proven, table.name, topic=route.sent.topic)

    def _is_later_layer(self, table: SinkTable, route: Route) -> bool:
        """Whether it looks like a table that a job fills from the one the connector creates."""
        target = route.targets[0]
        elsewhere = not lies_with(table, target)
        if not is_declared(table):
            return elsewhere
        name = plain_name(table.bare_name)
        # An entry that names the table, and sends the topic to another name, has been misread.
        is_misread = name in self._entries and name != plain_name(target.name)
        if is_misread or not (self._sink.creates_tables and target.name):
            return False
        if self._routes.mapping(route, table).shape_fault:
            return elsewhere or plain_name(target.name) in self._entries
        return elsewhere and plain_name(target.name) != name

    def _outcome(self, table: SinkTable, route: Route) -> str:
        target = route.targets[0]
        if route.tables or not target.name:
            return f"{table.name} stays empty, with no error."
        if self._sink.creates_tables and target.reachable:
            return f"The connector creates that table, and {table.name} stays empty, with no error."
        fails = self._sink.fails_on_missing_table or not target.reachable
        ending = "the connector fails" if fails else "the records are dropped with no error"
        return f"No DDL creates that table, so {ending}, and {table.name} stays empty."

    def _not_subscribed(self, table: SinkTable, stream: Stream, proven: bool) -> Iterator[Routed]:
        subscribed = self._routes.subscribed
        if subscribed.unknowns or any(each.is_pattern for each in subscribed.unmatched):
            return
        subscription = self._routes.subscription
        if not (subscription.topics or subscription.patterns) or "*" in stream.topic:
            return
        routes = self._routes.route([stream]) if proven else []
        for route in routes:
            yield self._routes.mapping(route, table, intended=True)
        if stream.excluded:
            return
        fix = f"add {stream.topic} to {subscription.option}"
        if not any(table in route.tables for route in routes):
            fix += f", and {self._sink.route_fix(routes[0].stream if routes else stream, table)}"
        ending = ", with no error" if proven else ", unless something else loads it"
        message = (
            f"{self._name} does not subscribe to {stream.topic}, which carries"
            f" {stream.table.qualified_name}.\n{table.name} stays empty{ending}."
        )
        proven = proven and not (stream.topic_unknown or self._routes.assumed)
        yield Misroute(subscription.location, message, fix, proven, table.name, topic=stream.topic)

    def _idle_entry(self, table: SinkTable, entry: MapEntry) -> Iterator[Routed]:
        consumed = self._routes
        unknowns = (route.unknown for route in consumed.routes if route.unknown)
        if unknown := consumed.hidden or next(unknowns, None):
            yield self._unsettled(table, unknown)
        elif not (consumed.subscribed.unmatched or consumed.subscribed.unknowns):
            lost = [route for route in consumed.routes if not route.tables]
            if len(lost) == 1:
                yield from self._missed(table, lost)
                return
            named = f" for {entry.key}" if entry.key else ""
            message = (
                f"{self._name} names {table.name}{named}, but no record from the given connectors"
                f" is routed there.\n{table.name} stays empty, with no error."
            )
            fix = "route one of the topics that `cdclint topics` lists to it, or remove the entry"
            is_open = consumed.subscribed.matched or consumed.assumed
            proven = consumed.topics.all_tables_known and not is_open
            yield Misroute(entry.location, message, fix, proven, table.name, topic=entry.key)

    def _unsettled(self, table: SinkTable, unknown: Unknown) -> Unknown:
        reason = (
            f"Whether {self._name} writes to {table.name} depends on something that the files"
            f" leave open ({unknown.location}), so the table is not checked."
        )
        return Unknown(table.location, reason, unknown.fix, sink_table=table.name)
