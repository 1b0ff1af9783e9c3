"""The run-time side: verdicts for a run, and the gate that acts on them."""

from collections.abc import Iterable

import dagster as dg

from cdclint_dagster import private_api
from cdclint_dagster.feeds import Feeds
from cdclint_dagster.resource import CdcLintResource, take_snapshot
from cdclint_dagster.verdicts import Verdict, Verdicts, failure
from cdclint_dagster.wrapping import BlockedAssets


class Contracts:
    def __init__(self, feeds: Feeds, cdc: CdcLintResource, resource_key: str | None) -> None:
        """With a `resource_key`, a run uses that resource as the run configures it."""
        self.feeds = feeds
        self.resource_keys = {resource_key} if resource_key else set()
        self._cdc = cdc
        self._resource_key = resource_key
        self._latest: tuple[str, Verdicts] | None = None

    def judge(self, context: dg.OpExecutionContext, keys: Iterable[dg.AssetKey]) -> list[Verdict]:
        return [self._verdicts(context).of(key) for key in sorted(keys)]

    def gate(self, context: dg.OpExecutionContext) -> BlockedAssets | None:
        """If only part of this step may run, its selection is narrowed to that part."""
        served = private_api.assets_served(context)
        verdicts = self.judge(context, (key for key in served if key in self.feeds.gated))
        for verdict in verdicts:
            if _is_news(context, verdict.evaluation()):
                verdict.log(context)
        broken = [verdict for verdict in verdicts if verdict.broken]
        if not broken:
            return None
        held = {verdict.key for verdict in broken}
        logged = private_api.take_logged(context)
        if served <= held or not private_api.can_narrow(context):
            return BlockedAssets(failure(broken, served), logged, partial=False)
        private_api.narrow(context, held)
        return BlockedAssets(failure(broken), logged, partial=True)

    def _verdicts(self, context: dg.OpExecutionContext) -> Verdicts:
        # Even a fingerprint reads every file, which is too much for each of a run's steps.
        latest = self._latest
        if latest is None or latest[0] != context.run_id:
            key = self._resource_key
            cdc = getattr(context.resources, key) if key else self._cdc
            outcome = take_snapshot(cdc).lint()
            verdicts = Verdicts(outcome, self.feeds.gated, cdc.block_by_column, self.feeds.unfed)
            latest = self._latest = context.run_id, verdicts
        return latest[1]


def _is_news(context: dg.OpExecutionContext, now: dg.AssetCheckEvaluation) -> bool:
    """A run holds each check once, unless its files change the outcome while it runs."""
    if earlier := private_api.recorded(context, now.asset_check_key):
        return (earlier.passed, earlier.severity) != (now.passed, now.severity)
    # A job may leave the check out, and a re-execution does not repeat the checks' step.
    return not private_api.evaluates(context, now.asset_check_key)
