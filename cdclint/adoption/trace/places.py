"""Where a source column lies in a stream's records."""

from collections.abc import Iterator

from cdclint.contracts.layout import Slot, lay_out
from cdclint.model.catalog import Column
from cdclint.model.hop import Hop
from cdclint.model.location import Location
from cdclint.model.message import Availability, Image, Step, Stream
from cdclint.model.record import record


@record
class Place:
    slot: Slot | None

    @property
    def history(self) -> tuple[Step, ...]:
        return self.slot.field.history if self.slot and self.slot.field else ()

    @property
    def cause(self) -> Step | None:
        """What took its value out of streamed records."""
        if self.slot is None or self.slot.field is None:
            return self.slot.dropped.cause if self.slot and self.slot.dropped else None
        return (
            self.history[-1]
            if self.slot.field.availability is Availability.NULL and self.history
            else None
        )

    def hop(self, stage: str, name: str, location: Location, note: str) -> Hop:
        if self.slot is None or self.slot.field is None:
            return Hop(stage, name, location, note=note or "no field of the value holds it")
        path = ".".join(self.slot.path) or "the whole value"
        return Hop(stage, name, location, path, self.slot.field.schema, note)


def locate(stream: Stream, column: Column) -> Place:
    """The field with the column's new value, or failing that the place where it would have been."""
    slots = sorted(_slots(lay_out(stream), column), key=lambda slot: slot.field is None)
    return Place(slots[0] if slots else None)


def _slots(root: Slot, column: Column) -> Iterator[Slot]:
    for slot in (root, *root.descendants()):
        origin = slot.origin
        if origin and origin.column.name == column.name and origin.image is not Image.BEFORE:
            yield slot
