"""What a connector's converters or transforms make of some streams."""

from dataclasses import dataclass

from cdclint.model.capture import ConfigFault
from cdclint.model.message import Stream
from cdclint.model.unknown import Unknown


@dataclass(frozen=True, slots=True)
class Transformed:
    streams: tuple[Stream, ...]
    """One stream for each that went in, in the same order."""
    faults: tuple[ConfigFault, ...] = ()
    unknowns: tuple[Unknown, ...] = ()
