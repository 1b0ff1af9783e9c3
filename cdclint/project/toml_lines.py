"""Finds the line of a key in valid TOML, which `tomllib` does not keep."""

import re
from collections import Counter

KeyPath = tuple[str | int, ...]

_KEY = r"""[\w\-"'. \t]+"""
_HEADER = re.compile(rf"\s*\[(\[)?({_KEY})\]\]?\s*(?:#.*)?")
_ASSIGNMENT = re.compile(rf"({_KEY})=")
_LONG_STRING = re.compile(r'""".*?"""|' r"'''.*?'''", re.DOTALL)


class TomlLines:
    def __init__(self, text: str) -> None:
        self._lines: dict[KeyPath, int] = {}
        self._lengths: Counter[KeyPath] = Counter()
        table: KeyPath = ()
        key: KeyPath = ()
        plain = _LONG_STRING.sub(lambda string: "\n" * string[0].count("\n"), text)
        for number, line in enumerate(plain.split("\n"), 1):
            if header := _HEADER.fullmatch(line):
                key = table = self._table(_parts(header[2]), is_array=bool(header[1]))
                self._note(table, number)
            elif assignment := _ASSIGNMENT.match(line):
                key = (*table, *_parts(assignment[1]))
                self._note(key, number)
            elif line.lstrip().startswith("{"):
                self._note(self._next_element(key), number)

    def line_of(self, path: KeyPath) -> int | None:
        """The line of that key, or of the nearest table around it."""
        around = (path[:length] for length in range(len(path), 0, -1))
        return next((self._lines[each] for each in around if each in self._lines), None)

    def _note(self, path: KeyPath, line: int) -> None:
        for length in range(1, len(path) + 1):
            self._lines.setdefault(path[:length], line)

    def _table(self, names: list[str], is_array: bool) -> KeyPath:
        path: KeyPath = ()
        for name in names:
            if path in self._lengths:
                path += (self._lengths[path] - 1,)
            path += (name,)
        return self._next_element(path) if is_array else path

    def _next_element(self, array: KeyPath) -> KeyPath:
        self._lengths[array] += 1
        return (*array, self._lengths[array] - 1)


def _parts(key: str) -> list[str]:
    return [part.strip(" \t\"'") for part in key.split(".")]
