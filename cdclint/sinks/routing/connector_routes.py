"""The streams that one sink connector consumes, and the declared tables that it writes them to."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.mapping import Misroute
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options
from cdclint.sinks.protocol import Subscription
from cdclint.sinks.routing.builder import Routed, RoutingBuilder
from cdclint.sinks.routing.collisions import find_collisions
from cdclint.sinks.routing.router import Router
from cdclint.sinks.routing.tables import plain_name
from cdclint.sinks.routing.topics import ProducedTopics, is_silent
from cdclint.sinks.routing.unmatched_topics import diagnose
from cdclint.sinks.routing.untyped_columns import untyped_columns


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


class ConnectorRoutes:
    def __init__(self, router: Router, topics: ProducedTopics) -> None:
        self.router = router
        self.topics = topics
        self.assumed = not router.connector.class_name
        """It names no class, so its behaviour is only taken to be the dialect's usual one."""
        self.subscription = subscription_of(router.connector)
        self.subscribed = topics.subscribe(self.subscription)
        streams = [*self.subscribed.named, *self.subscribed.matched]
        routes, self._notes = router.route([each for each in streams if not each.excluded])
        self.routes = [route for route in routes if not is_silent(route.stream)]
        self.silent = router.route([each for each in streams if each.excluded])[0]
        """The routes of the tables that would be consumed if they were captured."""
        self.silent += (route for route in routes if is_silent(route.stream))

    def declared_tables(self) -> Iterator[Routed]:
        """The mappings that the connector's options give, and what is wrong with those options."""
        for found in self._declared_tables():
            if self.assumed and isinstance(found, ConfigFault | Misroute):
                found = replace(found, proven=False)
            yield found

    def _declared_tables(self) -> Iterator[Routed]:
        router, sink = self.router, self.router.sink
        yield from (*subscription_faults(sink.connector), *self.subscribed.unknowns, *self._notes)
        known = [route.stream for route in self.routes if not route.stream.unmodelled]
        yield from [router.unsettled] if router.unsettled else sink.faults(known)
        collisions = list(find_collisions(self.routes))
        for collision in {str(each.target): each for each in collisions}.values():
            yield collision.report(sink)
        intruding = {(id(each.intruder), each.target.name.lower()) for each in collisions}
        for route in self.routes:
            for table in route.tables:
                if (id(route), table.bare_name.lower()) not in intruding:
                    yield (mapping := router.mapping(route, table))
                    if not (router.unsettled or mapping.shape_fault or table.incomplete):
                        yield from sink.table_faults(route.stream, table)
                    yield from untyped_columns(sink, mapping)

    def unmatched_topics(self, so_far: RoutingBuilder) -> Iterator[Routed]:
        """Report each topic that nothing produces, and map the tables that wait for it."""
        router = self.router
        # Nobody wrote the subscription of a sink that shares its source's process.
        for unmatched in () if router.connector.embedded else self.subscribed.unmatched_topics:
            diagnosis, name = diagnose(unmatched, self.subscription, self.topics), unmatched.name
            entries = (entry.table for entry in router.sink.map_entries() if entry.key == name)
            waiting = self._unaccounted({name, name.rpartition(".")[2], *entries}, so_far)
            for route in router.route(diagnosis.meant)[0]:
                for table in route.tables or waiting or self._unaccounted(route.names, so_far):
                    yield router.mapping(route, table, intended=True)
                    waiting = waiting or [table]
            if not (diagnosis.unknown and self.subscription.unknown):
                yield diagnosis.report(router.connector.name, waiting[0].name if waiting else "")

    def silent_streams(self, so_far: RoutingBuilder) -> Iterator[Routed]:
        """Map a source table that is not captured, where a table or topic was plainly for it."""
        mapped = {entry.key for entry in self.router.sink.map_entries()}
        named = {stream.topic for stream in self.subscribed.named}
        for route in self.silent:
            asked_for = route.sent.topic in named and route.stream.topic in mapped
            for table in route.tables:
                if asked_for or not so_far.gets_rows(table):
                    yield self.router.mapping(route, table)

    def _unaccounted(self, names: set[str], so_far: RoutingBuilder) -> list[SinkTable]:
        plain = sorted(set(map(plain_name, names)))
        return [table for name in plain for table in so_far.unaccounted(self.router.tables, name)]
