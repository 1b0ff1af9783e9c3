"""Debezium Server's `application.properties`, under Kafka Connect's option names."""

from collections import ChainMap
from collections.abc import Mapping

from cdclint.connect.config.nodes import Member, Scalar
from cdclint.connect.config.options import read_options
from cdclint.connect.converters.classes import AVRO, BYTES, JSON, PROTOBUF, STRING
from cdclint.model.config import Option
from cdclint.model.record import replace

_SOURCE = "debezium.source."
_FORMAT = "debezium.format."
_PRODUCTION = "%prod."
_CONVERTERS = {
    "json": JSON,
    "jsonbytearray": JSON,
    "avro": AVRO,
    "protobuf": PROTOBUF,
    "binary": BYTES,
    "simplestring": STRING,
}


def is_server(members: list[Member]) -> bool:
    return any(member.key.removeprefix(_PRODUCTION).startswith(_SOURCE) for member in members)


def read_server(
    path: str, members: list[Member], variables: Mapping[str, str]
) -> tuple[dict[str, Option], dict[str, Option]]:
    """The options that reach the engine or the sink, and those that lack the prefix to do so."""
    own = {
        member.key: member.value.text
        for member in members
        if isinstance(member.value, Scalar) and member.value.text and "${" not in member.value.text
    }
    written = read_options(path, members, ChainMap(dict(variables), own), quarkus=True)
    written |= _below(_PRODUCTION, written)
    options = _below(_SOURCE, written)
    unprefixed = _below("debezium.", written)
    options |= {k: v for k, v in unprefixed.items() if k.startswith(("transforms", "predicates"))}
    options |= {k: v for k, v in written.items() if k.startswith("debezium.sink.")}
    first = next(iter(written.values()), None)
    if anchor := options.get("connector.class", first):
        for side in ("key", "value"):
            options |= _converter(side, _below(_FORMAT, written), anchor)
    misplaced_options = {
        key: option
        for key, option in (written | unprefixed).items()
        if key not in options
        and not key.startswith(("debezium.", "quarkus.", "%", "source.", "sink.", "format."))
    }
    return options, misplaced_options


def overrides(path: str, members: list[Member], variables: Mapping[str, str]) -> dict[str, Option]:
    """The options that an environment sets, with none of the defaults."""
    options, written = read_server(path, members, variables)[0], {each.key for each in members}
    return {key: each for key, each in options.items() if each.written_key in written}


def _converter(side: str, formats: dict[str, Option], anchor: Option) -> dict[str, Option]:
    shared = {k: v for k, v in formats.items() if not k.startswith(("key", "value", "header"))}
    settings = shared | _below(f"{side}.", formats)
    chosen = formats.get(side) or Option("json", anchor.location, _FORMAT + side)
    class_name = _CONVERTERS.get(chosen.value.strip().lower(), chosen.value)
    return {
        f"{side}.converter": replace(chosen, value=class_name),
        **{f"{side}.converter.{key}": option for key, option in settings.items()},
    }


def _below(prefix: str, options: Mapping[str, Option]) -> dict[str, Option]:
    return {k.removeprefix(prefix): v for k, v in options.items() if k.startswith(prefix)}
