"""The options of one transform or predicate, and the ways in which it can stop."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from cdclint.connect.roles import is_source
from cdclint.model.capture import ConfigFault, FaultKind
from cdclint.model.config import Connector, Option
from cdclint.model.location import Location
from cdclint.model.message import Origin, Step
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version


@dataclass
class Rejected(Exception):
    """Java would throw, on the options or on a record. `problem` follows the transform's name."""

    location: Location
    problem: str
    fix: str


@dataclass
class Unsettled(Exception):
    """The files do not say what the transform does."""

    unknown: Unknown


class TransformOptions:
    """One transform's options, named without their `transforms.<alias>.` prefix."""

    def __init__(self, connector: Connector, kind: str, alias: str, version: Version) -> None:
        self.connector = connector
        self.version = version
        self.alias = alias
        self.name = f"{kind} {alias}"
        self.on_source = is_source(connector) is not False
        self.faults: list[ConfigFault] = []
        self._listing = f"{kind}s"
        self._prefix = f"{kind}s.{alias}."
        self._known = {"type", "predicate", "negate"}

    @cached_property
    def side(self) -> str:
        return "key" if self.text("type").endswith("$Key") else "value"

    def option(self, key: str) -> Option | None:
        self._known.add(key)
        return self.connector.options.get(self._prefix + key)

    def allow(self, *keys: str) -> None:
        """Name the options that change nothing modelled, so that none is taken for a typo."""
        self._known.update(keys)

    def spelt(self, key: str) -> str:
        return self.connector.spelt(self._prefix + key)

    def where(self, key: str = "type") -> Location:
        option = self.option(key) or self.option("type")
        return option.location if option else self.connector.where(self._listing)

    def text(self, key: str, default: str = "") -> str:
        option = self.option(key)
        if option is not None and option.unresolved is not None:
            raise Unsettled(option.unresolved)
        return default if option is None else option.value.strip()

    def required(self, key: str) -> str:
        if value := self.text(key):
            return value
        raise self.lacking(key)

    def items(self, key: str) -> list[str]:
        return [entry for part in self.text(key).split(",") if (entry := part.strip())]

    def choice(self, key: str, values: Collection[str], default: str, fold: bool = True) -> str:
        written = self.text(key, default)
        if (value := written.lower() if fold else written) in values:
            return value
        fix = f"set {self.spelt(key)} to one of {', '.join(values)}"
        raise self.rejected(key, f'does not take "{written}" for {key}', fix)

    def flag(self, key: str, default: bool) -> bool:
        return self.choice(key, ("true", "false"), str(default)) == "true"

    def step(self, effect: str, fix: str = "", key: str = "type") -> Step:
        return Step(self.where(key), self.name, effect, fix, transform=self.alias)

    def rejected(self, key: str, problem: str, fix: str) -> Rejected:
        return Rejected(self.where(key), problem, fix)

    def lacking(self, key: str) -> Rejected:
        spelling = self._misspellings().get(key)
        fix = f"rename {spelling} to {key}" if spelling else f"set {self.spelt(key)}"
        return self.rejected(spelling or key, f"has no {key}", fix)

    def fault(
        self,
        key: str,
        message: str,
        fix: str,
        kind: FaultKind = FaultKind.OPTION_IGNORED,
        origin: Origin | None = None,
    ) -> ConfigFault:
        subject = (origin.table, origin.column.name) if origin else ("", "")
        return ConfigFault(kind, self.connector.id, self.where(key), message, fix, *subject)

    def typos(self) -> Iterator[ConfigFault]:
        """The options that the transform never asked for. Call it once the transform is built."""
        for meant, written in self._misspellings().items():
            message = f"{self.spelt(written)} is not an option, and is ignored with no error."
            yield self.fault(written, message, f"rename it to {self.spelt(meant)}")

    def _misspellings(self) -> dict[str, str]:
        keys = [key for key in self.connector.options if key.startswith(self._prefix)]
        written = {key.removeprefix(self._prefix) for key in keys}
        unset = sorted(self._known - written)
        return {
            meant: key
            for key in sorted(written - self._known)
            for meant in get_close_matches(key.lower().replace("_", "."), unset, 1, 0.88)
        }
