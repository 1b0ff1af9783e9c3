"""Makes one report of the pipelines' findings, as the settings and the baseline ask."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from cdclint.engine.acceptance import accept
from cdclint.engine.baseline import not_in_baseline
from cdclint.engine.check import DIFF_RULES, CheckResult
from cdclint.model.baseline import BaselineEntry
from cdclint.model.finding import Finding
from cdclint.model.record import replace
from cdclint.model.report import Report
from cdclint.model.settings import Settings
from cdclint.rules import ROW_RULES, RULES, not_checked


def make_report(
    results: Sequence[CheckResult],
    settings: Settings,
    baseline: Sequence[BaselineEntry] = (),
    idle: Collection[str] = (),
) -> Report:
    """`idle` are further rules that did not run, so that no waiver of theirs is stale."""
    # Pipelines may share files, and then repeat each other's findings.
    findings = dict.fromkeys(_placed(finding) for finding in _unanswered(results))
    markers = dict.fromkeys(marker for each in results for marker in each.markers)
    tables = {(table.dialect, table.name): table for each in results for table in each.tables}
    # A diff rule speaks once, on the change itself, so its markers outlive their findings.
    idle = {*idle, *settings.disabled, *DIFF_RULES, *(rule.name for rule in ROW_RULES)}
    standing, accepted = accept(findings, markers, settings.waivers, idle)
    hidden = Counter(finding.rule for finding in standing if finding.rule in settings.disabled)
    shown = [
        replace(finding, severity=settings.severities.get(finding.rule, finding.severity))
        for finding in sorted(standing, key=_order)
        if finding.rule not in settings.disabled
    ]
    new = not_in_baseline(shown, baseline)
    # Where several pipelines fill one table, it has the largest of their figures.
    measured = sorted((m for each in results for m in each.measurements), key=lambda m: m.value)
    return Report(
        findings=new,
        fail_on=settings.fail_on,
        acknowledged=tuple(sorted(accepted, key=lambda each: _order(each.finding))),
        disabled={rule.name: hidden[rule.name] for rule in RULES if hidden[rule.name]},
        baselined=len(shown) - len(new),
        measurements=tuple({(each.sink_table, each.name): each for each in measured}.values()),
        flows=tuple(flow for each in results for flow in each.flows),
        tables=tuple(tables.values()),
    )


def _unanswered(results: Sequence[CheckResult]) -> Iterator[Finding]:
    """A note that one pipeline does not check a sink table is dropped where another does."""
    checked = {flow.sink.name for each in results for flow in each.flows}
    for each in results:
        elsewhere = checked.difference(flow.sink.name for flow in each.flows)
        for finding in each.findings:
            if not (finding.rule == not_checked.RULE.name and finding.sink_table in elsewhere):
                yield finding


def _placed(finding: Finding) -> Finding:
    running = finding.location.running
    return replace(finding, location=running) if running else finding


def _order(finding: Finding) -> tuple[str, int, str, str]:
    return finding.file, finding.line or 0, finding.rule, finding.message
