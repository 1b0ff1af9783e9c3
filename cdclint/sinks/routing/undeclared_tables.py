"""The tables that a sink connector writes to and no DDL declares."""

from collections.abc import Iterable, Iterator, Sequence

from cdclint.model.config import Connector
from cdclint.model.mapping import Misroute, SinkMapping, no_type_fault
from cdclint.model.record import replace
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkColumn, SinkTable
from cdclint.model.wording import listing
from cdclint.sinks.protocol import Target
from cdclint.sinks.reshape import value_fields
from cdclint.sinks.routing.builder import Routed, RoutingBuilder
from cdclint.sinks.routing.connector_routes import ConnectorRoutes, Route
from cdclint.sinks.routing.topics import is_silent
from cdclint.sinks.routing.untyped_columns import untyped_columns


def undeclared_tables(consumed: ConnectorRoutes, so_far: RoutingBuilder) -> Iterator[Routed]:
    sink, targets = consumed.sink, []
    named = {stream.topic for stream in consumed.subscribed.named}
    named -= {route.sent.topic for route in consumed.routes}
    silent = (each for each in consumed.silent if each.sent.topic in named or not consumed.routes)
    for route in (*consumed.routes, *silent):
        if route.tables or (consumed.connector.id, route.sent.topic) in so_far.misrouted:
            continue
        if route.unknown and not is_silent(route.stream):
            yield route.unknown
        for target in () if route.unknown else route.targets:
            mapping = consumed.mapping(route, route.table_for(target))
            if is_silent(route.stream) or mapping.shape_fault:
                yield mapping
                continue
            yield from untyped_columns(sink, mapping) if target.reachable else ()
            faults = sink.undeclared_table_faults(route.stream, mapping.table)
            yield from (found := [] if mapping.stream.unmodelled else list(faults))
            if not any(isinstance(each, Misroute) for each in found):
                targets.append((route, target))
            if sink.creates_tables:
                yield from _as_created(consumed, route, mapping.table)
    yield from _not_checked(consumed.connector, targets)


def _as_created(consumed: ConnectorRoutes, route: Route, empty: SinkTable) -> Iterator[SinkMapping]:
    """A table that the connector makes and upserts into, for what its keys and deletes do."""
    fields = [field.name for field in value_fields(route.stream) if not field.schema.fields]
    names = dict.fromkeys([*(column.name for column in route.sent.table.columns), *fields])

    def mapping_of(columns: Iterable[str]) -> SinkMapping:
        made = tuple(SinkColumn(name, None, empty.location) for name in columns)
        return consumed.mapping(route, replace(empty, columns=made))

    mapping = mapping_of(field.name for field in value_fields(mapping_of(names).stream))
    if mapping.upsert and not mapping.stream.unmodelled:
        behaviour = replace(mapping.behaviour, check_type=no_type_fault, rejects_extra_fields=None)
        yield replace(mapping, behaviour=behaviour)


def _not_checked(connector: Connector, lost: Sequence[tuple[Route, Target]]) -> Iterator[Unknown]:
    if names := listing(str(target) for _, target in lost if target.name):
        reason = (
            f"{connector.name} writes to {names}, for which no DDL was given, so the columns there"
            " are not checked."
        )
        yield Unknown(connector.location, reason, "pass the DDL with --sink")
    for route, target in lost:
        if not target.name:
            reason = (
                f"{connector.name} drops the records of {route.sent.topic}: {target.why}."
                " No declared table is named for them, so they are not checked."
            )
            yield Unknown(target.location, reason, table=route.sent.table.qualified_name)
