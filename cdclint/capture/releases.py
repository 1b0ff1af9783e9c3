"""Debezium's releases, and the options that only some of them know."""

from typing import NamedTuple

from cdclint.model.version import Version

_LAST_MINOR = {1: 9, 2: 7, 3: 7}
RELEASES = tuple(
    Version(major, minor) for major, last in _LAST_MINOR.items() for minor in range(last + 1)
)


class Span(NamedTuple):
    """The releases from `first` up to, but not including, `gone`."""

    first: Version = Version(0, 0)
    gone: Version | None = None

    def covers(self, release: Version) -> bool:
        return self.first <= release and (self.gone is None or release < self.gone)

    def lack(self, release: Version) -> str:
        """Why `release` is not covered, as a clause such as `arrived in Debezium 2.5`."""
        if release < self.first:
            return f"arrived in Debezium {self.first}"
        return f"was removed in Debezium {self.gone}"


ALWAYS = Span()


def since(major: int, minor: int) -> Span:
    return Span(first=Version(major, minor))


def before(major: int, minor: int) -> Span:
    return Span(gone=Version(major, minor))


LISTS = {
    f"{level}.{new}.list": f"{level}.{old}"
    for level in ("database", "schema", "table", "column")
    for new, old in (("include", "whitelist"), ("exclude", "blacklist"))
}

FORMER_NAMES = LISTS | {
    "topic.prefix": "database.server.name",
    "field.name.adjustment.mode": "sanitize.field.names",
    "unavailable.value.placeholder": "toasted.value.placeholder",
}
SUCCESSORS = {former: name for name, former in FORMER_NAMES.items()}

OPTIONS = {
    **dict.fromkeys(LISTS, since(1, 3)),
    **dict.fromkeys(SUCCESSORS, before(2, 0)),
    "column.whitelist": Span(Version(1, 2), Version(2, 0)),
    "sanitize.field.names": before(2, 2),
    "binary.handling.mode": since(1, 2),
    "bigint.unsigned.handling.mode": ALWAYS,
    "converters": since(1, 1),
    "decimal.handling.mode": ALWAYS,
    "field.name.adjustment.mode": since(2, 2),
    "guardrail.collections.max": since(3, 3),
    "hstore.handling.mode": ALWAYS,
    "include.unknown.datatypes": ALWAYS,
    "interval.handling.mode": ALWAYS,
    "message.key.columns": ALWAYS,
    "money.fraction.digits": since(1, 8),
    "plugin.name": ALWAYS,
    "post.processors": since(2, 5),
    "provide.transaction.metadata": since(1, 1),
    "publication.autocreate.mode": since(1, 2),
    "publication.name": ALWAYS,
    "publish.via.partition.root": since(3, 2),
    "replica.identity.autoset.values": since(2, 3),
    "signal.data.collection": since(1, 5),
    "skipped.operations": since(1, 1),
    "snapshot.include.collection.list": since(1, 4),
    "snapshot.mode": ALWAYS,
    "snapshot.mode.custom.name": since(2, 6),
    "sourceinfo.struct.maker": since(2, 3),
    "time.precision.mode": ALWAYS,
    "tombstones.on.delete": ALWAYS,
    "topic.delimiter": since(2, 0),
    "topic.naming.strategy": since(2, 0),
    "topic.prefix": since(2, 0),
    "unavailable.value.placeholder": since(1, 7),
}
"""The options that decide what is streamed."""


def spellings(name: str) -> tuple[str, str]:
    """A renamed option's name today and before Debezium 2.0, such as `table.whitelist`."""
    return name, FORMER_NAMES[name]
