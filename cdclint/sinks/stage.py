"""Routes a pipeline's streams to the tables of its warehouses."""

import re
from collections.abc import Iterator, Sequence

from cdclint.model.config import Connector, Connectors
from cdclint.model.location import Location
from cdclint.model.mapping import Routing
from cdclint.model.settings import Consumer
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkTable, Warehouse
from cdclint.sinks.registry import ENTRIES, dialect_named_by
from cdclint.sinks.routing.builder import Routed, RoutingBuilder
from cdclint.sinks.routing.by_name import map_by_name
from cdclint.sinks.routing.connector_routes import (
    ConnectorRoutes,
    subscription_faults,
    subscription_of,
)
from cdclint.sinks.routing.declared_tables import declared_tables, silent_streams, unmatched_topics
from cdclint.sinks.routing.subscribers import CONSUMERS, DeclaredConsumer, map_subscribers
from cdclint.sinks.routing.subscriptions import Subscribed
from cdclint.sinks.routing.tables import IndexedWarehouse, is_declared
from cdclint.sinks.routing.topics import ProducedTopics
from cdclint.sinks.routing.undeclared_tables import undeclared_tables
from cdclint.sinks.routing.unrouted_tables import UnroutedTables


class Sinks:
    def __init__(self, warehouses: Sequence[Warehouse], declared: Sequence[Consumer]) -> None:
        self._indexed = [IndexedWarehouse(each) for each in warehouses if not each.broker]
        self._broker = next((each.broker for each in warehouses if each.broker), None)
        queues = self._broker.queues if self._broker else {}
        of_queues = [each for each in declared if each.is_queue or each.topic in queues]
        self._of_queues = [DeclaredConsumer(each) for each in of_queues]
        self._consumers = [DeclaredConsumer(e) for e in declared if e not in of_queues]
        tables = tuple(each.table for each in (*self._consumers, *self._of_queues))
        programs = Warehouse(CONSUMERS, tables)
        self._programs = IndexedWarehouse(programs)
        self.warehouses = (*warehouses, programs) if declared else tuple(warehouses)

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
        routing.add(map_subscribers(self._consumers, self._programs, topics))
        if self._broker or self._of_queues or any(each.embedded for each in connectors.sources):
            from cdclint.sinks.server.routes import route_servers

            readers = self._of_queues, self._programs.lineage
            routing.add(route_servers(self._broker, *readers, topics, debezium))
        for each in self._indexed:
            routing.add(map_subscribers(each.sink.subscribers, each, topics))
        for connector in connectors.sinks:
            if to := self._warehouse_of(connector):
                consumed.append(ConnectorRoutes(connector, to, topics, debezium))
            else:
                routing.add(_unmodelled(connector, topics))
        routing.add(_through_connectors(consumed, routing))
        for each in self._indexed:
            loaded = any(routes.tables is each for routes in consumed)
            if each.sink.guesses and not loaded:
                routing.add(map_by_name(each, topics.streams, debezium))
            # Most of a dbt project's sources have nothing to do with CDC.
            unmapped = list(filter(is_declared, routing.unaccounted(each)))
            routing.add(_unmapped(table, loaded) for table in unmapped)
        return routing.build()

    def _warehouse_of(self, connector: Connector) -> IndexedWarehouse | None:
        if not connector.class_name:
            return self._indexed[0] if len(self._indexed) == 1 else None
        entry = next((each for each in ENTRIES if each.runs(connector.class_name)), None)
        dialect = dialect_named_by(connector)
        if entry is None or (dialect and dialect not in entry.dialects):
            return None
        fitting = [each for each in self._indexed if each.warehouse.dialect in entry.dialects]
        named = (each for each in fitting if dialect in (None, each.warehouse.dialect))
        return next(named, IndexedWarehouse(Warehouse(dialect or entry.dialects[0], ())))


def _through_connectors(
    connectors: Sequence[ConnectorRoutes], so_far: RoutingBuilder
) -> Iterator[Routed]:
    """Each step is taken for all connectors, since one may fill the table that another misses."""
    for each in connectors:
        yield from declared_tables(each)
    for step in (unmatched_topics, silent_streams):
        for each in connectors:
            yield from step(each, so_far)
    searches = [(each.tables, UnroutedTables(each)) for each in connectors]
    for explain in (UnroutedTables.by_route, UnroutedTables.by_map):
        for tables, unrouted in searches:
            for table in so_far.unaccounted(tables):
                yield from explain(unrouted, table)
    for tables, unrouted in searches:
        peers = (each for each in connectors if each.tables is tables)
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
    for unmatched in Subscribed(subscription_of(connector), topics).unmatched:
        yield unmatched.report(connector.name, "")


def _unmapped(table: SinkTable, has_connector: bool) -> Unknown:
    which = "the sink connector" if not has_connector else "any other sink connector"
    return Unknown(
        table.location,
        f"Nothing ties {table.name} to a topic, and no view fills it, so it is not checked.",
        f"pass {which} that loads it with --sink-connector",
        sink_table=table.name,
    )
