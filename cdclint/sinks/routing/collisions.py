"""Finds records that are written to another source table's table as well as to their own."""

from collections.abc import Iterator, Sequence

from cdclint.model.mapping import Misroute
from cdclint.model.record import record
from cdclint.sinks.protocol import SinkConnector, Target
from cdclint.sinks.routing.router import Route
from cdclint.sinks.routing.tables import plain_name


@record
class TableCollision:
    target: Target
    owner: Route
    intruder: Route

    def report(self, sink: SinkConnector) -> Misroute:
        table = self.intruder.table_for(self.target)
        return Misroute(
            self.target.location,
            f"{sink.connector.name} writes the rows of {self.intruder.sent.table.qualified_name}"
            f" to {table.name} as well as to their own table: {self.target.why}.\n"
            f"They are mixed with those of {self.owner.sent.table.qualified_name}, with no error.",
            sink.route_fix(self.owner.stream, table),
            True,
            table.name,
        )


def find_collisions(routes: Sequence[Route]) -> Iterator[TableCollision]:
    owned = [(route, _own_targets(route)) for route in routes if not route.unknown]
    owners = {name: route for route, names in owned for name in names}
    for route, names in owned:
        for target in route.targets if names else ():
            if str(target) not in names and str(target) in owners:
                yield TableCollision(target, owners[str(target)], route)


def _own_targets(route: Route) -> set[str]:
    """The targets that are named after the route's source table, with any prefix or suffix."""
    word = f"_{plain_name(route.sent.table.name)}_"
    return {str(target) for target in route.targets if word in f"_{plain_name(target.name)}_"}
