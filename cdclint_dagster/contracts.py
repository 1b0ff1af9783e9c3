"""The run-time side: verdicts for a run, and the gate that acts on them."""

from collections.abc import Iterable, Iterator, Sequence

import dagster as dg

from cdclint_dagster import private_api
from cdclint_dagster.comparisons import last_comparison
from cdclint_dagster.feeds import Feeds
from cdclint_dagster.questions import CONTRACT, LIVE, ROWS, Question
from cdclint_dagster.resource import CdcLintResource, ask, blocking
from cdclint_dagster.verdicts import Verdict, Verdicts, failure
from cdclint_dagster.wrapping import BlockedAssets


class Contracts:
    def __init__(
        self,
        feeds: Feeds,
        questions: Sequence[Question],
        cdc: CdcLintResource,
        resource_key: str | None,
    ) -> None:
        """With a `resource_key`, a run uses that resource as the run configures it."""
        self.feeds = feeds
        self.questions = questions
        self.resource_keys = {resource_key} if resource_key else set()
        self._cdc = cdc
        self._resource_key = resource_key
        self._latest: dict[Question, tuple[str, Verdicts]] = {}

    def resource(self, context: dg.OpExecutionContext) -> CdcLintResource:
        return getattr(context.resources, self._resource_key) if self._resource_key else self._cdc

    def judge(
        self, context: dg.OpExecutionContext, question: Question, keys: Iterable[dg.AssetKey]
    ) -> list[Verdict]:
        return [self._verdicts(context, question).of(key) for key in sorted(keys)]

    def gate(self, context: dg.OpExecutionContext) -> BlockedAssets | None:
        """If only part of this step may run, its selection is narrowed to that part."""
        served = private_api.assets_served(context)
        keys = sorted(key for key in served if key in self.feeds.gated)
        verdicts = (
            each for question in self.questions for each in self._at_gate(context, question, keys)
        )
        broken = [verdict for verdict in verdicts if verdict.broken]
        if not broken:
            return None
        held = {verdict.key for verdict in broken}
        logged = private_api.take_logged(context)
        if served <= held or not private_api.can_narrow(context):
            return BlockedAssets(failure(broken, served), logged, partial=False)
        private_api.narrow(context, held)
        return BlockedAssets(failure(broken), logged, partial=True)

    def _at_gate(
        self, context: dg.OpExecutionContext, question: Question, keys: Iterable[dg.AssetKey]
    ) -> Iterator[Verdict]:
        for key in keys:
            check = dg.AssetCheckKey(key, question.check)
            if question is ROWS:
                if self.resource(context).block_on_rows:
                    yield Verdict.recorded(question, last_comparison(context, check))
                continue
            earlier = private_api.recorded(context, check)
            # Each step may be a process of its own, and need not query production again.
            if question is LIVE and earlier:
                yield Verdict.recorded(question, earlier)
                continue
            verdict = self._verdicts(context, question).of(key)
            if _is_news(context, earlier, verdict.evaluation()):
                verdict.log(context)
            yield verdict

    def _verdicts(self, context: dg.OpExecutionContext, question: Question) -> Verdicts:
        # Even a fingerprint reads every file, which is too much for each of a run's steps.
        latest = self._latest.get(question)
        if latest is None or latest[0] != context.run_id:
            cdc, feeds = self.resource(context), self.feeds
            unfed = feeds.unfed if question is CONTRACT else ()
            verdicts = Verdicts(question, ask(cdc, question), feeds.gated, blocking(cdc), unfed)
            latest = self._latest[question] = context.run_id, verdicts
        return latest[1]


def _is_news(
    context: dg.OpExecutionContext,
    earlier: dg.AssetCheckEvaluation | None,
    now: dg.AssetCheckEvaluation,
) -> bool:
    """A run holds each check once, unless its files change the outcome while it runs."""
    if earlier:
        return (earlier.passed, earlier.severity) != (now.passed, now.severity)
    # A job may leave the check out, and a re-execution does not repeat the checks' step.
    return not private_api.evaluates(context, now.asset_check_key)
