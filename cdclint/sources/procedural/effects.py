"""Tells from its text alone that most procedural SQL cannot matter, so that it need not be run."""

import re
from collections.abc import Iterator

from cdclint.sources.state.catalog_builder import CatalogBuilder

_EFFECT = re.compile(
    r"\b(?:(?:CREATE|ALTER|DROP|RENAME)\s|EXECUTE\b|PREPARE\b|search_path\b|(?:SET|INTO)\s+@)",
    re.IGNORECASE,
)
_CALLED = re.compile(r"\bCALL\s++(?:[\w`\"]++\.)?[`\"]?(\w+)|\b(\w++)[`\"]?\s*+\(", re.IGNORECASE)


def _called(code: str) -> set[str]:
    return {(procedure or function).lower() for procedure, function in _CALLED.findall(code)}


class Effects:
    def __init__(self, database: CatalogBuilder) -> None:
        self._database = database
        self._of_routine: dict[str, bool] = {}

    def forget(self) -> None:
        """Clears what is remembered, because a routine was defined or dropped."""
        self._of_routine.clear()

    def might_shape(self, code: str) -> bool:
        return bool(_EFFECT.search(code)) or self.calls_shaper(code)

    def calls_shaper(self, code: str) -> bool:
        return any(map(self._shapes, _called(code)))

    def is_idle_call(self, text: str) -> bool:
        """Whether `text` calls a procedure that the migrations define and that changes no table."""
        called = _called(text)
        return any(map(self._database.routines.get, called)) and not any(map(self._shapes, called))

    def _shapes(self, name: str) -> bool:
        if name not in self._of_routine:
            built_in = self._database.shaping_functions
            self._of_routine[name] = any(
                _EFFECT.search(code) or not _called(code).isdisjoint(built_in)
                for code in self.reachable(f"{name}()")
            )
        return self._of_routine[name]

    def reachable(self, code: str) -> Iterator[str]:
        """This code, and the definition of every routine that it may come to call."""
        pending, seen = [code], set[str]()
        while pending:
            yield pending[-1]
            called = _called(pending.pop()) - seen
            seen |= called
            for name in called:
                pending += (each.definition.text for each in self._database.routines.get(name, ()))
