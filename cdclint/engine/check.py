"""Runs every rule on one pipeline."""

from collections.abc import Collection
from functools import partial

from cdclint.contracts.changes import additions, breaks
from cdclint.contracts.compatibility import refused_schemas
from cdclint.engine.analysis import analyse, debezium_releases
from cdclint.engine.baseline import with_subjects
from cdclint.engine.impacts import Downstream
from cdclint.engine.measurements import measure_lag
from cdclint.engine.option_names import with_option_names
from cdclint.engine.outline import flows, tables_of
from cdclint.engine.version_ranges import merge_version_ranges
from cdclint.model.analysis import Analysis
from cdclint.model.finding import Finding
from cdclint.model.record import record, replace
from cdclint.model.report import Flow, Measurement, WarehouseTable
from cdclint.model.state import BaseState, Marker, PipelineState
from cdclint.model.unknown import Unknown
from cdclint.rules import (
    RULES,
    breaking_source_change,
    ignore_marker,
    run_rules,
    schema_before_connector,
)
from cdclint.sinks.stage import Sinks

ADDITIONS_RULE = schema_before_connector.RULE.name
BREAKS_RULE = breaking_source_change.RULE.name
DIFF_RULES = frozenset({ADDITIONS_RULE, BREAKS_RULE})


@record
class CheckResult:
    """One pipeline's findings, before any marker, waiver or baseline accepts some."""

    findings: tuple[Finding, ...]
    markers: tuple[Marker, ...]
    flows: tuple[Flow, ...]
    tables: tuple[WarehouseTable, ...]
    measurements: tuple[Measurement, ...]
    analysis: Analysis
    """On the likeliest Debezium release."""


def check(
    state: PipelineState,
    base: BaseState | Unknown | None = None,
    disabled: Collection[str] = (),
    declared: PipelineState | None = None,
) -> CheckResult:
    """`base` is what the diff rules compare with, or why they cannot.

    A diff rule speaks in place of other rules, which speak again where it is `disabled`.
    `declared` is what the files say, if `state` is what is running.
    """
    state = replace(state, markers=tuple(map(_with_unknown_rules, state.markers)))
    sinks = Sinks(state.warehouses, state.consumers)
    found, analyses = {}, []
    for releases in debezium_releases(state):
        now = analyse(state, releases.last, sinks)
        if isinstance(base, Unknown):
            now = replace(now, unknowns=(*now.unknowns, base))
        elif base is not None:
            # The sinks stay as they are today, since the question is whether those still work.
            connectors = replace(state.connectors, sources=base.sources)
            then = analyse(PipelineState(base.catalog, connectors), releases.last, sinks)
            if ADDITIONS_RULE not in disabled:
                now = replace(now, additions=tuple(additions(now, then, base.commit)))
            if BREAKS_RULE not in disabled:
                faults = (*now.faults, *refused_schemas(now, then, base.commit))
                now = replace(now, breaks=tuple(breaks(now, then, base.commit)), faults=faults)
        if declared is not None:
            from cdclint.engine.drift import drifts

            differences = drifts(declared, state, now, partial(analyse, debezium=releases.last))
            now = replace(now, drifts=tuple(differences))
        found[releases] = list(map(Downstream(now).extend, run_rules(now)))
        analyses.append(now)
    merged = with_subjects(merge_version_ranges(found), state.connectors)
    findings = tuple(with_option_names(each, state.connectors) for each in merged)
    outline = next(filter(None, (tuple(flows(each)) for each in analyses)), ())
    tables, lag = tables_of(sinks.warehouses), tuple(measure_lag(analyses[0]))
    return CheckResult(findings, state.markers, outline, tables, lag, analyses[0])


def _with_unknown_rules(marker: Marker) -> Marker:
    acceptable = {rule.name for rule in RULES} - {ignore_marker.RULE.name}
    return replace(
        marker, unknown_rules=tuple(each for each in marker.rules if each not in acceptable)
    )
