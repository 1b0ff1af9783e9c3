"""The run-time side: verdicts for a run, and the gate that acts on them."""

import dagster as dg

from cdclint_dagster import private_api
from cdclint_dagster.feeds import Feeds
from cdclint_dagster.resource import CdcLintResource, take_snapshot
from cdclint_dagster.verdicts import Verdict, Verdicts, failure


class Contracts:
    def __init__(self, feeds: Feeds, cdc: CdcLintResource, resource_key: str | None) -> None:
        """With a `resource_key`, a run uses that resource as the run configures it."""
        self.feeds = feeds
        self.resource_keys = {resource_key} if resource_key else set()
        self._cdc = cdc
        self._resource_key = resource_key
        self._latest: tuple[str, Verdicts] | None = None

    def record(self, context: dg.OpExecutionContext, keys: list[dg.AssetKey]) -> list[Verdict]:
        """Log the check of each asset, and return the verdicts of the broken ones."""
        verdicts = [self._verdicts(context).of(key) for key in keys]
        for verdict in verdicts:
            verdict.log(context)
        return [verdict for verdict in verdicts if verdict.broken]

    def gate(self, context: dg.OpExecutionContext) -> dg.Failure | None:
        """Raise if nothing in this step may run.

        If part of it may, select only that part and return the failure to raise after it.
        """
        served = private_api.assets_served(context)
        # Passes are recorded too: a re-execution does not repeat the checks' own step.
        broken = self.record(context, sorted(key for key in served if key in self.feeds.gated))
        if not broken:
            return None
        held = {verdict.key for verdict in broken}
        if served <= held or not private_api.can_narrow(context):
            raise failure(broken, served)
        private_api.narrow(context, held)
        return failure(broken)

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
