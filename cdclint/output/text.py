"""The plain layout, for pipes and logs."""

from cdclint.model.finding import Finding
from cdclint.model.report import Report
from cdclint.output.grouping import for_reading
from cdclint.output.printable import one_line, printable
from cdclint.output.summary import closing_lines


def render(report: Report) -> str:
    lines = [*map(_finding, for_reading(report)), *closing_lines(report)]
    return "\n".join(lines) + "\n"


def body(finding: Finding) -> str:
    return printable(finding.message + (f"\nfix: {finding.fix}" if finding.fix else ""))


def _finding(finding: Finding) -> str:
    header = one_line(f"{finding.severity} {finding.rule} {finding.location}")
    return "\n  ".join((header, *body(finding).split("\n")))
