"""Reading and faulting the options of a sink connector."""

from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector


def refused(
    connector: Connector, key: str, message: str, fix: str, proven: bool = True
) -> ConfigFault:
    where = connector.where(key)
    return ConfigFault(FaultKind.REFUSED, connector.location, where, message, fix, proven=proven)


def ignored(connector: Connector, key: str, message: str, fix: str) -> ConfigFault:
    where = connector.where(key)
    return ConfigFault(FaultKind.OPTION_IGNORED, connector.location, where, message, fix)
