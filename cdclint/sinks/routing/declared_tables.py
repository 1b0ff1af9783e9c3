"""The declared tables that a sink connector writes to, or would if a topic were produced."""

from collections.abc import Iterable, Iterator, Sequence

from cdclint.model.capture import ConfigFault
from cdclint.model.mapping import Misroute
from cdclint.model.record import replace
from cdclint.model.warehouse import SinkTable
from cdclint.sinks.protocol import SinkConnector, Target
from cdclint.sinks.routing.builder import Routed, RoutingBuilder
from cdclint.sinks.routing.connector_routes import ConnectorRoutes, Route, subscription_faults
from cdclint.sinks.routing.tables import plain_name
from cdclint.sinks.routing.untyped_columns import untyped_columns


def declared_tables(consumed: ConnectorRoutes) -> Iterator[Routed]:
    """The mappings that the connector's options give, and what is wrong with those options."""
    for found in _declared_tables(consumed):
        if consumed.assumed and isinstance(found, ConfigFault | Misroute):
            found = replace(found, proven=False)
        yield found


def _declared_tables(consumed: ConnectorRoutes) -> Iterator[Routed]:
    sink, unsettled = consumed.sink, consumed.unsettled
    yield from (
        *subscription_faults(sink.connector),
        *consumed.subscribed.unknowns,
        *consumed.notes,
    )
    known = [route.stream for route in consumed.routes if not route.stream.unmodelled]
    yield from [unsettled] if unsettled else sink.faults(known)
    collisions, intruding = {}, set()
    for intruder, target, owner in _collisions(consumed.routes):
        collisions[str(target)] = intruder, target, owner
        intruding.add((id(intruder), target.name.lower()))
    # Every stream may collide in every table, so only one collision for each table is worded.
    yield from (_mixed(sink, *each) for each in collisions.values())
    for route in consumed.routes:
        for table in route.tables:
            if (id(route), table.bare_name.lower()) not in intruding:
                yield (mapping := consumed.mapping(route, table))
                if not (unsettled or mapping.shape_fault or table.incomplete):
                    yield from sink.table_faults(route.stream, table)
                yield from untyped_columns(sink, mapping)


def _collisions(routes: Sequence[Route]) -> Iterator[tuple[Route, Target, Route]]:
    """Each route that also writes to another's table, with that table and the other route."""
    owned = [(route, _own_targets(route)) for route in routes if not route.unknown]
    owners = {name: route for route, names in owned for name in names}
    for route, names in owned:
        for target in route.targets if names else ():
            if str(target) not in names and str(target) in owners:
                yield route, target, owners[str(target)]


def _own_targets(route: Route) -> set[str]:
    """The targets that are named after the route's source table, with any prefix or suffix."""
    word = f"_{plain_name(route.sent.table.name)}_"
    return {str(target) for target in route.targets if word in f"_{plain_name(target.name)}_"}


def _mixed(sink: SinkConnector, intruder: Route, target: Target, owner: Route) -> Misroute:
    table = intruder.table_for(target)
    message = (
        f"{sink.connector.name} writes the rows of {intruder.sent.table.qualified_name} to"
        f" {table.name} as well as to their own table: {target.why}.\n"
        f"They are mixed with those of {owner.sent.table.qualified_name}, with no error."
    )
    return Misroute(target.location, message, sink.route_fix(owner.stream, table), True, table.name)


def unmatched_topics(consumed: ConnectorRoutes, so_far: RoutingBuilder) -> Iterator[Routed]:
    """Report each topic that nothing produces, and map the tables that wait for it."""

    def unaccounted(names: Iterable[str]) -> list[SinkTable]:
        plain = sorted(set(map(plain_name, names)))
        return [table for name in plain for table in so_far.unaccounted(consumed.tables, name)]

    # Nobody wrote the subscription of a sink that shares its source's process.
    for unmatched in () if consumed.connector.embedded else consumed.subscribed.unmatched:
        name = unmatched.name
        entries = (entry.table for entry in consumed.sink.map_entries() if entry.key == name)
        waiting = unaccounted([name, name.rpartition(".")[2], *entries])
        for route in consumed.route(unmatched.meant):
            for table in route.tables or waiting or unaccounted(route.names):
                yield consumed.mapping(route, table, intended=True)
                waiting = waiting or [table]
        if not unmatched.is_explained:
            yield unmatched.report(consumed.connector.name, waiting[0].name if waiting else "")


def silent_streams(consumed: ConnectorRoutes, so_far: RoutingBuilder) -> Iterator[Routed]:
    """Map a source table that is not captured, where a table or topic was plainly for it."""
    mapped = {entry.key for entry in consumed.sink.map_entries()}
    named = {stream.topic for stream in consumed.subscribed.named}
    for route in consumed.silent:
        asked_for = route.sent.topic in named and route.stream.topic in mapped
        for table in route.tables:
            if asked_for or not so_far.gets_rows(table):
                yield consumed.mapping(route, table)
