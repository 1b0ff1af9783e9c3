"""The releases in which Debezium's JDBC sink changed. It is taken to be of the source's release."""

from collections.abc import Iterator

from cdclint.capture.releases import Span, since
from cdclint.model.config import Connector

EXISTS = since(2, 2)
TAKES_TOMBSTONES = since(2, 4)
READS_SOURCE_NAMES = since(2, 4)
"""`${source.table}` in a table's name, and a column's propagated name."""
DELETES_ON_TOMBSTONES = since(3, 0)
KEYS_BY_WHOLE_VALUE = since(3, 0)
"""`record_value` needs no `primary.key.fields`."""
LISTED_KEY_IS_NOT_FILTERED = since(3, 2)
SKIPS_KEYLESS_TOMBSTONES = since(3, 2)
"""It no longer looks for the key of a tombstone that it will not apply."""
DELETES_BY_VALUE = since(3, 7)
OVERRIDES_IDENTITY = since(3, 7)
REPORTS_ERRANT_RECORDS = since(3, 7)
VALIDATES_ONLY = since(3, 7)

FORMER_NAMES = {
    "collection.name.format": "table.name.format",
    "collection.naming.strategy": "table.naming.strategy",
}
FIELD_LISTS = ("field.include.list", "field.exclude.list")
OPTIONS = {**dict.fromkeys(FORMER_NAMES, since(3, 0)), **dict.fromkeys(FIELD_LISTS, since(2, 5))}
"""The options that the first releases lack."""


def is_debeziums(sink: Connector) -> bool:
    """Whether a sink is Debezium's JDBC sink. Confluent's has the same simple name."""
    package, _, name = sink.class_name.rpartition(".")
    if package:
        return package.startswith("io.debezium.") and name.lower().startswith("jdbc")
    return "primary.key.mode" in sink.options


def option_spans(sink: Connector) -> Iterator[Span]:
    """The releases that the config is written for."""
    # The two releases before this fail on any tombstone, so hardly anyone runs them.
    yield TAKES_TOMBSTONES
    for key in sink.options.keys() & OPTIONS.keys():
        if FORMER_NAMES.get(key) not in sink.options:
            yield OPTIONS[key]
    if sink.text("schema.evolution").lower() == "validate-only":
        yield VALIDATES_ONLY


def behaviour_spans(sink: Connector) -> Iterator[Span]:
    """The releases at which the sink may come to treat the same records differently."""
    mode = sink.text("primary.key.mode").lower()
    if sink.flag("delete.enabled"):
        yield DELETES_ON_TOMBSTONES if mode == "record_key" else DELETES_BY_VALUE
    if sink.text("primary.key.fields"):
        yield LISTED_KEY_IS_NOT_FILTERED
    if mode == "record_value":
        yield from (KEYS_BY_WHOLE_VALUE, SKIPS_KEYLESS_TOMBSTONES)
    yield OVERRIDES_IDENTITY
