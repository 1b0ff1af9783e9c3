"""Reads files or running systems and checks them, for the command line and the Python API."""

from cdclint.engine.check import ADDITIONS_RULE, DIFF_RULES, check
from cdclint.engine.outline import tables_of
from cdclint.engine.report import make_report
from cdclint.inputs.files import FileReader, read_base
from cdclint.model.errors import InputError
from cdclint.model.record import replace
from cdclint.model.report import Report, WarehouseTable
from cdclint.model.settings import Base, Workspace
from cdclint.model.state import PipelineState
from cdclint.project.baseline import baseline_of
from cdclint.project.workspace import require_addresses
from cdclint.rules import LIVE_RULES, RULES
from cdclint.sinks.stage import Sinks


def lint(workspace: Workspace) -> Report:
    settings, files = workspace.settings, workspace.files
    baseline = baseline_of(workspace)
    base = _open_base(workspace)
    states = [FileReader(each, files).state() for each in settings.pipelines]
    results = [
        check(_among(state, states), read_base(each, base) if base else None, settings.disabled)
        for each, state in zip(settings.pipelines, states, strict=True)
    ]
    # Without the migrations no rule has its full say, so no marker or waiver is stale.
    is_partial = any(each.catalog.presumed for each in states)
    idle = [rule.name for rule in RULES] if is_partial else LIVE_RULES
    report = make_report(results, settings, baseline, idle)
    return replace(report, base=base.commit) if isinstance(base, Base) else report


def live(workspace: Workspace) -> Report:
    from cdclint.engine.running import check_running
    from cdclint.inputs.live import open_reader

    require_addresses(workspace)
    settings, files = workspace.settings, workspace.files
    baseline = baseline_of(workspace)
    results = []
    for pipeline in settings.pipelines:
        if not pipeline.urls:
            results.append(check(FileReader(pipeline, files).state()))
            continue
        with open_reader(pipeline, files) as reader:
            running = reader.state()
            running = replace(running, health=reader.health(running))
            declared = reader.declared_state()
        results.append(check_running(running, declared))
    # These come and go with the systems and the addresses, so no waiver of theirs is stale.
    return make_report(results, settings, baseline, idle=LIVE_RULES)


def warehouse_tables(workspace: Workspace) -> tuple[WarehouseTable, ...]:
    readers = (FileReader(each, workspace.files) for each in workspace.settings.pipelines)
    sinks = (Sinks(each.warehouses_with_models(), each.pipeline.consumers) for each in readers)
    return tables_of(warehouse for each in sinks for warehouse in each.warehouses)


def _among(state: PipelineState, states: list[PipelineState]) -> PipelineState:
    """Pipelines may share a sink, which then reads the topics of them all."""
    own = state.connectors
    sources = (source for each in states for source in each.connectors.sources)
    others = (*own.others, *(each for each in sources if each not in own.sources))
    return replace(state, connectors=replace(own, others=others))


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
