"""One compiled Java pattern."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from cdclint.connect.patterns.characters import fold
from cdclint.connect.patterns.errors import PatternRefused, PatternUntranslatable
from cdclint.connect.patterns.translation import translate
from cdclint.model.errors import InputError
from cdclint.model.location import Location

if TYPE_CHECKING:
    import regex

TIME_LIMIT_SECONDS = 2.0
_QUICK_SECONDS = 0.001

_REPLACEMENT = re.compile(
    r"\\(?P<escaped>.)|\$(?P<digits>[0-9]+)|\$\{(?P<name>[A-Za-z][A-Za-z0-9]*)\}|[\\$]", re.DOTALL
)


class Budget:
    """The processor time left for slow matches. The patterns of one option share it."""

    def __init__(self) -> None:
        self.seconds = TIME_LIMIT_SECONDS


class JavaPattern:
    """Raises PatternRefused or PatternUntranslatable, and InputError if matching never ends."""

    def __init__(
        self,
        source: str,
        location: Location,
        *,
        ignore_case: bool = False,
        budget: Budget | None = None,
    ) -> None:
        import regex

        self.source = source
        self._location = location
        self._budget = budget or Budget()
        self._translation = translate(source, ignore_case)
        try:
            self._compiled = regex.compile(self._translation.text, regex.VERSION1)
        except regex.error as error:
            raise PatternUntranslatable("it has no equivalent in Python") from error

    @property
    def runs(self) -> tuple[str, ...]:
        return self._translation.runs

    def matches(self, text: str) -> bool:
        """Java's `Matcher.matches`: all of `text`."""
        return self._run(self._compiled.fullmatch, text) is not None

    def finds(self, text: str) -> bool:
        """Java's `Matcher.find`: any part of `text`."""
        return self._run(self._compiled.search, text) is not None

    def replace_first(self, text: str, replacement: str) -> str:
        """Java's `Matcher.replaceFirst`. Raises PatternRefused for a bad replacement."""
        match = self._run(self._compiled.search, text)
        if match is None:
            return text
        groups = [text[start:end] for start, end in match.regs]
        filled = _REPLACEMENT.sub(lambda part: self._fill(part, groups), replacement)
        return text[: match.start()] + filled + text[match.end() :]

    def _fill(self, part: re.Match[str], captured: list[str]) -> str:
        if part["escaped"]:
            return part["escaped"]
        if part["name"]:
            if part["name"] not in self._translation.names:
                raise PatternRefused(f"the pattern has no group named {part['name']}")
            return captured[self._translation.names[part["name"]]]
        digits, groups = part["digits"], self._translation.groups
        if not digits:
            raise PatternRefused(f"a {part[0]} in the replacement is not followed by a group")
        if int(digits[0]) > groups:
            raise PatternRefused(f"the pattern has no group {digits[0]}")
        length = 1
        while length < min(len(digits), 9) and int(digits[: length + 1]) <= groups:
            length += 1
        return captured[int(digits[:length])] + digits[length:]

    def _run(
        self, method: Callable[..., regex.Match[str] | None], text: str
    ) -> regex.Match[str] | None:
        text = fold(text) if self._translation.lowered else text
        try:
            return method(text, timeout=_QUICK_SECONDS)
        except TimeoutError:
            started = time.process_time()
        try:
            return method(text, timeout=max(self._budget.seconds, _QUICK_SECONDS))
        except (TimeoutError, MemoryError):
            raise InputError.at(
                self._location,
                f"the pattern {self.source[:80]} backtracks for more than "
                f"{TIME_LIMIT_SECONDS:g} seconds; rewrite it without nested repetition",
            ) from None
        finally:
            self._budget.seconds -= time.process_time() - started
