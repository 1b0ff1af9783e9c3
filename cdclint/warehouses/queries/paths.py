"""The notations for a path into JSON."""

import re
from typing import NamedTuple

from sqlglot import exp

_MODE = re.compile(r"\s*(?:(?:lax|strict)\s+)?\$", re.IGNORECASE)
_KEY = re.compile(r"""\.?(?:"([^"]*)"|'([^']*)'|\[\s*(?:"([^"]*)"|'([^']*)')\s*\]|([^.\["'*?]+))""")


class JsonPath(NamedTuple):
    keys: tuple[str, ...]
    whole: bool = True
    """False if it goes on past `keys`, into an array or by a wildcard."""


def dotted(text: str) -> JsonPath:
    """Read `$.a."b c"[0]`, or Snowflake's `a.b`."""
    root = _MODE.match(text)
    position = root.end() if root else 0
    keys = []
    while match := _KEY.match(text, position):
        keys.append(match[match.lastindex or 0] if match.lastindex != 5 else match[5].strip())
        position = match.end()
    return JsonPath(tuple(keys), not text[position:].strip())


def rooted(text: str) -> JsonPath:
    """Read a JSONPath, or what DuckDB also takes: a JSON pointer or a bare key."""
    if _MODE.match(text):
        return dotted(text)
    return listed(text[1:].split("/") if text.startswith("/") else [text])


def listed(steps: list[str]) -> JsonPath:
    """Read one key or array index after another."""
    for count, step in enumerate(steps):
        if step.lstrip("-").isdecimal():
            return JsonPath(tuple(steps[:count]), whole=False)
    return JsonPath(tuple(steps))


def of_operator(node: exp.Expr | None) -> JsonPath:
    """Read the right-hand side of `:`, `->` or `#>`."""
    if isinstance(node, exp.Literal):
        text = node.name
        return listed(text.strip("{}").split(",")) if text.startswith("{") else rooted(text)
    if not isinstance(node, exp.JSONPath):
        return JsonPath((), whole=False)
    keys: list[str] = []
    for step in node.expressions:
        if isinstance(step, exp.JSONPathKey) and isinstance(step.this, str):
            keys.append(step.this)
        elif not isinstance(step, exp.JSONPathRoot):
            return JsonPath(tuple(keys), whole=False)
    return JsonPath(tuple(keys))
