"""Converter options that are refused, or that have no effect."""

from collections.abc import Iterator
from difflib import get_close_matches

from cdclint.connect.converters import classes
from cdclint.connect.converters.encodings import KEEPS_NULLS, SIDES, Converter
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector

_JSON_OPTIONS = {
    "schemas.enable": ("true", "false"),
    "decimal.format": ("base64", "numeric"),
    "replace.null.with.default": ("true", "false"),
}
"""The values that each takes, the default first."""


def converter_faults(connector: Connector, worker: Connector | None) -> tuple[ConfigFault, ...]:
    faults: list[ConfigFault] = []
    for side in SIDES:
        converter = Converter(connector, worker, side)
        if converter.config is not None and converter.name == classes.JSON:
            faults += _refused(connector, converter.config, f"{converter.key}.")
            faults += _ignored(connector, converter.config, f"{converter.key}.")
        faults += _other_converters_null_option(converter)
    return tuple(faults)


def _other_converters_null_option(converter: Converter) -> Iterator[ConfigFault]:
    connector, name, step = converter.connector, converter.name, converter.encoding.defaults_nulls
    # Confluent Cloud lists both options for every format, and a key is never null.
    if name not in KEEPS_NULLS or step is None or connector.managed or converter.side == "key":
        return
    for other, value in sorted(set(filter(None, KEEPS_NULLS.values())) - {KEEPS_NULLS[name]}):
        option = connector.options.get(f"{converter.key}.{other}")
        if option is not None and option.value.strip().lower() == value:
            message = (
                f"{option.written_key} is not an option of {name}, and is ignored with no error:"
                " a NULL is still taken for its column's default."
            )
            kind = FaultKind.OPTION_IGNORED
            yield ConfigFault(kind, connector.id, option.location, message, step.fix)


def _refused(connector: Connector, config: Connector, prefix: str) -> Iterator[ConfigFault]:
    for name, values in _JSON_OPTIONS.items():
        option = config.options.get(prefix + name)
        if option and not option.unresolved and option.value.strip().lower() not in values:
            message = (
                f'{option.written_key} does not take the value "{option.value}".\n'
                f"{connector.name} does not run."
            )
            fix = f"set it to {' or '.join(values)}"
            yield ConfigFault(FaultKind.REFUSED, connector.id, option.location, message, fix)


def _ignored(connector: Connector, config: Connector, prefix: str) -> Iterator[ConfigFault]:
    for key, option in connector.options.items():
        if not key.startswith(prefix) or option.unresolved:
            continue
        meant = get_close_matches(key.removeprefix(prefix).lower(), _JSON_OPTIONS, 1, 0.85)
        if not meant:
            continue
        right = prefix + meant[0]
        in_force = config.text(right, _JSON_OPTIONS[meant[0]][0]).lower()
        if option.value.strip().lower() == in_force or "${" in in_force:
            continue
        if config is not connector:
            problem = f"counts only beside {prefix[:-1]}, which this connector does not set"
            fix = f"add {prefix[:-1]}={classes.JSON} to the connector"
        elif right not in connector.options:
            problem, fix = "is not an option", f"rename it to {connector.spelt(right)}"
        else:
            continue
        message = f"{option.written_key} {problem}, and is ignored: {meant[0]} stays {in_force}."
        yield ConfigFault(FaultKind.OPTION_IGNORED, connector.id, option.location, message, fix)
