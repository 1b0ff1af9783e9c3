"""Where a source column lies in a stream's records."""

from collections.abc import Iterator

from cdclint.contracts.layout import FieldNode, lay_out
from cdclint.model.catalog import Column
from cdclint.model.hop import Hop
from cdclint.model.location import Location
from cdclint.model.message import Availability, Image, Step, Stream
from cdclint.model.record import record


@record
class Place:
    node: FieldNode | None

    @property
    def history(self) -> tuple[Step, ...]:
        return self.node.field.history if self.node and self.node.field else ()

    @property
    def cause(self) -> Step | None:
        """What took its value out of streamed records."""
        if self.node is None or self.node.field is None:
            return self.node.dropped.cause if self.node and self.node.dropped else None
        return (
            self.history[-1]
            if self.node.field.availability is Availability.NULL and self.history
            else None
        )

    def hop(self, stage: str, name: str, location: Location, note: str) -> Hop:
        if self.node is None or self.node.field is None:
            return Hop(stage, name, location, note=note or "no field of the value holds it")
        path = ".".join(self.node.path) or "the whole value"
        return Hop(stage, name, location, path, self.node.field.schema, note)


def locate(stream: Stream, column: Column) -> Place:
    """The field with the column's new value, or failing that the place where it would have been."""
    nodes = sorted(_nodes(lay_out(stream), column), key=lambda node: node.field is None)
    return Place(nodes[0] if nodes else None)


def _nodes(root: FieldNode, column: Column) -> Iterator[FieldNode]:
    for node in (root, *root.descendants()):
        origin = node.origin
        if origin and origin.column.name == column.name and origin.image is not Image.BEFORE:
            yield node
