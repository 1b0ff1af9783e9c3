"""What the readers of health share: the systems, the notes, and the passwords to keep out."""

import re
from functools import cached_property

from cdclint.connect.secret_options import secrets_of, without_inline_secrets
from cdclint.model.config import Connector
from cdclint.model.location import Location
from cdclint.model.state import PipelineState
from cdclint.model.unknown import Unknown
from cdclint.systems import Systems
from cdclint.systems.address import without_secrets

# The worker fills `${file:...}` itself, so a trace may hold a password that no config shows.
_LABELLED = re.compile(
    r"""((?:password|passwd|pwd|secret|token)["']?(?:\s*:\s*|\s+(?=["'])))(?!YES\)|NO\))"""
    r"""(?:"[^"]*"|'[^']*'|\S+)""",
    re.IGNORECASE,
)
_LONGEST_READ = 4000
_LONGEST_CAUSE = 400


class Inquiry:
    def __init__(self, state: PipelineState, systems: Systems) -> None:
        self.state, self.systems = state, systems
        self.notes: list[Unknown] = []

    def note(self, location: Location, reason: str, fix: str = "") -> None:
        self.notes.append(Unknown(location, reason, fix))

    def stated(self, connector: Connector, key: str, default: str = "") -> str:
        """The value of an option that names a slot or a user. Empty if a placeholder hides it."""
        option = connector.options.get(key)
        if option is None or option.unresolved is None:
            return connector.text(key, default)
        reason = f"{key} of {connector.name} holds a placeholder, so what it names is not checked."
        self.note(option.location, reason, option.unresolved.fix)
        return ""

    def root_cause(self, trace: str) -> str:
        """The first line of a Java trace's innermost exception, or else of the text."""
        trace = without_secrets(trace, self._passwords) if trace else ""
        line = trace.rpartition("\nCaused by: ")[2].strip().partition("\n")[0][:_LONGEST_READ]
        line = _LABELLED.sub(r"\1***", without_inline_secrets(line))
        return line.strip()[:_LONGEST_CAUSE]

    @cached_property
    def _passwords(self) -> set[str]:
        addresses, connectors = self.systems.addresses, self.state.connectors
        tables = (table for each in self.state.warehouses for table in each.tables)
        known = (*connectors.sources, *connectors.sinks)
        engines = (table.kafka.settings for table in tables if table.kafka)
        configs = [{key: each.value for key, each in found.options.items()} for found in known]
        configs += ({key: each.value for key, each in found.items()} for found in engines)
        if addresses.connect:
            configs += self.systems.connect.configs.values()
        return set().union(*(each.secrets for each in addresses if each), *map(secrets_of, configs))
