"""Routes a pipeline's streams to the tables of its warehouses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cdclint.model.config import Connector, Connectors
from cdclint.model.location import Location
from cdclint.model.mapping import Routing
from cdclint.model.settings import Consumer
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkTable, Warehouse
from cdclint.sinks.protocol import Sink
from cdclint.sinks.registry import BY_DIALECT, ENTRIES, dialect_named_by
from cdclint.sinks.routing import consumers
from cdclint.sinks.routing.builder import Routed, RoutingBuilder
from cdclint.sinks.routing.by_name import map_by_name
from cdclint.sinks.routing.connector_routes import (
    ConnectorRoutes,
    subscription_faults,
    subscription_of,
)
from cdclint.sinks.routing.router import Router
from cdclint.sinks.routing.subscribers import map_subscribers
from cdclint.sinks.routing.tables import WritableTables, is_declared
from cdclint.sinks.routing.topics import ProducedTopics
from cdclint.sinks.routing.undeclared_tables import undeclared_tables
from cdclint.sinks.routing.unmatched_topics import diagnose
from cdclint.sinks.routing.unrouted_tables import UnroutedTables
from cdclint.warehouses.lineage import Lineage

_DEFAULTS = Connector("", Location(""), {})
"""A sink connector with no option set."""


@dataclass(frozen=True)
class _Indexed:
    """One dialect's warehouse, with its indexes."""

    warehouse: Warehouse

    @cached_property
    def sink(self) -> Sink:
        return BY_DIALECT[self.warehouse.dialect].open(self.warehouse)

    @cached_property
    def tables(self) -> WritableTables:
        return WritableTables(self.warehouse)

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.warehouse)


class Sinks:
    def __init__(self, warehouses: Sequence[Warehouse], declared: Sequence[Consumer]) -> None:
        self._indexed = [_Indexed(each) for each in warehouses if not each.broker]
        self._broker = next((each.broker for each in warehouses if each.broker), None)
        queues = self._broker.queues if self._broker else {}
        of_queues = [each for each in declared if each.is_queue or each.topic in queues]
        self._of_queues = [consumers.ConsumerTable(each) for each in of_queues]
        self._consumers = [consumers.ConsumerTable(e) for e in declared if e not in of_queues]
        programs = (each.table for each in (*self._consumers, *self._of_queues))
        self._programs = Warehouse(consumers.DIALECT, tuple(programs))
        self.warehouses = (*warehouses, self._programs) if declared else tuple(warehouses)

    def named_topics(self, connectors: Connectors) -> list[tuple[str, Location]]:
        """Each topic that a sink subscribes to by name, or that a sink connector maps."""
        subscribers = (*self._consumers, *(s for e in self._indexed for s in e.sink.subscribers))
        subscriptions = [each.subscription for each in subscribers]
        subscriptions += map(subscription_of, connectors.sinks)
        mapped = (
            (re.split("[:=]", entry)[0].strip(), connector.where(key))
            for connector in connectors.sinks
            for key in connector.options
            if "topic2table" in key.lower()
            for entry in connector.items(key)
        )
        return [*mapped, *((name, each.location) for each in subscriptions for name in each.topics)]

    def route(self, topics: ProducedTopics, connectors: Connectors, debezium: Version) -> Routing:
        routing, consumed = RoutingBuilder(), []
        programs = WritableTables(self._programs), Lineage(self._programs)
        routing.add(map_subscribers(self._consumers, *programs, topics))
        if self._broker or self._of_queues or any(each.embedded for each in connectors.sources):
            from cdclint.sinks.server.routes import route_servers

            readers = self._of_queues, programs[1]
            routing.add(route_servers(connectors.sources, self._broker, *readers, topics, debezium))
        for each in self._indexed:
            routing.add(map_subscribers(each.sink.subscribers, each.tables, each.lineage, topics))
        for connector in connectors.sinks:
            if to := self._warehouse_of(connector):
                sink = to.sink.sink_connector(connector, debezium)
                router = Router(sink, to.tables, to.lineage, connectors.worker, debezium)
                consumed.append(ConnectorRoutes(router, topics))
            else:
                routing.add(_unmodelled(connector, topics))
        routing.add(_through_connectors(consumed, routing))
        for each in self._indexed:
            loaded = any(routes.router.tables is each.tables for routes in consumed)
            if each.sink.guesses and not loaded:
                usual = each.sink.sink_connector(_DEFAULTS, debezium)
                routing.add(map_by_name(each.tables, each.lineage, topics.streams, usual))
            # Most of a dbt project's sources have nothing to do with CDC.
            unmapped = list(filter(is_declared, routing.unaccounted(each.tables)))
            routing.add(_unmapped(table, loaded) for table in unmapped)
        return routing.build()

    def _warehouse_of(self, connector: Connector) -> _Indexed | None:
        if not connector.class_name:
            return self._indexed[0] if len(self._indexed) == 1 else None
        entry = next((each for each in ENTRIES if each.runs(connector.class_name)), None)
        dialect = dialect_named_by(connector)
        if entry is None or (dialect and dialect not in entry.dialects):
            return None
        fitting = [each for each in self._indexed if each.warehouse.dialect in entry.dialects]
        named = (each for each in fitting if dialect in (None, each.warehouse.dialect))
        return next(named, _Indexed(Warehouse(dialect or entry.dialects[0], ())))


def _through_connectors(
    connectors: Sequence[ConnectorRoutes], so_far: RoutingBuilder
) -> Iterator[Routed]:
    """Each step is taken for all connectors, since one may fill the table that another misses."""
    for each in connectors:
        yield from each.declared_tables()
    for step in (ConnectorRoutes.unmatched_topics, ConnectorRoutes.silent_streams):
        for each in connectors:
            yield from step(each, so_far)
    searches = [(each.router.tables, UnroutedTables(each)) for each in connectors]
    for explain in (UnroutedTables.by_route, UnroutedTables.by_map):
        for tables, unrouted in searches:
            for table in so_far.unaccounted(tables):
                yield from explain(unrouted, table)
    for tables, unrouted in searches:
        peers = (each for each in connectors if each.router.tables is tables)
        consumed = {route.sent.topic for each in peers for route in each.routes}
        for table in so_far.unaccounted(tables):
            yield from unrouted.by_name(table, consumed)
    for each in connectors:
        yield from undeclared_tables(each, so_far)


def _unmodelled(connector: Connector, topics: ProducedTopics) -> Iterator[Routed]:
    into = f" into {dialect}" if (dialect := dialect_named_by(connector)) else ""
    named = f"is a {connector.class_name}{into}, which cdclint does not model"
    cause = named if connector.class_name else "names no connector.class"
    reason = f"The sink connector {connector.name} {cause}, so what it writes is not checked."
    fix = "" if connector.class_name else "set connector.class"
    yield Unknown(connector.location, reason, fix)
    yield from subscription_faults(connector)
    subscription = subscription_of(connector)
    for unmatched in topics.subscribe(subscription).unmatched_topics:
        yield diagnose(unmatched, subscription, topics).report(connector.name, "")


def _unmapped(table: SinkTable, has_connector: bool) -> Unknown:
    which = "the sink connector" if not has_connector else "any other sink connector"
    return Unknown(
        table.location,
        f"Nothing ties {table.name} to a topic, and no view fills it, so it is not checked.",
        f"pass {which} that loads it with --sink-connector",
        sink_table=table.name,
    )
