"""A difference between the files and a running system."""

from collections.abc import Iterable
from enum import StrEnum

from cdclint.model.config import ConnectorId
from cdclint.model.location import Location
from cdclint.model.record import record

PRESENT = "present"
ABSENT = "absent"


class DriftSide(StrEnum):
    SOURCE = "source"
    CONNECTOR = "connector"
    SINK = "sink"


@record
class Drift:
    side: DriftSide
    location: Location
    """The file's line, or the running object if no file mentions it."""
    subject: str
    """Such as `column public.orders.total`."""
    declared: str
    running: str
    table: str = ""
    column: str = ""
    sink_table: str = ""
    connector: ConnectorId | None = None


def listed(names: Iterable[object]) -> str:
    text = ", ".join(map(str, names))
    return f"({text})" if text else "none"
