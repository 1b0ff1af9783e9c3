"""Adds the checks, the gates, the nodes and the job to a code location's definitions."""

import gc
import warnings
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import dagster as dg

from cdclint import InputError, Report, WarehouseTable
from cdclint_dagster import private_api
from cdclint_dagster.checks import check_definitions
from cdclint_dagster.contracts import Contracts
from cdclint_dagster.feeds import Feeds, Overrides, plan_feeds
from cdclint_dagster.gate import gate
from cdclint_dagster.lineage import draw
from cdclint_dagster.linking import Links
from cdclint_dagster.matching import WarehouseTables
from cdclint_dagster.questions import CONTRACT, LIVE, ROWS, Question
from cdclint_dagster.resource import CdcLintResource, ask, declared_tables, questions
from cdclint_dagster.retries import asks_once
from cdclint_dagster.translator import CdcLintTranslator
from cdclint_dagster.verdicts import listed

RESOURCE_KEY = "cdc"
_RELOAD = (
    "cdclint could not draw every source table and topic, because the files had a fault when the "
    "definitions were loaded. Once it is fixed, reload the code location."
)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Each full collection walks all of Dagster's objects, and the lint would set off several."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def with_cdc_contracts(
    defs: dg.Definitions,
    cdc: CdcLintResource,
    *,
    feeds: Overrides | None = None,
    translator: CdcLintTranslator | None = None,
    lineage: bool = True,
    sensor: bool | None = None,
    live_schedule: str | None = None,
    rows_schedule: str | None = None,
) -> dg.Definitions:
    """A copy of `defs` in which no asset runs while a sink table that feeds it is broken.

    Call it last, on all of a code location's definitions.

    Args:
        feeds: For a sink table, the keys of the assets that it feeds, in place of those that are
            named after it.
        translator: The same choice as code, and the look of the added nodes.
        lineage: Whether to draw source tables, topics and sink tables on the asset graph.
        sensor: Whether to add a sensor that runs the checks when a contract file changes. By
            default it is added if an eager asset would need it to be requested after a fix.
        live_schedule: A cron schedule for the checks of the running systems.
        rows_schedule: A cron schedule for the comparison of rows.
    """
    if not (isinstance(defs, dg.Definitions) and isinstance(cdc, CdcLintResource)):
        raise TypeError(
            "with_cdc_contracts takes a Definitions and a CdcLintResource, not "
            f"{type(defs).__name__} and {type(cdc).__name__}."
        )
    defs = private_api.adopt_targets(defs)
    key = next((key for key, each in (defs.resources or {}).items() if each is cdc), RESOURCE_KEY)
    schedules = {LIVE: live_schedule, ROWS: rows_schedule}
    extension = Extension(
        defs, cdc, key, feeds or {}, translator, lineage=lineage, sensor=sensor, schedules=schedules
    )
    if (defs.resources or {}).get(key, cdc) is not cdc:
        raise dg.DagsterInvalidDefinitionError(
            f'Another resource is named "{key}". Add the CdcLintResource that is passed to '
            "with_cdc_contracts to the definitions' resources, under any free name."
        )
    copies = private_api.GatedCopies(extension.gate, {key})
    assets = [extension.links.applied_to(asset) for asset in defs.assets or ()]
    assets = [copies.of(asset) if extension.gates(asset) else asset for asset in assets]
    gated = private_api.replaced(defs, assets=assets)
    return dg.Definitions.merge(gated, extension.added, dg.Definitions(resources={key: cdc}))


