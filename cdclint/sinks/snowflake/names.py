"""The table that Snowflake's connector chooses for a topic."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from cdclint.connect.patterns import JavaPattern, PatternError, PatternRefused
from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.message import Stream
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import SinkTable
from cdclint.sinks import options
from cdclint.sinks.maps import TableMap
from cdclint.sinks.protocol import MapEntry, SinkConnector, Target
from cdclint.sinks.routing.tables import lies_with
from cdclint.sinks.snowflake import settings as keys
from cdclint.sinks.snowflake.settings import DATABASE, REPLACEMENT, SCHEMA, TABLE_MAP

_IDENTIFIER = r"[_a-zA-Z][_$a-zA-Z0-9]+"
_V3_TABLE = re.compile(rf"({_IDENTIFIER}\.){{0,2}}{_IDENTIFIER}")
_GROUP = re.compile(r"\$[\d{]")
_PLAIN_TOPIC = re.compile(r"[\w.-]+")


def hashed_name(topic: str) -> str:
    """The topic as an identifier, ended by its Java hash code if it was not one already."""
    if re.fullmatch(_IDENTIFIER, topic):
        return topic.upper()
    code = 0
    for character in topic:
        code = (31 * code + ord(character)) % 2**32
    start = "" if re.match(r"[_a-zA-Z]", topic) else "_"
    return f"{start}{re.sub(r'[^_$a-zA-Z0-9]', '_', topic)}_{min(code, 2**32 - code)}".upper()


class SnowflakeRoutes(SinkConnector):
    routing_options = (TABLE_MAP, REPLACEMENT, keys.SANITIZATION)

    def __init__(self, connector: Connector) -> None:
        super().__init__(connector)
        self._settings = keys.SnowflakeOptions(connector)
        self._map = TableMap(connector, TABLE_MAP)
        self._expands = self._settings.v4 and connector.flag(REPLACEMENT)
        self._pattern = cache(partial(JavaPattern, location=self._map.location))
        self.creates_tables = connector.text("snowflake.autocreate.table.type").lower() != "none"

    def route(self, stream: Stream) -> Sequence[Target] | Unknown:
        topic = stream.topic
        table = None if self._expands else self._map.table_for(topic)
        if self._map.unresolved and not table:
            return self._map.unresolved
        try:
            table = table or self._by_pattern(topic)
        except PatternError as error:
            reason = f"An entry of {TABLE_MAP} cannot be evaluated, so it is not checked: {error}."
            return Unknown(self._map.location, reason)
        if table:
            why = f"{TABLE_MAP} says so"
            if self._settings.v4 and "." in table:
                why += f", and version 4 takes {table} for one name"
            return [self._target(self._parts(table), why)]
        unmapped = f"{TABLE_MAP} has no entry for it"
        if not self._settings.hashes_names or "*" in topic:
            return [self._target([topic], f"{unmapped}, so the table is named after the topic")]
        name = hashed_name(topic)
        made = "is named after the topic" if name == topic.upper() else "gets the topic's hash"
        return [self._target([name], f"{unmapped}, so the table {made}")]

    def route_fix(self, stream: Stream, table: SinkTable) -> str:
        targets = self.route(stream)
        name = table.bare_name
        target = None if isinstance(targets, Unknown) else targets[0]
        fixes = []
        if target is None or target.name != name:
            if name != name.upper() and not self._settings.v4:
                return f"rename {table.name} to {name.upper()}, as version 3 quotes no name"
            entry = name if name == name.upper() and "." not in name else f'"{name}"'
            fixes.append(self._map.fix(stream.topic, entry))
        if target is not None and not (fixes and lies_with(table, target)):
            fixes.append(f"set {DATABASE} and {SCHEMA} to those of {table.name}")
        return ", and ".join(fixes)

    def map_entries(self) -> Sequence[MapEntry]:
        return [
            MapEntry(topic.replace("\\", ""), self._meant(table), self._map.location)
            for topic, table in self._map.pairs
            if not _GROUP.search(table)
        ]

    def faults(self, streams: Sequence[Stream]) -> Iterator[ConfigFault]:
        yield from self._map.faults()
        if self._map.unresolved:
            return
        for topic, table in self._map.pairs:
            if not self._settings.v4 and not _V3_TABLE.fullmatch(table):
                cause = f"{table} is not a plain table name, which version 3 needs"
                yield self._map.refusal(cause, f"map {topic} to letters, digits, _ and $ only")
            elif _GROUP.match(table) and not self._expands:
                message = f"{table} in {TABLE_MAP} is taken as a table's name, as it stands."
                fix = f"set {REPLACEMENT}=true, which needs version 4.1"
                yield options.ignored(self.connector, TABLE_MAP, message, fix)
        yield from self._overlaps()

    def _overlaps(self) -> Iterator[ConfigFault]:
        topics = dict.fromkeys(topic for topic, _ in self._map.pairs)
        for pattern in (topic for topic in topics if not _PLAIN_TOPIC.fullmatch(topic)):
            others = (each for each in topics if each != pattern)
            try:
                overlaps = [each for each in others if self._pattern(pattern).matches(each)]
            except PatternRefused as error:
                yield self._map.refusal(f"{pattern} is not a Java regex: {error}", "correct it")
            except PatternError:
                continue
            else:
                if overlaps:
                    cause = f"{pattern} also matches the entry {overlaps[0]}"
                    yield self._map.refusal(cause, "make the entries match different topics")

    def _by_pattern(self, topic: str) -> str | None:
        for pattern, table in self._map.pairs:
            if (compiled := self._pattern(pattern)).matches(topic):
                return compiled.replace_first(topic, table) if self._expands else table
        return None

    def _meant(self, table: str) -> str:
        """The bare name of the table that an entry is written for."""
        return table.strip('"') if table.startswith('"') else table.upper().rpartition(".")[2]

    def _parts(self, table: str) -> list[str]:
        """Version 4 quotes the whole name, so a dot in it does not start a qualifier."""
        if table.startswith('"'):
            return [table.strip('"')]
        return [table.upper()] if self._settings.v4 else table.upper().split(".")

    def _target(self, parts: Sequence[str], why: str) -> Target:
        given = [_folded(options.text(self.connector, key)) for key in (DATABASE, SCHEMA)]
        qualifiers = (*given[: max(3 - len(parts), 0)], *parts[:-1])
        return Target(parts[-1], qualifiers, self._map.chosen_at, why)


def _folded(name: str) -> str:
    return name.strip('"') if name.startswith('"') else name.upper()
