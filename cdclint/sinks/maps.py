"""The `topic:table,topic:table` options of the BigQuery, Snowflake and Altinity connectors."""

import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase

from cdclint.model.capture import ConfigFault
from cdclint.model.config import Connector
from cdclint.model.location import Location
from cdclint.sinks import options
from cdclint.sinks.protocol import MapEntry

_ENTRY = re.compile(r'(?:"[^"]*"|[^,])+')
_TOKEN = r'\s*("[^"]+"|[^:"]*[^:"\s])\s*'
_PAIR = re.compile(f"{_TOKEN}:{_TOKEN}")


class TableMap:
    def __init__(self, connector: Connector, key: str) -> None:
        self.connector, self.key, self.location = connector, key, connector.where(key)
        self.pairs: list[tuple[str, str]] = []
        """A table keeps its quotes. An entry written with `=` is here as it was meant."""
        self._malformed: list[str] = []
        for entry in _ENTRY.findall(options.text(connector, key)):
            if not _PAIR.fullmatch(entry):
                self._malformed.append(entry.strip())
            if pair := _PAIR.fullmatch(entry) or _PAIR.fullmatch(entry.replace("=", ":")):
                self.pairs.append((pair[1].strip('"'), pair[2]))
        self._exact = dict(self.pairs)
        self.unresolved = options.unresolved(connector, key)

    def table_for(self, topic: str) -> str | None:
        """The table of the entry that is this topic, or may be once its placeholder is filled."""
        if topic in self._exact or not self.unresolved:
            return self._exact.get(topic)
        return next((table for key, table in self.pairs if fnmatchcase(topic, key)), None)

    @property
    def chosen_at(self) -> Location:
        """The line that decides a topic's table, which with no map is that of the topics."""
        return self.location if self.pairs else self.connector.where("topics")

    def entries(self) -> list[MapEntry]:
        return [MapEntry(topic, table, self.location) for topic, table in self.pairs]

    def faults(self) -> Iterator[ConfigFault]:
        if self.unresolved:
            return
        for entry in self._malformed:
            yield self.refusal(f"{entry!r} is not a topic:table pair", "write it as topic:table")
        for topic, count in Counter(topic for topic, _ in self.pairs).items():
            if count > 1:
                yield self.refusal(f"{topic} is there {count} times", "keep one entry for it")

    def refusal(self, cause: str, fix: str) -> ConfigFault:
        return options.does_not_start(self.connector, self.key, f"in {self.key}, {cause}", fix)

    def fix(self, topic: str, table: str) -> str:
        if topic in self._exact:
            return f"change the entry in {self.key} to {topic}:{table}"
        return f"add {topic}:{table} to {self.key}"