class Extension:
    """All that is needed beside the gating itself, which a component has to do in place."""

    @_collector_paused()
    def __init__(
        self,
        defs: dg.Definitions,
        cdc: CdcLintResource,
        resource_key: str | None,
        overrides: Overrides,
        translator: CdcLintTranslator | None = None,
        *,
        lineage: bool,
        sensor: bool | None,
        schedules: Mapping[Question, str | None],
        only: Container[dg.AssetKey] | None = None,
    ) -> None:
        """With `only`, no other asset is checked or gated."""
        private_api.verify()
        _refuse_unknowable(defs)
        asked = questions(cdc)
        _refuse_unanswerable(asked, sensor, schedules)
        report = ask(cdc, CONTRACT) if lineage and CONTRACT in asked else None
        translator = translator or CdcLintTranslator()
        linted = report.tables if isinstance(report, Report) else ()
        tables = WarehouseTables(linted or _tables_to_gate(cdc, asked, overrides))
        assets = private_api.resolve_assets([*(defs.assets or ()), *(defs.asset_checks or ())])
        feeds = plan_feeds(tables, assets, overrides, translator, only)
        _refuse_built_jobs(defs, feeds)
        drawing = draw(report, tables, feeds, translator)
        remarks = [] if drawing.whole else [_RELOAD]
        for warning in (*_unprotected(feeds), *remarks):
            warnings.warn(warning, stacklevel=5)

        contracts = Contracts(feeds, asked, cdc, resource_key, remarks)
        retries = any(asks_once(assets[key].spec) for key in feeds.guarded)
        sensor = retries and CONTRACT in asked if sensor is None else sensor
        self.gate = partial(gate, contracts)
        self.links = Links(drawing, feeds, defs)
        nodes = dg.Definitions(assets=[*drawing.nodes, *self.links.stubs()])
        checks = check_definitions(contracts, schedules, sensor, retries)
        self.added = dg.Definitions.merge(checks, nodes)
        # A gated copy would clash with the op of the same name that a finished job holds.
        taken = private_api.ops_in_built_jobs(defs)
        shared = {key for key in feeds.guarded if assets[key].definition.node_def.name in taken}
        self._guarded = feeds.gated.keys() | (feeds.guarded - shared)

    def gates(self, asset: object) -> bool:
        return isinstance(asset, dg.AssetsDefinition) and not self._guarded.isdisjoint(asset.keys)


def _tables_to_gate(
    cdc: CdcLintResource, asked: Container[Question], overrides: Overrides
) -> Sequence[WarehouseTable]:
    try:
        if tables := declared_tables(cdc, asked, overrides):
            return tables
        cause = "no sink DDL declares a table."
        if LIVE in asked:
            cause += " Loading connects to nothing, so name the tables in `feeds`."
    except InputError as error:
        cause = str(error)
    raise dg.DagsterInvalidDefinitionError(f"cdclint cannot tell which assets to gate: {cause}")


def _refuse_unknowable(defs: dg.Definitions) -> None:
    if taken := {job.name for job in defs.jobs or ()} & {CONTRACT.job, LIVE.job}:
        raise dg.DagsterInvalidDefinitionError(
            f"These definitions already have {min(taken)}. Add the contracts once, and list "
            "several pipelines as [[pipeline]] tables in cdclint.toml."
        )
    for asset in defs.assets or ():
        if not isinstance(asset, dg.AssetsDefinition | dg.AssetSpec | dg.SourceAsset):
            raise dg.DagsterInvalidDefinitionError(
                f"cdclint cannot gate a {type(asset).__name__}, whose assets are not known until "
                "later. Merge it in after with_cdc_contracts."
            )


def _refuse_unanswerable(
    asked: Container[Question], sensor: bool | None, schedules: Mapping[Question, str | None]
) -> None:
    needs = {
        CONTRACT: "`sensor` needs the connector's file",
        LIVE: "`live_schedule` needs an address, such as source_url",
        ROWS: "`rows_schedule` needs source_url and warehouse_url",
    }
    for question, wanted in ((CONTRACT, sensor), *schedules.items()):
        if wanted and question not in asked:
            raise dg.DagsterInvalidDefinitionError(f"cdclint: {needs[question]}.")


def _refuse_built_jobs(defs: dg.Definitions, feeds: Feeds) -> None:
    for job in private_api.built_jobs(defs):
        if keys := sorted(private_api.assets_in_job(job) & feeds.gated.keys()):
            raise dg.DagsterInvalidDefinitionError(
                f"cdclint cannot gate {listed(keys)} in the job {job.name}, which is already "
                "resolved. Pass the result of define_asset_job instead."
            )


def _unprotected(feeds: Feeds) -> Iterator[str]:
    if not feeds.gated:
        yield feeds.idleness
    elif feeds.unfed:
        yield (
            f"These sink tables feed no asset, so cdclint blocks nothing for them: "
            f"{', '.join(feeds.unfed)}. Give each its assets, or an empty list, in `feeds`."
        )
