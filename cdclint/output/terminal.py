"""The layout for a person at a terminal."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from cdclint.model.finding import Finding, Severity
from cdclint.model.location import Location
from cdclint.model.report import Report
from cdclint.output.colour import Paint, Style
from cdclint.output.printable import one_line, printable
from cdclint.output.summary import notes, verdict
from cdclint.rules.wording import listing

_STYLES = {Severity.ERROR: Style.RED, Severity.WARNING: Style.YELLOW, Severity.INFO: Style.BLUE}
_LONG_RUN = 5
_LONGEST_EXCERPT = 160


def render_terminal(report: Report, line_at: Callable[[Location], str], paint: Paint) -> str:
    """The most severe findings come last, next to the prompt."""
    folded = _foldable(report)
    hidden = set(folded)
    lines = [*_folded(folded, paint), ""] if folded else []
    for level in reversed(Severity):
        for finding in report.findings:
            if finding.severity is level and finding not in hidden:
                lines += (*_finding(finding, line_at(finding.location), paint), "")
    lines.append(paint(verdict(report), Style.RED if report.failed else Style.BOLD))
    lines += (paint(line, Style.DIM) for line in (*notes(report), *_hints(report)))
    return "\n".join(lines) + "\n"


def _foldable(report: Report) -> list[Finding]:
    if report.fail_on is Severity.INFO:
        return []
    infos = [each for each in report.findings if each.severity is Severity.INFO and each.table]
    return infos if len(infos) >= _LONG_RUN else []


def _folded(findings: Sequence[Finding], paint: Paint) -> Iterator[str]:
    tables: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for finding in findings:
        tables[finding.table][finding.rule] += filter(None, [finding.column])
    for table, rules in tables.items():
        parts = (f"{rule} ({listing(names)})" if names else rule for rule, names in rules.items())
        yield f"{paint('info', Style.BLUE)} {one_line(table)}: {one_line(', '.join(parts))}"
    yield paint(f"{len(findings)} info findings are folded; `cdclint | cat` shows each", Style.DIM)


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
