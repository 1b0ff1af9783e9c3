"""Finds two source connectors that both claim what a database server gives only to one."""

from collections.abc import Iterator, Sequence

from cdclint.capture.classes import SOURCE_CONNECTORS
from cdclint.capture.kinds import is_debezium
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector


def conflicts(sources: Sequence[Connector], dialect: str) -> Iterator[ConfigFault]:
    """None is proven, since the two connectors may be alternatives that never run together."""
    first: dict[tuple[str, ...], Connector] = {}
    for connector in filter(is_debezium, sources):
        for claim in SOURCE_CONNECTORS[dialect].claims(connector):
            value = connector.text(claim.option, claim.default)
            server = tuple(connector.text(key, default) for key, default in claim.within.items())
            other = first.setdefault((claim.option, value, *server), connector)
            is_copy = other.name == connector.name and other.id.file != connector.id.file
            if value and all(server) and other is not connector and not is_copy:
                message = (
                    f"{connector.name} and {other.name} ({other.location}) both have"
                    f" {claim.option}={value}.\n{claim.outcome}"
                )
                fix = f"give each its own {connector.spelt(claim.option)}"
                kind, where = FaultKind.REFUSED, connector.where(claim.option)
                yield ConfigFault(kind, connector.id, where, message, fix, proven=False)
