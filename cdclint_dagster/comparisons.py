"""What the `cdc_rows` checks found earlier, for the runs that compare no rows."""

from datetime import UTC, datetime

import dagster as dg

from cdclint_dagster import private_api
from cdclint_dagster.questions import ROWS

_NONE_YET = f"**The rows have not been compared yet.** The job `{ROWS.job}` compares them."
_REPEATED = "This run compared no rows, and repeats the result of"


def last_comparison(
    context: dg.OpExecutionContext, check: dg.AssetCheckKey
) -> dg.AssetCheckEvaluation:
    """Worded to be logged again: with its time, and without counts, which would plot twice."""
    results = private_api.completed(context, check)
    if not results:
        return dg.AssetCheckEvaluation(check.asset_key, check.name, True, description=_NONE_YET)
    # An attempt that reached no database, which has no metadata, does not clear a difference.
    error = dg.AssetCheckSeverity.ERROR
    decided = [each for each in results if each[1].metadata or each[1].severity is error]
    timestamp, last = decided[0] if decided and not decided[0][1].passed else results[0]
    description = last.description or ""
    if not description.rpartition("\n")[2].startswith(_REPEATED):
        compared = datetime.fromtimestamp(timestamp, UTC)
        description += f"\n\n{_REPEATED} {compared:%Y-%m-%d %H:%M} UTC."
    return dg.AssetCheckEvaluation(
        check.asset_key,
        check.name,
        last.passed,
        severity=last.severity,
        description=description,
        metadata={"counts": "in the run that compared the rows"} if last.metadata else None,
    )
