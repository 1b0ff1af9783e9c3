"""A source connector's options, as one release of Debezium reads them."""

from collections.abc import Mapping

from cdclint.capture.modes import Mode
from cdclint.capture.releases import ALWAYS, FORMER_NAMES, OPTIONS
from cdclint.connect.transformed import Transformed
from cdclint.model.capture import Capture, ConfigFault, FaultKind
from cdclint.model.config import Connector, ListEdit, Option
from cdclint.model.location import Location
from cdclint.model.message import Step
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version


class SourceOptions:
    """Reads options by their current names, and collects the faults and unknowns that it meets."""

    def __init__(self, connector: Connector, release: Version, modes: Mapping[str, Mode]) -> None:
        self.connector = connector
        self.release = release
        self.modes = modes
        self.faults: list[ConfigFault] = []
        self.unknowns: dict[Unknown, None] = {}

    def knows(self, key: str) -> bool:
        return OPTIONS.get(key, ALWAYS).covers(self.release)

    def key(self, name: str) -> str:
        """The spelling of the option `name` that is in force, or that this release expects."""
        former = FORMER_NAMES.get(name)
        if former is None or not self.knows(former):
            return name
        written = self.connector.options
        only_former = former in written and name not in written
        return former if only_former or not self.knows(name) else name

    def get(self, name: str) -> Option | None:
        key = self.key(name)
        return self.connector.options.get(key) if self.knows(key) else None

    def where(self, name: str) -> Location:
        key = self.key(name)
        return self.connector.where(key if key in self.connector.options else name)

    def text(self, name: str, default: str = "") -> str | None:
        """An option's value, or None if a placeholder hides it, which is noted as unknown."""
        option = self.get(name)
        if option is None:
            return default
        if option.unresolved is not None:
            self.note(option.unresolved)
            return None
        return option.value.strip()

    def stated(self, name: str) -> str | None:
        """An option's value as written, or None if it is not set or a placeholder hides it."""
        option = self.get(name)
        return None if option is None or option.unresolved else option.value

    def mode(self, name: str) -> str | None:
        """An enumerated option's value, or None if it is a placeholder or Debezium refuses it."""
        mode = self.modes[self.key(name)]
        value = (self.text(name, mode.default) or "").lower()
        return value if value in mode.values and mode.values[value].covers(self.release) else None

    def unknown(self, name: str, what: str) -> Unknown:
        """Notes that the option `name` cannot be read. `what` says what is then not checked."""
        option = self.get(name)
        if option is not None and option.unresolved is not None:
            return self.note(option.unresolved)
        reason = f"The value of {self.key(name)} is not one that cdclint can follow, so {what}."
        return self.note(Unknown(self.where(name), reason))

    def note(self, unknown: Unknown) -> Unknown:
        self.unknowns[unknown] = None
        return unknown

    def step(self, name: str, effect: str, fix: str) -> Step:
        return Step(self.where(name), self.key(name), effect, fix)

    def refuse(
        self,
        at: str | Location,
        problem: str,
        fix: str,
        *,
        edit: ListEdit | None = None,
        proven: bool = True,
    ) -> None:
        """`at` is an option's name, or else a place."""
        message = f"{problem}\nThe connector does not run, so every topic behind it goes stale."
        self.report(FaultKind.REFUSED, at, message, fix, edit=edit, proven=proven)

    def refuse_value(self, name: str, value: str, fix: str, *, proven: bool = True) -> None:
        self.refuse(name, f'{name} does not take the value "{value}".', fix, proven=proven)

    def report(
        self,
        kind: FaultKind,
        at: str | Location,
        message: str,
        fix: str,
        *,
        table: str = "",
        column: str = "",
        edit: ListEdit | None = None,
        proven: bool = True,
    ) -> None:
        connector, where = self.connector.id, self.where(at) if isinstance(at, str) else at
        fault = ConfigFault(kind, connector, where, message, fix, table, column, edit, proven)
        self.faults.append(fault)

    def capture(self, topic_prefix: str | None, sent: Transformed, *faults: ConfigFault) -> Capture:
        """What was sent, with all that has been reported and noted, each thing once."""
        found = dict.fromkeys([*self.faults, *sent.faults, *faults])
        unknowns = dict.fromkeys([*self.unknowns, *sent.unknowns])
        return Capture(self.connector, topic_prefix, sent.streams, tuple(found), tuple(unknowns))
