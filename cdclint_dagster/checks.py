"""The one step that evaluates every check, the jobs that run it, and a sensor."""

from collections.abc import Iterator, Mapping
from functools import partial

import dagster as dg

from cdclint import Project
from cdclint_dagster import private_api
from cdclint_dagster.comparisons import last_comparison
from cdclint_dagster.contracts import Contracts
from cdclint_dagster.questions import CONTRACT, Question
from cdclint_dagster.resource import CdcLintResource, project_arguments
from cdclint_dagster.retries import signal_lifted
from cdclint_dagster.verdicts import PIPELINE_KEY, Verdict, failure, is_blocking

_IO_MANAGER = "cdclint_io_manager"
"""The checks store nothing, and must not need the credentials of the user's IO manager."""


def check_definitions(
    contracts: Contracts, schedules: Mapping[Question, str | None], sensor: bool, retries: bool
) -> dg.Definitions:
    """With `retries`, some asset's condition waits to hear that a block is lifted."""
    checks = _build_checks(contracts, retries)
    jobs = {}
    for each in contracts.questions:
        keys = sorted(key for key in checks.check_keys if key.name == each.check)
        selection = dg.AssetSelection.checks(*keys)
        jobs[each] = dg.define_asset_job(each.job, selection, description=each.job_description)
    scheduled = partial(dg.ScheduleDefinition, default_status=dg.DefaultScheduleStatus.RUNNING)
    description = "Its check holds the findings that concern no other asset."
    return dg.Definitions(
        assets=[dg.AssetSpec(PIPELINE_KEY, group_name="cdc_pipeline", description=description)],
        asset_checks=[checks],
        jobs=jobs.values(),
        schedules=[scheduled(job=jobs[q], cron_schedule=at) for q, at in schedules.items() if at],
        sensors=[_build_sensor(jobs[CONTRACT], contracts.cdc)] if sensor else [],
    )


def _build_checks(contracts: Contracts, retries: bool) -> dg.AssetChecksDefinition:
    """An op with no inputs, so that it neither waits for an asset nor is skipped with one."""
    keys = [PIPELINE_KEY, *contracts.feeds.gated]
    specs = [_check_spec(question, key) for question in contracts.questions for key in keys]
    outputs = {spec.key: f"check_{number}" for number, spec in enumerate(specs)}

    @dg.op(
        name="cdclint_contracts",
        description="Checks the CDC pipeline.",
        tags={"dagster/priority": "1"},  # The gates then find its results, and need not ask again.
        out={
            name: dg.Out(dg.Nothing, is_required=False, io_manager_key=_IO_MANAGER)
            for name in outputs.values()
        },
        required_resource_keys=contracts.resource_keys,
    )
    def evaluate(context: dg.OpExecutionContext) -> Iterator[dg.Output[None]]:
        in_run, failed = private_api.assets_in_job(context.job_def), []
        for question in contracts.questions:
            selected = context.selected_asset_check_keys
            checks = sorted(check for check in selected if check.name == question.check)
            # Dagster adds an asset's checks to every run of it, which must not pay for this one.
            # Left out, it would lose its last result, and show red if any step of the run failed.
            if in_run and not question.in_every_run:
                for check in checks:
                    context.log_event(last_comparison(context, check))  # type: ignore[arg-type]
            elif checks:
                assets = {each.asset_key for each in checks}
                failed += _evaluate(context, contracts, question, assets, retries)
            yield from (dg.Output(None, outputs[check]) for check in checks)
        # Failing here would also hold back the children of every healthy asset, so an asset in
        # the run is left to its gate, and a finding that concerns no asset stops none.
        spared = in_run | {PIPELINE_KEY} if in_run else ()
        if enforced := [each for each in failed if each.key not in spared]:
            raise failure(enforced)

    by_output = {outputs[spec.key]: spec for spec in specs}
    resources = {_IO_MANAGER: dg.FilesystemIOManager()}
    return private_api.checks_without_inputs(evaluate, by_output, resources)


def _evaluate(
    context: dg.OpExecutionContext,
    contracts: Contracts,
    question: Question,
    keys: set[dg.AssetKey],
    retries: bool,
) -> list[Verdict]:
    """Logs the checks, and gives those that hold their asset back."""
    # "Materialize all" never selects the pipeline's check, which would look green unevaluated.
    everything = contracts.feeds.gated.keys() <= keys
    verdicts = contracts.judge(context, question, {PIPELINE_KEY, *keys} if everything else keys)
    holds = question.holds(contracts.resource(context).block_on_rows)
    if holds and retries:
        signal_lifted(context, (each for each in verdicts if each.key != PIPELINE_KEY))
    for verdict in verdicts:
        verdict.log(context)
    return [each for each in verdicts if holds and each.broken and each.key in keys]


def _check_spec(question: Question, key: dg.AssetKey) -> dg.AssetCheckSpec:
    elsewhere = "cdclint's findings that concern no asset."
    return dg.AssetCheckSpec(
        question.check,
        asset=key,
        description=elsewhere if key == PIPELINE_KEY else question.check_description,
        blocking=is_blocking(question, key),
    )


def _build_sensor(job: private_api.AssetJob, cdc: CdcLintResource) -> dg.SensorDefinition:
    @dg.sensor(
        name="cdclint_files_changed",
        job=job,
        description="Runs the CDC contract checks when a file that they read changes.",
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def files_changed(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        fingerprint = Project(**project_arguments(cdc)).fingerprint()
        if fingerprint == context.cursor:
            return dg.SkipReason("No contract file has changed.")
        context.update_cursor(fingerprint)
        # No run key: files that return to an earlier state need checking again.
        return dg.RunRequest()

    return files_changed
