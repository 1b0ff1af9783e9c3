"""A connector's options, whatever form they were stored in."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from cdclint.model.location import Location
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version

AFTER_STATE_ONLY = "after.state.only"
"""Confluent Cloud's switch for the unwrap, and the alias under which that transform runs."""
SNAPSHOTS_WITHOUT_ROWS = ("never", "no_data", "schema_only", "recovery", "schema_only_recovery")
"""The values of `snapshot.mode` that read no existing row."""


class Quoting(Enum):
    """How a value is quoted, and so how text must be escaped to go into it."""

    DOUBLE_QUOTED = auto()
    SINGLE_QUOTED = auto()
    PLAIN = auto()
    BLOCK = auto()
    PROPERTY = auto()
    HCL = auto()

    def escaped(self, text: str) -> str:
        if self is Quoting.DOUBLE_QUOTED:
            return json.dumps(text, ensure_ascii=False)[1:-1]
        if self is Quoting.HCL:
            return Quoting.DOUBLE_QUOTED.escaped(text).replace("${", "$${").replace("%{", "%%{")
        if self is Quoting.PROPERTY:  # Java reads these files as Latin-1, so only ASCII is safe.
            return json.dumps(text)[1:-1].replace('\\"', '"')
        return text.replace("'", "''") if self is Quoting.SINGLE_QUOTED else text


@record
class Option:
    value: str = field(repr=False)
    """The value with variables filled in. It may be a secret, so quote only the options you
    model."""
    location: Location
    written_key: str
    """The key as the file spells it, such as `debezium.source.table.include.list`."""
    unresolved: Unknown | None = None
    """Names the placeholder that `value` still holds, if it holds one."""
    quoting: Quoting = field(default=Quoting.PLAIN, compare=False)
    origin: Location | None = None
    """Where a template takes the value from, if it is not written beside its key."""


@dataclass(frozen=True, slots=True)
class ConnectorId(Location):
    """What tells a connector from every other, even from one on the same line of JSON."""

    name: str = ""
    position: int = 0

    @property
    def location(self) -> Location:
        return Location(self.file, self.line)


@record
class Container:
    """The container in which a Compose or Kubernetes file runs Debezium Server."""

    location: Location
    folder: str
    """Its working directory."""
    mounts: Mapping[str, bool]
    """By path, whether what is written there outlasts the container."""
    operated: bool = False
    """The Debezium Operator makes it."""
    environment: Mapping[str, Option] = field(default_factory=dict)
    """The options that its variables set, over those of its properties file."""


@record
class Connector:
    """A source or sink connector, under the option names of self-hosted Kafka Connect."""

    name: str
    location: Location
    """The line of its `connector.class`, or else its first line."""
    options: Mapping[str, Option]
    managed: bool = False
    """Confluent Cloud runs the connector, so some defaults differ."""
    embedded: bool = False
    """Debezium Server or Conduit runs it: no worker applies, and it cannot see the converters."""
    misplaced_options: Mapping[str, Option] = field(default_factory=dict)
    """Options that have no effect where they are: beside `config`, or without their prefix."""
    position: int = 0
    """How many other declarations come before it in its file."""
    container: Container | None = None

    @property
    def id(self) -> ConnectorId:
        return ConnectorId(self.location.file, self.location.line, self.name, self.position)

    @property
    def class_name(self) -> str:
        return self.text("connector.class")

    @property
    def topic_prefix(self) -> str:
        """As it is written, under today's name or that of Debezium 1."""
        return self.text("topic.prefix") or self.text("database.server.name")

    def container_with(self, worker: "Connector | None") -> Container | None:
        """The one that runs it, from its own file or else from the worker's."""
        return self.container or (worker.container if worker else None)

    @property
    def is_conduit(self) -> bool:
        return self.class_name.startswith("Conduit")

    def text(self, key: str, default: str = "") -> str:
        option = self.options.get(key)
        return default if option is None else option.value.strip()

    def flag(self, key: str, default: bool = False) -> bool:
        return {"true": True, "false": False}.get(self.text(key).lower(), default)

    def items(self, key: str) -> list[str]:
        """The entries of a Kafka Connect list option."""
        return [entry for part in self.text(key).split(",") if (entry := part.strip())]

    def where(self, key: str) -> Location:
        option = self.options.get(key)
        return self.location if option is None else option.location

    def escaped(self, key: str, value: str) -> str:
        """A value as this file would write it for an option, for a fix to give."""
        option = self.options.get(key) or self.options.get("connector.class")
        return option.quoting.escaped(value) if option else value

    def spelt(self, key: str) -> str:
        """The key under which this file would set an option, for a fix to name."""
        if not self.embedded or self.is_conduit:
            return key
        if key in self.options:
            return self.options[key].written_key
        if key.startswith(("key.converter", "value.converter")):
            return "debezium.format." + key.replace(".converter", "", 1)
        shared = key.startswith(("transforms", "predicates"))
        return ("debezium." if shared else "debezium.source.") + key


@record
class Connectors:
    """A pipeline's connectors by role, and the Kafka Connect worker that runs them."""

    sources: tuple[Connector, ...]
    sinks: tuple[Connector, ...] = ()
    worker: Connector | None = None
    debezium_version: Version | None = None
    others: tuple[Connector, ...] = ()
    """Source connectors whose topics count as produced, and are not worked out."""
    unmodelled: Mapping[ConnectorId, Unknown] = field(default_factory=dict)
    """The note on each of `others` that the pipeline's own files hold."""


@record
class ListEdit:
    """A safe change to a connector's comma-separated list, which `--fix` may make."""

    option: Location
    written_key: str
    entry: str
    replaces: str | None = None
    """The entry that `entry` takes the place of. None appends `entry`."""
    position: int = 0
    """The `Connector.position` of the connector that has the list."""
    origin: Location | None = None
    """The list's `Option.origin`. With one, the edit is left to the user."""
