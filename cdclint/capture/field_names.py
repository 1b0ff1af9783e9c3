"""How Debezium replaces what a name may not have, and the field name that it gives a column."""

import re

from cdclint.capture.options import SourceOptions
from cdclint.connect.converters import Converter, classes
from cdclint.model.message import Field, Step
from cdclint.model.unknown import Unknown

_OPTION = "field.name.adjustment.mode"
_NOT_AVRO = re.compile(r"[^A-Za-z0-9_]")
_NOT_PLAIN = re.compile(r"^[0-9]|[^A-Za-z0-9]")


def _code_units(character: str) -> list[str]:
    """Java works in UTF-16, where a character such as an emoji counts twice."""
    return character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()


def underscored(match: re.Match[str]) -> str:
    return "_" * len(_code_units(match[0]))


def spelt_out(match: re.Match[str]) -> str:
    return "".join(f"_u{unit}" for unit in _code_units(match[0]))


class FieldNames:
    def __init__(self, options: SourceOptions) -> None:
        self._options = options
        self._cause, self._mode = _OPTION, options.mode(_OPTION)
        if self._mode in ("none", "false") and not options.connector.embedded:
            for side in ("key", "value"):
                # Debezium sees only the connector's own converters, and not the worker's.
                converter = Converter(options.connector, None, side)
                if converter.name in (classes.AVRO, classes.APICURIO_AVRO):
                    self._cause, self._mode = converter.key, "avro"

    def name(self, column: str) -> str | Unknown:
        if self._mode in ("none", "false") or not _NOT_PLAIN.search(column):
            return column
        if self._mode is None:
            return self._options.unknown(_OPTION, "the names of some fields are not checked")
        if self._mode == "avro_unicode":
            return _NOT_PLAIN.sub(spelt_out, column)
        return ("_" if re.match("[0-9]", column) else "") + _NOT_AVRO.sub(underscored, column)

    def renaming(self, name: str) -> Step:
        return self._options.step(self._cause, f"renames it to {name}", f"read it as {name}")

    def refuse_collisions(self, table: str, fields: dict[str, Field]) -> None:
        owners: dict[str, str] = {}
        for column, field in fields.items():
            if (first := owners.setdefault(field.name, column)) != column:
                problem = (
                    f"The columns {first} and {column} of {table} both become the field"
                    f" {field.name}."
                )
                fix = f"exclude or rename one of them, or set {_OPTION} to avro_unicode"
                self._options.refuse(self._cause, problem, fix)
