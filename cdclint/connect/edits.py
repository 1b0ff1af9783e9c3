"""Changes a connector's lists in its file, and leaves every other byte as it was."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cdclint.connect.config.layouts import declarations
from cdclint.connect.config.nodes import Member, Scalar, Syntax
from cdclint.connect.config.syntax import parse
from cdclint.connect.config.writing import Splice, quoted, spliced
from cdclint.connect.patterns import split_list
from cdclint.model.config import ListEdit, Quoting
from cdclint.model.errors import InputError
from cdclint.model.record import record, replace

_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_BARE_COMMA = re.compile(r"(?<!\\),")
_ESCAPED_PADDING = r"\s|\\[\snrt]"
_PIECE = {
    True: re.compile(rf"(?>{_ESCAPED_PADDING})*+((?>(?>{_ESCAPED_PADDING})*+(?:\\.|\S))*+)", re.S),
    False: re.compile(r"\s*+((?>\s*+\S)*+)"),
}
"""What lies between two commas, with the entry as a group; by whether backslashes escape."""


@record
class _Place:
    """An option, or the one beside which it is to be made."""

    syntax: Syntax
    member: Member
    value: Scalar
    connector: int
    exists: bool


@record
class _Change:
    """What one list should become, and the ways to write that, the least intrusive first."""

    connector: int
    key: str
    entries: list[str]
    attempts: list[list[Splice]]


def apply_edits(path: str, text: str, edits: Iterable[ListEdit]) -> str:
    """`text` is as it was saved. An option that the connector lacks is made after the given line.

    An edit is left out unless the file then reads back as it should: so is one to an entry that
    a variable holds, or to a YAML value that an alias shares.
    """
    body = text.removeprefix(_BOM)
    by_option: dict[tuple[int, int, str], list[ListEdit]] = defaultdict(list)
    for edit in dict.fromkeys(edits):
        by_option[edit.option.line or 0, edit.position, edit.written_key].append(edit)
    syntax, connectors = _connectors(path, body)
    before = lists_in(path, body)
    changes: list[_Change] = []
    for (line, position, key), own in by_option.items():
        if place := _find(syntax, connectors, position, line, key):
            changes += _change(body, place, key, before[position].get(key, []), own)
    # Reading back costs as much as the file, so all are tried at once, and halved if that fails.
    made: list[_Change] = []
    pending = [changes] if changes else []
    while pending:
        group = pending.pop()
        if _reads_back(path, body, before, made + group):
            made += group
        elif middle := len(group) // 2:
            pending += group[middle:], group[:middle]
        elif others := group[0].attempts[1:]:
            pending.append([replace(group[0], attempts=others)])
    return text.removesuffix(body) + _changed(body, made)


def _connectors(path: str, text: str) -> tuple[Syntax, list[list[Member]]]:
    tree = parse(path, _LONE_RETURN.sub("\n", text))
    return tree.syntax, [each.members for each in declarations(tree)]


def _find(
    syntax: Syntax, connectors: list[list[Member]], position: int, line: int, key: str
) -> _Place | None:
    members = connectors[position] if position < len(connectors) else []
    if not any(member.line == line for member in members):
        return None
    named = [member for member in members if member.key == key]
    member = (named or [member for member in members if member.line == line])[-1]
    if not isinstance(member.value, Scalar) or member.value.start < member.start:
        return None
    return _Place(syntax, member, member.value, position, bool(named))


def _change(
    text: str, place: _Place, key: str, entries: list[str], edits: list[ListEdit]
) -> Iterator[_Change]:
    written = set(entries)
    changes = {e.replaces: e.entry for e in edits if e.replaces and e.replaces in written}
    entries = [changes.get(entry, entry) for entry in entries]
    present = set(entries)
    added = [e.entry for e in edits if e.replaces is None and e.entry not in present]
    whole = ",".join(map(_listed, entries + added))
    if place.exists:
        attempts = _rewrites(text, place, changes, added, whole)
    else:
        attempts = _insertions(text, place, key, whole)
    if changes or added:
        yield _Change(place.connector, key, entries + added, list(attempts))


def _changed(text: str, changes: list[_Change]) -> str:
    return spliced(text, (splice for each in changes for splice in each.attempts[0]))


def _reads_back(
    path: str, text: str, before: list[dict[str, list[str]]], changes: list[_Change]
) -> bool:
    expected = [dict(each) for each in before]
    for each in changes:
        expected[each.connector][each.key] = each.entries
    try:
        return lists_in(path, _changed(text, changes)) == expected
    except InputError:
        return False


def lists_in(path: str, text: str) -> list[dict[str, list[str]]]:
    """The options of each connector, as they are written and split into entries."""
    return [
        {m.key: split_list(m.value.text or "") for m in members if isinstance(m.value, Scalar)}
        for members in _connectors(path, text)[1]
    ]


def _listed(entry: str) -> str:
    return _BARE_COMMA.sub(r"\\,", entry)


def _rewrites(
    text: str, place: _Place, changes: dict[str, str], added: list[str], whole: str
) -> Iterator[list[Splice]]:
    value, style = place.value, place.value.style
    pieces = list(_pieces(text, value))
    splices = [
        Splice(*piece.span(1), style.escaped(_listed(changes[entry])))
        for piece, entry in zip(pieces, map(str.strip, (value.text or "").split(",")), strict=False)
        if entry in changes
    ]
    filled = [piece for piece in pieces if piece[1]]
    separator = text[filled[-2].end(1) : filled[-1].start(1)] if len(filled) > 1 else ","
    separator = separator if separator.count(",") == 1 else ","
    tail = "".join(separator + style.escaped(_listed(entry)) for entry in added)
    end = (filled or pieces)[-1].end(1)
    yield [*splices, Splice(end, end, tail if filled else tail[1:])]
    if place.syntax is Syntax.YAML and style is Quoting.PLAIN:  # Some entries need quotes.
        yield [Splice(value.start, value.end, quoted(whole, Quoting.SINGLE_QUOTED))]


def _pieces(text: str, value: Scalar) -> Iterator[re.Match[str]]:
    start, end = value.start, value.end
    if value.style in (Quoting.DOUBLE_QUOTED, Quoting.SINGLE_QUOTED, Quoting.HCL):
        start, end = start + 1, end - 1
    elif value.style is Quoting.BLOCK:
        start = _end_of_line(text, start).end()
    form = _PIECE[value.style in (Quoting.DOUBLE_QUOTED, Quoting.PROPERTY, Quoting.HCL)]
    for part in text[start:end].split(","):
        if piece := form.match(text, start, start + len(part)):
            yield piece
        start += len(part) + 1


def _insertions(text: str, place: _Place, key: str, whole: str) -> Iterator[list[Splice]]:
    member, value = place.member, place.value
    line_start = max(text.rfind("\n", 0, member.start), text.rfind("\r", 0, member.start)) + 1
    lead = text[line_start : member.start]
    new_line = (_end_of_line(text, 0)[0] or "\n") + re.sub(r"\S", " ", lead)
    old, new = member.key.removeprefix(member.implied), key.removeprefix(member.implied)
    head = text[member.start : value.start].replace(old, new, 1).split("#")[0]
    if "\n" in head or "\r" in head:
        head = head.rstrip(" \t\r\n\\") + " "
    style = value.style
    if style in (Quoting.PLAIN, Quoting.BLOCK):
        style = Quoting.SINGLE_QUOTED if place.syntax is Syntax.YAML else Quoting.DOUBLE_QUOTED
    option = head + quoted(whole, style)
    if place.syntax is not Syntax.JSON:
        end = _end_of_line(text, len(text[: value.end].rstrip("\r\n"))).start()
        yield [Splice(end, end, new_line + option)]
    if place.syntax is not Syntax.PROPERTIES:
        yield [Splice(value.end, value.end, "," + (" " if lead.strip() else new_line) + option)]


def _end_of_line(text: str, start: int) -> re.Match[str]:
    return next(_LINE_END.finditer(text, start))
