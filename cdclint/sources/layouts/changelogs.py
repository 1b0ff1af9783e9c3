"""A Liquibase changelog as one tree of located elements, from XML, YAML or JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.sources.layouts.config import first_yaml, parsing

_DEEPEST = 50
_MOST_ALIASED = 100_000
_MARKER = re.compile(r"cdclint:ignore(?:(?!--)[^\n])*")


@dataclass(slots=True)
class Element:
    kind: str
    location: Location
    attributes: dict[str, str] = field(default_factory=dict)
    """Under names in lower case."""
    children: list["Element"] = field(default_factory=list)
    sql_line: int | None = None
    """Where the `sql` attribute starts, if its lines are those of the file."""

    def get(self, name: str) -> str:
        return self.attributes.get(name.lower(), "")

    def has(self, flag: str) -> bool:
        return self.get(flag).lower() == "true"

    def all(self, kind: str) -> list["Element"]:
        return [each for each in self.children if each.kind == kind]

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()


def read_changelog(file: SourceFile) -> Element:
    """A bundle holds every changelog as XML, so the text and not the name says which it is."""
    top = Element("", Location(file.path))
    if file.text.lstrip().startswith("<") or file.path.endswith(".xml"):
        _read_xml(file, top)
    else:  # Liquibase reads JSON with its YAML parser.
        text = file.text.replace("\t", " ") if file.path.endswith(".json") else file.text
        with parsing(file.path, "YAML"):
            document = first_yaml(text, as_nodes=True)
        _read_yaml(document, top, count(len(text) + _MOST_ALIASED, -1), 0)
    return next(iter(top.all("databaseChangeLog")), Element("", top.location))


def _too_large(element: Element) -> InputError:
    return InputError.at(element.location, "this nests or repeats more than cdclint reads")


def _read_xml(file: SourceFile, top: Element) -> None:
    from xml.parsers import expat

    parser, text = expat.ParserCreate(), file.text.lstrip()
    skipped = file.text.count("\n", 0, len(file.text) - len(text))
    opened: list[tuple[Element, list[str]]] = [(top, [])]

    def start(tag: str, attributes: dict[str, str]) -> None:
        at = Location(file.path, parser.CurrentLineNumber + skipped)
        element = Element(tag.rpartition(":")[2], at, {k.lower(): v for k, v in attributes.items()})
        opened[-1][0].children.append(element)
        opened.append((element, []))
        if len(opened) > _DEEPEST:
            raise _too_large(element)

    def characters(data: str) -> None:
        element, parts = opened[-1]
        if element.kind == "sql":
            element.sql_line = element.sql_line or parser.CurrentLineNumber + skipped
            parts.append(data)

    def end(_: str) -> None:
        element, parts = opened.pop()
        element.attributes |= {"sql": "".join(parts)} if parts else {}

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = characters
    parser.CommentHandler = lambda comment: characters("\n" * comment.count("\n"))
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = f"this is not valid XML, near line {error.lineno + skipped}"
        raise InputError.at(file.path, cause) from None


def _read_yaml(
    node: Any, into: Element, sizes: Iterator[int], depth: int, is_list: bool = False
) -> None:
    """A list of mappings counts as one mapping. `sizes` runs out if aliases multiply the text."""
    if next(sizes) < 0 or depth > _DEEPEST:
        raise _too_large(into)
    for entry in node.value if node and node.id != "scalar" else ():
        if node.id == "sequence":
            _read_yaml(entry, into, sizes, depth + 1, is_list)
            continue
        key, value = entry
        name = key.value if key.id == "scalar" else ""
        if name in ("changes", "columns", "<<"):
            _read_yaml(value, into, sizes, depth + 1, name != "<<")
            continue
        owner = into
        if is_list or value.id != "scalar":
            owner = Element(name, Location(into.location.file, key.start_mark.line + 1))
            into.children.append(owner)
            _read_yaml(value, owner, sizes, depth + 1)
        if value.id == "scalar" and (value.style or value.value not in ("null", "~")):
            owner.attributes[name.lower()] = value.value
            if name == "sql" and value.style == "|":
                owner.sql_line = value.start_mark.line + 2


def as_xml(root: Element, original: str) -> str:
    """Each element, and each marker of the original, stays on its line."""
    from xml.sax.saxutils import escape, quoteattr

    lines, last = [""] * (original.count("\n") + 2), 0

    def put(text: str, line: int | None = None) -> None:
        nonlocal last
        last = max(last, (line or 0) - 1)
        for index, part in enumerate(text.split("\n")):
            last += bool(index)
            lines.extend([""] * (last + 1 - len(lines)))
            lines[last] += part

    def write(element: Element) -> None:
        attributes = dict(element.attributes)
        sql = attributes.pop("sql", "") if element.sql_line else ""
        listed = (f" {k}={quoteattr(v)}" for k, v in attributes.items() if k.isidentifier())
        put(f"<{element.kind}{''.join(listed)}>", element.location.line)
        put(escape(sql.rstrip()), element.sql_line)
        for child in element.children:
            if child.kind.isidentifier():
                write(child)
        put(f"</{element.kind}>")

    write(root)
    for index, line in enumerate(original.split("\n")):
        if (marker := _MARKER.search(line)) and not _MARKER.search(lines[index]):
            lines[index] += f"<!-- {marker[0].strip()} -->"
    return "\n".join(lines)
