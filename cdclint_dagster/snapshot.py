"""Asks cdclint for a report. That of the files is worked out once a process while they last."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from cdclint import InputError, Project, Report, UnreachableError, WarehouseTable


@dataclass(frozen=True, slots=True)
class NoReport:
    reason: str
    unreachable: bool = False


def attempt(ask: Callable[[], Report]) -> Report | NoReport:
    try:
        return ask()
    except InputError as error:
        return NoReport(str(error), isinstance(error, UnreachableError))
    except Exception as error:
        # Only an InputError's text is known to hold no password.
        return NoReport(f"it stopped on an internal {type(error).__name__}; run cdclint to see it")


class Snapshot:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._report: Report | None = None

    @cached_property
    def tables(self) -> tuple[WarehouseTable, ...]:
        return self._report.tables if self._report else self._project.warehouse()

    def lint(self) -> Report | NoReport:
        """A failure may pass, so it is not remembered."""
        outcome = self._report or attempt(self._project.lint)
        self._report = outcome if isinstance(outcome, Report) else None
        return outcome


def current_snapshot(arguments: Mapping[str, Any]) -> Snapshot:
    """For the files as they are now, given the arguments of a `Project`."""
    return _snapshot(json.dumps(arguments), Project(**arguments).fingerprint())


@lru_cache(maxsize=4)
def _snapshot(arguments: str, _fingerprint: str) -> Snapshot:
    return Snapshot(Project(**json.loads(arguments)))
