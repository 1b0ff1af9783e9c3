"""Routes a pipeline's streams to the tables of its warehouses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from cdclint.model.capture import Capture
from cdclint.model.config import Connector, Connectors
from cdclint.model.mapping import Routing
from cdclint.model.settings import Consumer
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.model.warehouse import SinkTable, Warehouse
from cdclint.sinks.protocol import Sink
from cdclint.sinks.registry import (
    BY_DIALECT,
    ENTRIES,
    dialect_named_by,
)
from cdclint.sinks.routing import consumers
from cdclint.sinks.routing.builder import RoutingBuilder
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
from cdclint.sinks.routing.unmatched_topics import diagnose
from cdclint.sinks.routing.unrouted_tables import UnroutedTables
from cdclint.warehouses.lineage import Lineage


@dataclass(frozen=True)
class _Site:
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
        self._sites = [_Site(each) for each in warehouses]
        self._consumers = consumers.as_subscribers(declared)
        self._programs = Warehouse(consumers.DIALECT, tuple(each.table for each in self._consumers))
        self.warehouses = (*warehouses, self._programs) if declared else tuple(warehouses)

    def route(
        self,
        captures: Sequence[Capture],
        connectors: Connectors,
        debezium: Version,
        all_tables_known: bool = True,
    ) -> Routing:
        topics, routing = ProducedTopics(captures, all_tables_known), RoutingBuilder()
        programs = WritableTables(self._programs), Lineage(self._programs)
        map_subscribers(self._consumers, *programs, topics, routing)
        for site in self._sites:
            map_subscribers(site.sink.subscribers, site.tables, site.lineage, topics, routing)
        loads = []
        for connector in connectors.sinks:
            if target := self._site_of(connector):
                sink_connector = target.sink.sink_connector(connector)
                router = Router(
                    sink_connector, target.tables, target.lineage, connectors.worker, debezium
                )
                loads.append(
                    ConnectorRoutes(router, topics, routing, assumed=not connector.class_name)
                )
            else:
                _note_unmodelled(connector, topics, routing)
        _run(loads, routing)
        for site in self._sites:
            loaded = any(
                connector_routes.router.tables is site.tables for connector_routes in loads
            )
            if site.sink.guesses and not loaded:
                usual = site.sink.sink_connector
                for mapping in map_by_name(site.tables, site.lineage, topics.streams, usual):
                    routing.add_mapping(mapping)
            # Most of a dbt project's sources have nothing to do with CDC.
            untied = [each for each in _unaccounted(site.tables, routing) if is_declared(each)]
            routing.note(_untied(table, loaded) for table in untied)
        return routing.routing()

    def _site_of(self, connector: Connector) -> _Site | None:
        if not connector.class_name:
            return self._sites[0] if len(self._sites) == 1 else None
        entry = next((each for each in ENTRIES if each.runs(connector.class_name)), None)
        dialect = dialect_named_by(connector)
        if entry is None or (dialect and dialect not in entry.dialects):
            return None
        sites = [site for site in self._sites if site.warehouse.dialect in entry.dialects]
        site = next((each for each in sites if each.warehouse.dialect == dialect), None)
        if site or (sites and dialect is None):
            return site or sites[0]
        return _Site(Warehouse(dialect or entry.dialects[0], ()))


def _run(loads: Sequence[ConnectorRoutes], routing: RoutingBuilder) -> None:
    """Step by step for all connectors, since one may feed the table that another misses."""
    for connector_routes in loads:
        connector_routes.map_declared_tables()
    for connector_routes in loads:
        connector_routes.mend_unmatched_topics()
    for connector_routes in loads:
        connector_routes.map_silent_streams()
    searches = [
        (connector_routes.router.tables, UnroutedTables(connector_routes))
        for connector_routes in loads
    ]
    for explain in (UnroutedTables.by_route, UnroutedTables.by_map):
        for tables, unrouted in searches:
            for table in _unaccounted(tables, routing):
                explain(unrouted, table)
    for tables, unrouted in searches:
        peers = (
            connector_routes
            for connector_routes in loads
            if connector_routes.router.tables is tables
        )
        consumed = {
            route.sent.topic for connector_routes in peers for route in connector_routes.routes
        }
        for table in _unaccounted(tables, routing):
            unrouted.by_name(table, consumed)
    for connector_routes, (_, unrouted) in zip(loads, searches, strict=True):
        connector_routes.note_undeclared_targets(unrouted.mended)


def _unaccounted(tables: WritableTables, routing: RoutingBuilder) -> Iterator[SinkTable]:
    for table in tables.stored:
        if table.name not in tables.filled and not routing.accounts_for(table):
            yield table


def _note_unmodelled(connector: Connector, topics: ProducedTopics, routing: RoutingBuilder) -> None:
    into = f" into {dialect}" if (dialect := dialect_named_by(connector)) else ""
    named = f"is a {connector.class_name}{into}, which cdclint does not model"
    cause = named if connector.class_name else "names no connector.class"
    reason = f"The sink connector {connector.name} {cause}, so what it writes is not checked."
    fix = "" if connector.class_name else "set connector.class"
    routing.note([Unknown(connector.location, reason, fix), *subscription_faults(connector)])
    subscription = subscription_of(connector)
    for unmatched in topics.subscribe(subscription).unmatched_topics:
        routing.note([diagnose(unmatched, subscription, topics).report(connector.name, "")])


def _untied(table: SinkTable, has_connector: bool) -> Unknown:
    which = "the sink connector" if not has_connector else "any other sink connector"
    return Unknown(
        table.location,
        f"Nothing ties {table.name} to a topic, and no view fills it, so it is not checked.",
        f"pass {which} that loads it with --sink-connector",
        sink_table=table.name,
    )
