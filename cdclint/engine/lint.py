"""The one function behind the command line and the Python API."""

from collections import Counter
from dataclasses import dataclass, replace

from cdclint.engine.acceptance import accept
from cdclint.engine.analysis import analyse_version
from cdclint.engine.base import ADDITIONS_RULE, DIFF_RULES, read_base, skipped, with_changes
from cdclint.engine.impacts import Downstream
from cdclint.engine.markers import read_markers
from cdclint.engine.outline import flows, tables_of
from cdclint.engine.source import read_source
from cdclint.engine.version_ranges import merge_version_ranges
from cdclint.model.analysis import Marker
from cdclint.model.errors import InputError
from cdclint.model.finding import Finding
from cdclint.model.report import Flow, Report
from cdclint.model.settings import Base, Pipeline, Workspace
from cdclint.rules import RULES, ignore_marker, run_rules
from cdclint.sinks import Sinks, read_sinks


@dataclass(frozen=True, slots=True)
class _Checked:
    findings: list[Finding]
    markers: tuple[Marker, ...]
    flows: tuple[Flow, ...]
    sinks: Sinks


def lint(workspace: Workspace) -> Report:
    settings = workspace.settings
    base = _open_base(workspace)
    checked = [_check(pipeline, workspace, base) for pipeline in settings.pipelines]
    # Pipelines may share files, and then repeat each other's findings.
    findings = dict.fromkeys(finding for each in checked for finding in each.findings)
    markers = dict.fromkeys(marker for each in checked for marker in each.markers)
    # A diff rule speaks once, on the change itself, so its markers outlive their findings.
    standing, accepted = accept(findings, markers, settings.waivers, settings.disabled | DIFF_RULES)
    hidden = Counter(finding.rule for finding in standing if finding.rule in settings.disabled)
    shown = [
        replace(finding, severity=settings.severities[finding.rule])
        if finding.rule in settings.severities
        else finding
        for finding in standing
        if finding.rule not in settings.disabled
    ]
    return Report(
        findings=tuple(sorted(shown, key=_order)),
        fail_on=settings.fail_on,
        acknowledged=tuple(sorted(accepted, key=lambda each: _order(each.finding))),
        disabled={rule.name: hidden[rule.name] for rule in RULES if hidden[rule.name]},
        flows=tuple(flow for each in checked for flow in each.flows),
        tables=tables_of(each.sinks for each in checked),
        base=base.commit if isinstance(base, Base) else None,
    )


def _order(finding: Finding) -> tuple[str, int, str, str]:
    return finding.file, finding.line or 0, finding.rule, finding.message


def _open_base(workspace: Workspace) -> Base | InputError | None:
    disabled = workspace.settings.disabled
    if workspace.open_base is None or disabled >= DIFF_RULES:
        return None
    try:
        return workspace.open_base()
    except InputError as error:
        # Command lines written for the Go tool disable this one rule to do without git.
        if ADDITIONS_RULE in disabled:
            return error
        raise


def _check(pipeline: Pipeline, workspace: Workspace, base: Base | InputError | None) -> _Checked:
    files = workspace.files
    source = read_source(pipeline, files)
    sinks = read_sinks(files, pipeline)
    acceptable = {rule.name for rule in RULES} - {ignore_marker.RULE.name}
    markers = read_markers(pipeline, files, acceptable)
    if isinstance(base, Base):
        past = read_base(pipeline, base, source)
    else:
        past = skipped(pipeline, str(base)) if base else None
    diff_rules = DIFF_RULES - workspace.settings.disabled
    found, outline = [], None
    for version_range in source.version_ranges:
        analysis = replace(analyse_version(source, sinks, version_range.version), markers=markers)
        analysis = with_changes(analysis, past, sinks, version_range.version, diff_rules)
        downstream = Downstream(analysis)
        found.append(
            (version_range, [downstream.extend(finding) for finding in run_rules(analysis)])
        )
        outline = outline or tuple(flows(analysis))
    return _Checked(list(merge_version_ranges(found)), markers, outline or (), sinks)
