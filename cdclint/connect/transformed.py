"""What a connector's converters or transforms make of some streams."""

from cdclint.model.capture import ConfigFault
from cdclint.model.message import Stream
from cdclint.model.record import record
from cdclint.model.unknown import Unknown


@record
class Transformed:
    streams: tuple[Stream, ...]
    """One stream for each that went in, in the same order."""
    faults: tuple[ConfigFault, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
