"""The layout for a person at a terminal."""

from collections.abc import Callable, Iterator

from cdclint.model.finding import Finding, Severity
from cdclint.model.location import Location
from cdclint.model.report import Report
from cdclint.output.colour import Paint, Style
from cdclint.output.grouping import for_reading
from cdclint.output.printable import one_line, printable
from cdclint.output.summary import notes, verdict

_STYLES = {Severity.ERROR: Style.RED, Severity.WARNING: Style.YELLOW, Severity.INFO: Style.BLUE}
_LONGEST_EXCERPT = 160


def render(report: Report, line_at: Callable[[Location], str], paint: Paint) -> str:
    lines: list[str] = []
    for finding in for_reading(report):
        lines += (*_finding(finding, line_at(finding.location), paint), "")
    lines.append(paint(verdict(report), Style.RED if report.failed else Style.BOLD))
    lines += (paint(line, Style.DIM) for line in (*notes(report), *_hints(report)))
    return "\n".join(lines) + "\n"


def _finding(finding: Finding, source: str, paint: Paint) -> Iterator[str]:
    severity = paint(finding.severity, _STYLES[finding.severity])
    yield f"{severity} {paint(finding.rule, Style.BOLD)} {one_line(str(finding.location))}"
    if source := source.strip():
        cut = "..." if len(source) > _LONGEST_EXCERPT else ""
        gutter = paint(f"{finding.line} |", Style.DIM)
        yield f"  {gutter} {one_line(source[:_LONGEST_EXCERPT])}{cut}"
    yield from (f"  {line}" for line in printable(finding.message).split("\n"))
    if finding.fix:
        yield f"  {paint('fix:', Style.GREEN)} " + printable(finding.fix).replace("\n", "\n  ")


def _hints(report: Report) -> Iterator[str]:
    if any(finding.edits for finding in report.findings):
        yield "`cdclint --diff` shows the edits that `cdclint --fix` can make"
    if report.failed:
        yield "`cdclint explain RULE` gives a rule's cause, and how to repair rows already written"
