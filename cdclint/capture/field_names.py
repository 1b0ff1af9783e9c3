"""The field name that Debezium gives a column, under `field.name.adjustment.mode`."""

import re
from collections.abc import Callable

from cdclint.capture.characters import spelt_out, underscored
from cdclint.capture.options import SourceOptions
from cdclint.connect.converters import converter_class
from cdclint.model.message import Step
from cdclint.model.unknown import Unknown

_OPTION = "field.name.adjustment.mode"
_AVRO_CONVERTERS = (
    "io.confluent.connect.avro.AvroConverter",
    "io.apicurio.registry.utils.converter.AvroConverter",
)
_NOT_AVRO = re.compile(r"[^A-Za-z0-9_]")
_NOT_PLAIN = re.compile(r"^[0-9]|[^A-Za-z0-9]")


def _avro(name: str) -> str:
    return ("_" if re.match("[0-9]", name) else "") + _NOT_AVRO.sub(underscored, name)


def _avro_unicode(name: str) -> str:
    return _NOT_PLAIN.sub(spelt_out, name)


_ADJUSTERS: dict[str | None, Callable[[str], str]] = {
    "true": _avro,
    "avro": _avro,
    "avro_unicode": _avro_unicode,
}


class FieldNames:
    def __init__(self, options: SourceOptions) -> None:
        self._options = options
        self._cause, mode = _OPTION, options.mode(_OPTION)
        if mode in ("none", "false") and not options.connector.embedded:
            for side in ("key", "value"):
                # Debezium sees only the connector's own converters, and not the worker's.
                if converter_class(options.connector, None, side) in _AVRO_CONVERTERS:
                    self._cause, mode = f"{side}.converter", "avro"
        self._known = mode is not None
        self._adjust = _ADJUSTERS.get(mode)

    def name(self, column: str) -> str | Unknown:
        if not self._known and _NOT_PLAIN.search(column):
            return self._options.unknown(_OPTION, "the names of some fields are not checked")
        return column if self._adjust is None else self._adjust(column)

    def renaming(self, name: str) -> Step:
        return self._options.step(self._cause, f"renames it to {name}", f"read it as {name}")

    def refuse_collision(self, table: str, first: str, second: str, name: str) -> None:
        problem = f"The columns {first} and {second} of {table} both become the field {name}."
        fix = f"exclude or rename one of them, or set {_OPTION} to avro_unicode"
        self._options.refuse(self._cause, problem, fix)
