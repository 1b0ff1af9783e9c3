"""The verdicts of a run, each worked out and recorded once."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

import dagster as dg

from cdclint_dagster import private_api
from cdclint_dagster.comparisons import last_comparison
from cdclint_dagster.feeds import Feeds
from cdclint_dagster.questions import CONTRACT, LIVE, Question
from cdclint_dagster.resource import CdcLintResource, ask
from cdclint_dagster.verdicts import PIPELINE_KEY, Verdict, Verdicts


class Contracts:
    def __init__(
        self,
        feeds: Feeds,
        questions: Sequence[Question],
        cdc: CdcLintResource,
        resource_key: str | None,
        remarks: Sequence[str],
    ) -> None:
        """With a `resource_key`, a run uses that resource as the run configures it.

        The `remarks` are about the load, and end each `cdc_contract` check.
        """
        self.feeds, self.questions, self.cdc = feeds, questions, cdc
        self.resource_keys = {resource_key} if resource_key else set()
        self._resource_key, self._remarks = resource_key, remarks
        self._latest: dict[Question, tuple[str, Verdicts]] = {}

    def resource(self, context: dg.OpExecutionContext) -> CdcLintResource:
        return getattr(context.resources, self._resource_key) if self._resource_key else self.cdc

    def judge(
        self, context: dg.OpExecutionContext, question: Question, keys: Iterable[dg.AssetKey]
    ) -> list[Verdict]:
        return [self._verdict(context, question, key) for key in sorted(keys)]

    def broken(
        self, context: dg.OpExecutionContext, keys: Set[dg.AssetKey], own: bool = False
    ) -> list[Verdict]:
        """What holds these assets back. A step records only the checks of its `own` assets."""
        gated = sorted(self.feeds.gated.keys() & keys)
        on_rows = self.resource(context).block_on_rows
        holding = (question for question in self.questions if question.holds(on_rows))
        verdicts = (self._at_gate(context, each, key, own) for each in holding for key in gated)
        return [verdict for verdict in verdicts if verdict.broken]

    def _at_gate(
        self, context: dg.OpExecutionContext, question: Question, key: dg.AssetKey, own: bool
    ) -> Verdict:
        check = dg.AssetCheckKey(key, question.check)
        if not question.in_every_run:
            return Verdict.recorded(question, last_comparison(context, check))
        earlier = private_api.recorded(context, check)
        # Each step may be a process of its own, and need not query production again.
        if earlier and (question is LIVE or not own):
            return Verdict.recorded(question, earlier)
        verdict = self._verdict(context, question, key)
        if own and _is_news(context, earlier, verdict.evaluation()):
            verdict.log(context)
        return verdict

    def _verdict(
        self, context: dg.OpExecutionContext, question: Question, key: dg.AssetKey
    ) -> Verdict:
        """With what the load found, which no report holds."""
        verdict, feeds = self._verdicts(context, question).of(key), self.feeds
        if key == PIPELINE_KEY and not feeds.gated:
            details = [feeds.idleness, *verdict.details]
            verdict = replace(verdict, broken=True, headline="No asset is gated.", details=details)
        elif key == PIPELINE_KEY and feeds.unfed and question is CONTRACT:
            unfed = f"sink tables that feed no asset: {', '.join(feeds.unfed)}"
            verdict = replace(verdict, details=[*verdict.details, unfed])
        return replace(verdict, remarks=self._remarks) if question is CONTRACT else verdict

    def _verdicts(self, context: dg.OpExecutionContext, question: Question) -> Verdicts:
        # Even a fingerprint reads every file, which is too much for each of a run's steps.
        latest = self._latest.get(question)
        if latest is None or latest[0] != context.run_id:
            cdc = self.resource(context)
            verdicts = Verdicts(question, ask(cdc, question), self.feeds.gated, cdc)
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
