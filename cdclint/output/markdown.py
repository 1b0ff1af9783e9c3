"""Findings as Markdown, for a pull request's comment or a step summary.

Text from users' files goes only into code spans and blocks, where it cannot become markup.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence

from cdclint.model.finding import Finding, Severity
from cdclint.model.report import Report
from cdclint.output.printable import one_line
from cdclint.output.summary import notes, verdict
from cdclint.output.text import body

# GitHub refuses a comment of over 65,536 characters.
_FINDINGS_ROOM = 55_000
_NOTES_ROOM = 5_000
_WIDTH = 100
_MOST_IMPACTS = 10


def render(report: Report) -> str:
    ranked = [each for level in Severity for each in report.findings if each.severity is level]
    sections = _fitting([_section(finding) for finding in ranked], _FINDINGS_ROOM)
    prominent = sum(
        finding.severity is not Severity.INFO or finding.severity.reaches(report.fail_on)
        for finding in ranked
    )
    parts = [f"## cdclint: {verdict(report)}", *sections[:prominent]]
    if folded := sections[prominent:]:
        parts += (f"<details><summary>{len(folded)} info</summary>", *folded, "</details>")
    if left := len(ranked) - len(sections):
        parts.append(f"{left} more finding(s) do not fit here; run `cdclint` to see them.")
    if lines := list(notes(report)):
        shown = _fitting(lines, _NOTES_ROOM)
        more = [f"and {len(lines) - len(shown)} more"] if len(shown) < len(lines) else []
        parts.append(_block("\n".join(shown + more)))
    return "\n\n".join(parts) + "\n"


def _fitting(texts: Sequence[str], room: int) -> list[str]:
    for count, text in enumerate(texts):
        room -= len(text) + 2
        if room < 0:
            return list(texts[:count])
    return list(texts)


def _section(finding: Finding) -> str:
    heading = f"**{finding.severity}** {_span(finding.rule)} in {_span(str(finding.location))}"
    return "\n\n".join((heading, _block(body(finding)), *_reach(finding)))


def _reach(finding: Finding) -> Iterator[str]:
    tables = [_span(each.table) for each in finding.impacts if each.columns != ()]
    if len(tables) > _MOST_IMPACTS:
        tables[_MOST_IMPACTS:] = [f"and {len(tables) - _MOST_IMPACTS} more"]
    if tables and finding.severity is not Severity.INFO:
        yield f"Reaches {', '.join(tables)}."


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _span(text: str) -> str:
    fence, pad = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{pad}{one_line(text)}{pad}{fence}"


def _block(text: str) -> str:
    """Wrapped here, since a code block scrolls sideways."""
    wrap = textwrap.TextWrapper(_WIDTH, break_long_words=False, break_on_hyphens=False).fill
    fence = _fence(text, 3)
    return "\n".join((f"{fence}text", *map(wrap, text.split("\n")), fence))
