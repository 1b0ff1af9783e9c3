"""Reading and faulting the options of a sink connector."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from cdclint.connect.variables import wildcarded
from cdclint.model import advice
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector
from cdclint.model.location import Location
from cdclint.model.message import Step, Stream
from cdclint.model.unknown import Unknown

KEEP_A_STRUCT = "leave the key a struct: neither extract its field nor read it as text"


def text(connector: Connector, key: str, default: str = "") -> str:
    """An option's value, with a `*` for each placeholder that nothing filled."""
    value = connector.text(key, default)
    return wildcarded(value) if unresolved(connector, key) else value


def items(connector: Connector, key: str) -> list[str]:
    return [entry for part in text(connector, key).split(",") if (entry := part.strip())]


def unresolved(connector: Connector, *keys: str) -> Unknown | None:
    options = (connector.options.get(key) for key in keys)
    return next((each.unresolved for each in options if each and each.unresolved), None)


def on_by_default(connector: Connector, key: str) -> bool:
    """Whether a switch is known not to have been turned off."""
    return connector.flag(key, True) and not unresolved(connector, key)


def step(connector: Connector, key: str, effect: str, fix: str = "") -> Step:
    return Step(connector.where(key), key, effect, fix)


def tolerance(connector: Connector) -> Step | None:
    default = "all" if connector.managed else "none"
    if connector.text("errors.tolerance", default).lower() != "all":
        return None
    where = connector.where("errors.tolerance")
    return Step(where, "errors.tolerance=all", "passes over a record that fails")


def reported_tolerance(connector: Connector) -> Step | None:
    """`errors.tolerance=all`, on a sink that needs a dead-letter topic or error log to obey it."""
    queue = connector.text("errors.deadletterqueue.topic.name")
    reports = connector.managed or queue or connector.flag("errors.log.enable")
    return tolerance(connector) if reports else None


def refused(
    connector: Connector, key: str, message: str, fix: str, proven: bool = True
) -> ConfigFault:
    where = connector.where(key)
    return ConfigFault(FaultKind.REFUSED, connector.id, where, message, fix, proven=proven)


def ignored(connector: Connector, key: str, message: str, fix: str) -> ConfigFault:
    return ConfigFault(FaultKind.OPTION_IGNORED, connector.id, connector.where(key), message, fix)


def does_not_start(connector: Connector, key: str, cause: str, fix: str) -> ConfigFault:
    return refused(connector, key, f"{connector.name} does not start: {cause}.", fix)


def cannot_write(connector: Connector, key: str, cause: str, fix: str) -> ConfigFault:
    return refused(connector, key, f"{connector.name} cannot write a record: {cause}.", fix)


def rejected_field(connector: Connector, where: Location, message: str, fix: str) -> ConfigFault:
    return ConfigFault(FaultKind.FIELD_REJECTED, connector.id, where, message, fix)


def invalid_choices(
    connector: Connector, choices: Mapping[str, Sequence[str]]
) -> Iterator[ConfigFault]:
    """A fault for each option whose value is, in any letter case, none of its `choices`."""
    for key, allowed in choices.items():
        value = connector.text(key)
        if value and value.lower() not in allowed and not unresolved(connector, key):
            fix = f"set it to one of {', '.join(allowed)}"
            yield does_not_start(connector, key, f"{key} cannot be {value}", fix)


def schemas_fix(*sides: str) -> str:
    """How to send schemas. A converter's option counts only in the config that names its class."""
    switches = " and ".join(f"{side}.converter.schemas.enable=true" for side in sides)
    return f"set {switches} {advice.ON_BOTH_CONVERTERS}"


def keyless(connector: Connector, key: str, streams: Iterable[Stream]) -> Iterator[ConfigFault]:
    """A fault for each stream with no record key, where the option `key` needs one."""
    for stream in streams:
        if stream.typical and stream.typical.key is None and not stream.table.incomplete:
            message = (
                f"{connector.name} fails on the first record of {stream.table.qualified_name}:"
                f" {key} needs a record key, and there is none."
            )
            yield refused(connector, key, message, advice.CHOOSE_A_KEY)
