"""Decides which of a step's assets may not be built, just before its function runs."""

from collections.abc import Collection, Iterable, Iterator, Set
from functools import partial
from typing import Any

import dagster as dg

from cdclint_dagster import private_api
from cdclint_dagster.contracts import Contracts
from cdclint_dagster.questions import CONTRACT
from cdclint_dagster.verdicts import Verdict, failure
from cdclint_dagster.wrapping import BlockedAssets


def gate(contracts: Contracts, context: dg.OpExecutionContext) -> BlockedAssets | None:
    """If only part of this step may run, its selection is narrowed to that part."""
    served, outputs = private_api.assets_served(context), private_api.asset_outputs(context)
    own = contracts.broken(context, served, own=True)
    above = contracts.broken(context, _unawaited(contracts, context, served, outputs.values()))
    held = {each.key for each in own} | served & contracts.feeds.below(each.key for each in above)
    left_out = set(outputs.values()).difference(context.assets_def.keys)
    unselected = list(_broken_in_files(contracts, context, left_out))
    if not held and not unselected:
        return None
    logged, broken = private_api.take_logged(context), [*own, *above]
    if held and (served <= held or not private_api.can_narrow(context)):
        return BlockedAssets(failure(broken, served), logged, screen=None)
    if held:
        private_api.narrow(context, held)
    barred = held | {each.key for each in unselected}
    screen = partial(_screen, outputs, barred, [*broken, *unselected])
    return BlockedAssets(failure(broken, held) if held else None, logged, screen)


def _unawaited(
    contracts: Contracts,
    context: dg.OpExecutionContext,
    served: Set[dg.AssetKey],
    same_op: Iterable[dg.AssetKey],
) -> set[dg.AssetKey]:
    """The gated assets above a parent that the run leaves out, for which Dagster does not wait."""
    feeds, cdc = contracts.feeds, contracts.resource(context)
    in_run = private_api.assets_in_job(context.job_def)
    parents = {parent for key in served & feeds.guarded for parent in feeds.assets[key].parents}
    above = feeds.above(parents - in_run)
    if cdc.block_by_column:  # The models' own checks say which of them read a broken column.
        above = above.difference(same_op)
    return above if cdc.block_downstream else above & in_run


def _broken_in_files(
    contracts: Contracts, context: dg.OpExecutionContext, keys: Set[dg.AssetKey]
) -> Iterator[Verdict]:
    """No running system is asked about assets that the step was not told to build."""
    if CONTRACT in contracts.questions:
        verdicts = contracts.judge(context, CONTRACT, contracts.feeds.gated.keys() & keys)
        yield from (each for each in verdicts if each.broken)


def _screen(
    outputs: dict[str, dg.AssetKey],
    barred: Collection[dg.AssetKey],
    broken: list[Verdict],
    event: Any,
) -> Any:
    """Passes on what the function yields, and stops one that builds a blocked asset anyway."""
    key = outputs.get(event.output_name) if isinstance(event, dg.Output) else None
    if isinstance(event, dg.MaterializeResult | dg.AssetMaterialization):
        key = event.asset_key
    if key is None or key not in barred:
        return event
    raise dg.Failure(
        f"This step yielded {key.to_user_string()}, which is blocked and not in its selection, so "
        "it may have written wrong data. With can_subset=True, compute only what "
        "context.selected_asset_keys holds; with dbt, pass context=context to dbt.cli.\n\n"
        f"{failure(broken, barred).description}",
        allow_retries=False,
    )
