"""Has an eager asset requested again once a block is lifted.

A condition cannot tell an amber check from a red one, so the checks' step gives the signal: it
materializes the pipeline's node.
"""

from collections.abc import Iterable
from typing import Any

import dagster as dg

from cdclint_dagster import private_api
from cdclint_dagster.verdicts import PIPELINE_KEY, Verdict, listed

_Condition = dg.AutomationCondition
_TRIGGER = "newly_missing"
"""The part of `eager()` and `on_missing()` that is widened. Their other parts still apply."""


def asks_once(spec: dg.AssetSpec) -> bool:
    """Whether the asset's condition would count a blocked run as having handled its request."""
    condition = spec.automation_condition
    return condition is not None and private_api.has_part(condition, _TRIGGER)


def retrying(condition: Any) -> Any:
    signal: Any = _Condition.asset_matches(PIPELINE_KEY, _Condition.newly_updated())
    lifted = (_Condition.execution_failed() & signal).with_label("cdc_block_lifted")
    return condition.replace(_TRIGGER, _Condition.newly_missing() | lifted)


def signal_lifted(context: dg.OpExecutionContext, verdicts: Iterable[Verdict]) -> None:
    """Call it before the verdicts are logged, while the last results are those of earlier runs."""
    lifted = [each.key for each in verdicts if not each.broken and _was_broken(context, each)]
    if lifted:
        description = f"No longer blocked: {listed(lifted)}."
        context.log_event(dg.AssetMaterialization(PIPELINE_KEY, description))


def _was_broken(context: dg.OpExecutionContext, now: Verdict) -> bool:
    last = private_api.completed(context, dg.AssetCheckKey(now.key, now.question.check), most=1)
    return any(Verdict.recorded(now.question, each).broken for _, each in last)
