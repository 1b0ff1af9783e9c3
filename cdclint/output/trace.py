"""What `cdclint trace` prints: ways that start alike share their first lines."""

from collections.abc import Iterator, Sequence

from cdclint.model.hop import Hop, Way
from cdclint.model.message import Schema
from cdclint.output.colour import Paint, Style
from cdclint.output.printable import one_line


def render_trace(ways: Sequence[Way], paint: Paint) -> str:
    trees = (
        "\n".join((*_hop(first, "", "", rests, paint), *_onward(rests, "", paint)))
        for first, rests in _by_first_hop(ways).items()
    )
    return "\n\n".join(trees) + "\n"


def _by_first_hop(ways: Sequence[Way]) -> dict[Hop, list[Way]]:
    groups: dict[Hop, list[Way]] = {}
    for way in ways:
        groups.setdefault(way[0], []).extend(filter(None, [way[1:]]))
    return groups


def _onward(ways: Sequence[Way], indent: str, paint: Paint) -> Iterator[str]:
    """Only a fork indents, so that a long chain stays on the screen."""
    groups = _by_first_hop(ways)
    for number, (hop, rests) in enumerate(groups.items(), 1):
        last = number == len(groups)
        if len(groups) == 1:
            lead, below = indent + ("├─ " if rests else "└─ "), indent
        else:
            lead, below = indent + ("└─ " if last else "├─ "), indent + ("   " if last else "│  ")
        yield from _hop(hop, lead, below, rests, paint)
        yield from _onward(rests, below, paint)


def _hop(hop: Hop, lead: str, below: str, rests: Sequence[Way], paint: Paint) -> Iterator[str]:
    kind = hop.type if isinstance(hop.type, str) else _wire_type(hop.type)
    holds = one_line(": ".join(filter(None, (hop.field, kind))))
    name, where = one_line(hop.name), one_line(str(hop.location))
    parts = (f"{hop.stage} {paint(name, Style.BOLD)}", holds, paint(where, Style.DIM))
    yield lead + "  ".join(filter(None, parts))
    margin = below + ("│    " if rests else "     ")
    if hop.note:
        yield margin + (paint("LOST: ", Style.RED) if hop.lost else "") + one_line(hop.note)
    if hop.fix:
        first, *steps = map(one_line, hop.fix.split("\n  "))
        yield f"{margin}{paint('fix:', Style.GREEN)} {first}"
        yield from (f"{margin}  {step}" for step in steps)


def _wire_type(schema: Schema) -> str:
    elements = f"<{', '.join(map(_wire_type, schema.elements))}>" if schema.elements else ""
    logical = f" ({schema.logical.rpartition('.')[2]})" if schema.logical else ""
    return schema.kind + elements + logical
