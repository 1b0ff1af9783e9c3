"""Checks what is running, in the terms of the files that it was deployed from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from cdclint.engine.check import CheckResult, check
from cdclint.engine.drift.namesakes import namesakes
from cdclint.model.finding import Finding
from cdclint.model.record import replace
from cdclint.model.state import Marker, PipelineState
from cdclint.sql.dialects import dialect_named


def check_running(running: PipelineState, declared: PipelineState) -> CheckResult:
    """Markers, waivers, a baseline and Dagster's assets all know a finding as the files give it."""
    result = as_declared(check(running, declared=declared), running, declared)
    if not result.markers:
        return result
    in_files = check(declared).findings
    return replace(result, markers=_following(result.markers, in_files))


def as_declared(
    result: CheckResult, running: PipelineState, declared: PipelineState
) -> CheckResult:
    """A server qualifies every name. Each sink table gets back the one that its file gives it."""
    names = declared_names(running, declared)
    flows = (replace(f, sink=replace(f.sink, name=_name(names, f.sink.name))) for f in result.flows)
    tables = (
        replace(
            each,
            name=_name(names, each.name),
            filled_from=tuple(_name(names, source) for source in each.filled_from),
        )
        for each in result.tables
    )
    findings = tuple(_renamed(each, names) for each in result.findings)
    return replace(result, findings=findings, flows=tuple(flows), tables=tuple(tables))


def declared_names(running: PipelineState, declared: PipelineState) -> dict[str, str]:
    """The name that the files give each sink table, by its name on the server."""
    return {
        live: written
        for files, server in zip(declared.warehouses, running.warehouses, strict=False)
        for written, live in namesakes(
            files.tables, server.tables, dialect_named(server.dialect).name_key
        ).items()
    }


def _name(names: Mapping[str, str], name: str) -> str:
    return names.get(name, name)


def _renamed(finding: Finding, names: Mapping[str, str]) -> Finding:
    impacts = tuple(replace(each, table=_name(names, each.table)) for each in finding.impacts)
    return replace(finding, sink_table=_name(names, finding.sink_table), impacts=impacts)


def _following(markers: Iterable[Marker], in_files: Iterable[Finding]) -> tuple[Marker, ...]:
    """A running object has no line, so a marker follows what it accepts in the files."""
    at = defaultdict(list)
    for finding in in_files:
        at[finding.location].append(finding)
    return tuple(
        replace(
            each, follows=frozenset(f.identity for f in at[each.covers] if f.rule in each.rules)
        )
        for each in markers
    )
