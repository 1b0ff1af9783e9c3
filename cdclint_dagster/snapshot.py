"""What the contract files say in one state, worked out at most once a process."""

import json
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from cdclint import InputError, Project, Report, WarehouseTable


class Snapshot:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._report: Report | None = None

    @cached_property
    def tables(self) -> tuple[WarehouseTable, ...]:
        return self._report.tables if self._report else self._project.warehouse()

    def lint(self) -> Report | str:
        """The report, or why there is none. A failure may pass, so it is not remembered."""
        try:
            self._report = self._report or self._project.lint()
        except InputError as error:
            return str(error)
        except Exception as error:
            # Only an InputError's text is known to hold no password.
            return f"it stopped on an internal {type(error).__name__}; run cdclint to see it"
        return self._report


def current_snapshot(arguments: Mapping[str, Any]) -> Snapshot:
    """For the files as they are now, given the arguments of a `Project`."""
    return _snapshot(json.dumps(arguments), Project(**arguments).fingerprint())


@lru_cache(maxsize=4)
def _snapshot(arguments: str, _fingerprint: str) -> Snapshot:
    return Snapshot(Project(**json.loads(arguments)))
