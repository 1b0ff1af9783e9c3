"""Unknown as a value."""

from cdclint.model.location import Location
from cdclint.model.record import record


@record
class Unknown:
    """Something that the files do not settle.

    Each distinct one becomes one `not-checked` note, and silences only what depends on it.
    """

    location: Location
    reason: str
    """Whole sentences: what could not be known, and what is therefore not checked."""
    fix: str = ""
    table: str = ""
    """The qualified source table concerned, if there is just one."""
    sink_table: str = ""
    unreadable: bool = False
    """It is about SQL that could not be read, which may well be a typo that hides a fault."""
