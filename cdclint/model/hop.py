"""A column's way through a pipeline, as `cdclint trace` draws it."""

from cdclint.model.location import Location
from cdclint.model.message import Schema
from cdclint.model.record import record


@record
class Hop:
    stage: str
    """`source`, `list`, `connector`, `transform`, `topic`, `exchange`, `queue` or `sink`."""
    name: str
    location: Location
    field: str = ""
    """Its path in the message, where it is in one."""
    type: Schema | str = ""
    note: str = ""
    lost: bool = False
    """The value gets no further, and `note` says why."""
    fix: str = ""


Way = tuple[Hop, ...]
