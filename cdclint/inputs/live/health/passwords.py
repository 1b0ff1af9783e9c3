"""Takes the passwords out of what a system says of a failure."""

import re
from dataclasses import fields
from functools import cached_property

from cdclint.connect.secret_options import secrets_of, without_inline_secrets
from cdclint.model.state import PipelineState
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


class Passwords:
    def __init__(self, state: PipelineState, systems: Systems) -> None:
        self._state, self._systems = state, systems

    def root_cause(self, trace: str) -> str:
        """The first line of a Java trace's innermost exception, or else of the text."""
        trace = without_secrets(trace, self._known) if trace else ""
        line = trace.rpartition("\nCaused by: ")[2].strip().partition("\n")[0][:_LONGEST_READ]
        line = _LABELLED.sub(r"\1***", without_inline_secrets(line))
        return line.strip()[:_LONGEST_CAUSE]

    @cached_property
    def _known(self) -> set[str]:
        addresses, connectors = self._systems.addresses, self._state.connectors
        given = filter(None, (getattr(addresses, part.name) for part in fields(addresses)))
        tables = (table for each in self._state.warehouses for table in each.tables)
        known = (*connectors.sources, *connectors.sinks)
        engines = (table.kafka.settings for table in tables if table.kafka)
        configs = [{key: each.value for key, each in found.options.items()} for found in known]
        configs += ({key: each.value for key, each in found.items()} for found in engines)
        if addresses.connect:
            configs += (
                each["info"]["config"] for each in self._systems.connect.connectors.values()
            )
        return set().union(*(each.secrets for each in given), *map(secrets_of, configs))
