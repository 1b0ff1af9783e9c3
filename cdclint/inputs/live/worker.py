"""The connectors that a Kafka Connect cluster runs."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any

from cdclint.capture.kinds import source_dialect
from cdclint.connect.config import read_connectors
from cdclint.model.config import Connector, Connectors
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.record import replace
from cdclint.model.version import Version
from cdclint.sinks.registry import ENTRIES
from cdclint.systems import Systems

_MASKED = re.compile(r"[*•]{3,}|\[hidden\]|<redacted>", re.IGNORECASE)
_DEBEZIUM = re.compile(r"io\.debezium\.connector\..*|\w+CdcSource\w*|(Postgres|MySql|MariaDb)\w*")
_IDENTIFYING = ("topic.prefix", "database.server.name", "slot.name", "topics", "topics.regex")


class Worker:
    """Where files name the connectors of a role, only those are taken: a worker is often shared."""

    def __init__(
        self, systems: Systems, declared: Connectors, variables: Mapping[str, str]
    ) -> None:
        self._api, self._declared, self._variables = systems.connect, declared, variables
        files = (*declared.sources, *declared.sinks)
        self._unclaimed = dict(sorted(self._api.configs.items()))
        self._running = {each.id: self._claim(each.name) for each in files}
        for each in files:
            self._running[each.id] = self._running[each.id] or self._claim(self._name_of(each))
        self.absent = tuple(e for e in files if not (self._running[e.id] or e.embedded))
        """Those in the files that the worker lacks. The rules go by their files."""

    def connectors(self) -> Connectors:
        declared, rest = self._declared, self._unclaimed.items()
        sources, sinks = self._in_place_of(declared.sources), self._in_place_of(declared.sinks)
        debezium = []
        for name, config in rest:
            # Another team's connector must not end the run.
            with suppress(InputError) if sources else nullcontext():
                debezium += [self._read(name, config)] if _is_debezium(config) else []
        if not sources:
            if not debezium:
                raise self._api.address.error("it runs no Debezium source connector")
            sources = tuple(filter(_is_supported, debezium))
        sinks = sinks or tuple(self._read(name, each) for name, each in rest if _is_sink(each))
        others = tuple(each for each in debezium if each not in sources)
        version = self._version(sources) or declared.debezium_version
        others += declared.others
        return Connectors(sources, sinks, declared.worker, version, others, declared.unmodelled)

    def _in_place_of(self, declared: Sequence[Connector]) -> tuple[Connector, ...]:
        return tuple(self._running[each.id] or each for each in declared)

    def _claim(self, name: str | None) -> Connector | None:
        return self._read(name, self._unclaimed.pop(name)) if name in self._unclaimed else None

    def _name_of(self, declared: Connector) -> str | None:
        """A file that holds only the config, as `PUT` takes it, leaves the name to a script."""
        unnamed = declared.location.file.endswith(declared.name) or "${" in declared.name
        if declared.embedded or not unnamed:
            return None
        alike = {
            name: sum(config.get(key) == declared.text(key) for key in _IDENTIFYING)
            for name, config in self._unclaimed.items()
            if config.get("connector.class") == declared.class_name
        }
        best = [name for name, count in alike.items() if count == max(alike.values())]
        return best[0] if len(best) == 1 else None

    def _read(self, name: str, config: Mapping[str, Any]) -> Connector:
        """A masked value becomes a placeholder, which is unknown unless `--var` fills it."""
        config = {
            key: f"${{{key}}}" if _MASKED.fullmatch(str(value)) else value
            for key, value in config.items()
        }
        text = json.dumps({"name": name, "config": config}, indent=0)
        file = SourceFile(str(self._api.address.at(name)), text)
        return replace(read_connectors(file, self._variables)[0], name=name)

    def _version(self, sources: Sequence[Connector]) -> Version | None:
        """A status names the version where a worker has several of one plugin."""
        statuses = (self._api.status(each.name) for each in sources)
        stated = [_member(_member(each, "connector"), "version") for each in statuses]
        plugins = self._api.get("connector-plugins", optional=True)
        for plugin in plugins if isinstance(plugins, list) else ():
            written = f".{_member(plugin, 'class')}"
            if any(written.endswith(f".{each.class_name}") for each in sources):
                stated.append(_member(plugin, "version"))
        for text in stated:
            with suppress(ValueError):
                return Version.parse(str(text))
        return None


def _member(document: object, key: str) -> object:
    return document.get(key) if isinstance(document, dict) else None


def _class_of(config: Mapping[str, Any]) -> str:
    return str(config.get("connector.class", "")).strip()


def _is_debezium(config: Mapping[str, Any]) -> bool:
    name = _class_of(config)
    return "Sink" not in name and _DEBEZIUM.fullmatch(name) is not None


def _is_sink(config: Mapping[str, Any]) -> bool:
    """Whether it loads a warehouse that cdclint models."""
    return any(entry.runs(_class_of(config)) for entry in ENTRIES)


def _is_supported(connector: Connector) -> bool:
    try:
        return bool(source_dialect(connector))
    except InputError:
        return False
