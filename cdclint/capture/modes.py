"""Enumerated options such as `snapshot.mode`, and the releases that accept each value."""

from collections.abc import Mapping
from typing import NamedTuple

from cdclint.capture.releases import ALWAYS, Span, since


class Mode(NamedTuple):
    default: str
    values: Mapping[str, Span]


def always(*values: str) -> dict[str, Span]:
    return dict.fromkeys(values, ALWAYS)


ON = Mode("true", always("true", "false"))
OFF = Mode("false", ON.values)

TIME_PRECISIONS = {
    **always("adaptive_time_microseconds", "connect"),
    **dict.fromkeys(("isostring", "microseconds", "nanoseconds"), since(3, 1)),
    "structured": since(3, 7),
}
SNAPSHOT_MODES = always("initial", "initial_only") | dict.fromkeys(
    ("no_data", "configuration_based"), since(2, 6)
)

SHARED_MODES = {
    "binary.handling.mode": Mode(
        "bytes", always("bytes", "base64", "hex") | {"base64-url-safe": since(2, 0)}
    ),
    "decimal.handling.mode": Mode("precise", always("precise", "string", "double")),
    "field.name.adjustment.mode": Mode("none", always("none", "avro", "avro_unicode")),
    "provide.transaction.metadata": OFF,
    "sanitize.field.names": OFF,
    "table.ignore.builtin": ON,
    "tombstones.on.delete": ON,
}
