"""The three questions that cdclint answers, each with a check on every gated asset and a job."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Question:
    method: str
    """The method of `cdclint.Project` that answers it."""
    command: str
    check: str
    check_description: str
    job: str
    job_description: str
    subject: str
    """What the check's headline speaks of."""
    broken: str
    sound: str
    in_every_run: bool = True
    """False for one that costs too much, and is asked only in a run of checks alone."""

    def holds(self, block_on_rows: bool) -> bool:
        """Whether a failed check holds its asset back."""
        return self.in_every_run or block_on_rows


CONTRACT = Question(
    method="lint",
    command="cdclint",
    check="cdc_contract",
    check_description=(
        "Stops this asset unless the migrations, the connector and the sink DDL agree."
    ),
    job="cdclint_checks",
    job_description="Evaluates every CDC contract, and fails if one is broken.",
    subject="The CDC contract",
    broken="The CDC contract is broken.",
    sound="The source, the connector and the sink agree.",
)
LIVE = Question(
    method="live",
    command="cdclint live",
    check="cdc_live",
    check_description="Stops this asset while the running pipeline that feeds it is broken.",
    job="cdclint_live",
    job_description="Checks the running systems, and fails if one is broken.",
    subject="The running pipeline",
    broken="The running pipeline is broken.",
    sound="The running pipeline is sound.",
)
ROWS = Question(
    method="reconcile",
    command="cdclint reconcile",
    check="cdc_rows",
    check_description="Compares this asset's rows with the source's, in a run of checks alone.",
    job="cdclint_rows",
    job_description="Compares the rows of each sink table with those of its source.",
    subject="The comparison of rows",
    broken="The warehouse's rows differ from the source's.",
    sound="The warehouse has the source's rows.",
    in_every_run=False,
)
QUESTIONS = (CONTRACT, LIVE, ROWS)
