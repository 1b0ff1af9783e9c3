"""What running systems say of their own condition. Readers record it, and rules compare."""

from dataclasses import dataclass

from cdclint.model.config import Connector


@dataclass(frozen=True, slots=True)
class Health:
    """Empty for a pipeline that was read from files alone."""

    absent_connectors: tuple[Connector, ...] = ()
    """Those in the files that the worker does not have."""
