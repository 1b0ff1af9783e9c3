"""The SQL in a model that dbt has not compiled. Its Jinja is read, and never run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cdclint.warehouses.dbt.manifest import DbtNode

_OPENING = re.compile(r"\{[{%#]")
_STRING = r"""'(?>[^'\\]|\\.)*+'|"(?>[^"\\]|\\.)*+\""""
_IN_TAG = re.compile(rf"{_STRING}|%\}}|[{{}}]", re.DOTALL)
_CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
_ARGUMENT = re.compile(rf"\s*(?:(\w+)\s*=\s*)?({_STRING}|[\d.]+)\s*(?:,|$)")
_INCREMENTAL = re.compile(r"if\s+\(?\s*is_incremental\(\s*\)\s*\)?")
_BLOCK = re.compile(r"(if|for|macro|call|filter|raw)\b|set\s+\w+$")
_WRITES_NOTHING = ("set", "do", "macro", "call", "snapshot", "endsnapshot")
UNKNOWN = "${jinja}"


class Rendered(NamedTuple):
    sql: str
    """Line for line as in the template."""
    whole: bool


def render(template: str, parents: Sequence[DbtNode]) -> Rendered:
    """Fill in `source` and `ref`, as on an incremental run. Leave out what else needs Jinja."""
    parts, whole = [], True
    shown: list[bool] = []
    for kind, text in _pieces(template):
        code = text[2:-2].strip("-+ \t\r\n")
        written = ""
        if kind == "{%":
            whole &= _enter(code, shown) or not all(shown[:-1])
        elif all(shown) and kind == "{{":
            written = _expression(code, parents)
            whole &= written != UNKNOWN
        elif all(shown) and not kind:
            parts.append(text)
            continue
        parts.append(written + "\n" * text.count("\n"))
    return Rendered("".join(parts), whole)


def _pieces(template: str) -> Iterator[tuple[str, str]]:
    """Each tag with its opening, and the text between with none."""
    position = 0
    while opening := _OPENING.search(template, position):
        yield "", template[position : opening.start()]
        position = _tag_end(template, opening)
        yield opening[0], template[opening.start() : position]
    yield "", template[position:]


def _tag_end(template: str, opening: re.Match[str]) -> int:
    if opening[0] == "{#":
        end = template.find("#}", opening.end())
        return end + 2 if end >= 0 else len(template)
    depth = 2 if opening[0] == "{{" else 1
    for mark in _IN_TAG.finditer(template, opening.end()):
        depth += (mark[0] == "{") - (mark[0] in ("}", "%}"))
        if depth == 0:
            return mark.end()
    return len(template)


def _enter(code: str, shown: list[bool]) -> bool:
    """Follow a `{% ... %}` tag in and out of blocks. False if SQL may be lost by it."""
    word = (code.split(maxsplit=1) or [""])[0]
    if _BLOCK.match(code):
        shown.append(_INCREMENTAL.fullmatch(code) is not None)
        return shown[-1] or word in _WRITES_NOTHING
    if shown and word in ("else", "elif"):
        shown[-1] = False
        return False
    if shown and word.startswith("end"):
        shown.pop()
        return True
    return word in _WRITES_NOTHING


def _expression(code: str, parents: Sequence[DbtNode]) -> str:
    if code == "this":
        return "this"
    call = _CALL.fullmatch(code)
    if call and call[1] == "config":
        return ""
    if call is None or call[1] not in ("source", "ref") or _ARGUMENT.sub("", call[2]).strip():
        return UNKNOWN
    given = [(key, value.strip("'\"")) for key, value in _ARGUMENT.findall(call[2])]
    names = [value for key, value in given if key not in ("v", "version")]
    version = next((value for key, value in given if key in ("v", "version")), None)
    for number, parent in enumerate(parents):
        owner = parent.source_name or parent.package_name
        is_named = names in ([parent.name], [owner, parent.name])
        is_kind = bool(parent.source_name) == (call[1] == "source")
        if is_named and is_kind and version in (None, str(parent.version)):
            return ".".join(stand_in(number, parent))
    return UNKNOWN


def stand_in(number: int, parent: DbtNode) -> tuple[str, str]:
    """A name for a parent that needs no quotes in any dialect, and ends as its own does."""
    return f"__parent_{number}", "".join(c if c.isalnum() else "_" for c in parent.relation[-1])
