"""The lines that close a report: its verdict, and what it does not show."""

from collections import Counter
from collections.abc import Iterator

from cdclint.model.finding import Severity
from cdclint.model.report import Report
from cdclint.output.printable import one_line

_NOTHING_CHECKED = "nothing was checked against a sink: no sink table is tied to a topic"
_NAME_ONE = "; give --sink or --dbt, or declare code that reads one as a [[consumer]]"


def closing_lines(report: Report) -> list[str]:
    return [verdict(report), *notes(report)]


def verdict(report: Report) -> str:
    if report.findings or not report.flows:
        count = Counter(finding.severity for finding in report.findings)
        errors, warnings, infos = (count[severity] for severity in Severity)
        return f"{errors} error(s), {warnings} warning(s), {infos} info"
    hidden = {
        "of disabled rules": report.disabled,
        "acknowledged": report.acknowledged,
        "in the baseline": report.baselined,
    }
    if kinds := [kind for kind, present in hidden.items() if present]:
        return f"ok: no findings but those {' and those '.join(kinds)}"
    return "ok: the source, the connector and the sink agree"


def notes(report: Report) -> Iterator[str]:
    if not report.flows and not report.failed:
        yield _NOTHING_CHECKED + ("" if report.tables else _NAME_ONE)
    for rows in report.rows:
        unsettled = f"; {rows.unsettled:,} kept changing, and were not judged"
        yield one_line(
            f"compared {rows.sink_table}: {rows.source_rows:,} row(s) in the source,"
            f" {rows.sink_rows:,} in the sink{unsettled if rows.unsettled else ''}"
        )
    for each in report.acknowledged:
        finding, reason = each.finding, " ".join(each.reason.split())
        yield one_line(f"acknowledged ({each.by}): {finding.rule} {finding.location}: {reason}")
    if report.disabled:
        counts = ", ".join(f"{rule} {count}" for rule, count in report.disabled.items())
        yield f"not shown (--disable): {counts}"
    if report.baselined:
        yield f"not shown (--baseline): {report.baselined}"
