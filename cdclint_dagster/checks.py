"""The one step that evaluates every check, the job that runs it, and that job's sensor."""

from collections.abc import Iterator

import dagster as dg

from cdclint import Project
from cdclint_dagster import private_api
from cdclint_dagster.contracts import Contracts
from cdclint_dagster.resource import CdcLintResource, project_arguments
from cdclint_dagster.verdicts import CHECK_NAME, PIPELINE_KEY, failure

JOB_NAME = "cdclint_checks"
_IO_MANAGER = "cdclint_io_manager"
"""The checks store nothing, and must not need the credentials of the user's IO manager."""


def build_checks(contracts: Contracts) -> dg.AssetChecksDefinition:
    """An op with no inputs, so that it neither waits for an asset nor is skipped with one."""
    outputs = {key: f"check_{n}" for n, key in enumerate([PIPELINE_KEY, *contracts.feeds.gated])}

    @dg.op(
        name="cdclint_contracts",
        description="Lints the CDC pipeline's files.",
        out={
            name: dg.Out(dg.Nothing, is_required=False, io_manager_key=_IO_MANAGER)
            for name in outputs.values()
        },
        required_resource_keys=contracts.resource_keys,
    )
    def evaluate(context: dg.OpExecutionContext) -> Iterator[dg.Output[None]]:
        keys = sorted(check.asset_key for check in context.selected_asset_check_keys)
        # "Materialize all" never selects the pipeline's check, which would look green unevaluated.
        everything = contracts.feeds.gated.keys() <= {*keys}
        verdicts = contracts.judge(context, {PIPELINE_KEY, *keys} if everything else keys)
        for verdict in verdicts:
            verdict.log(context)
        for key in keys:
            yield dg.Output(None, outputs[key])
        # Failing here would also hold back the children of every healthy asset, so an asset in
        # the run is left to its gate, and a finding that concerns no asset stops none.
        in_run = private_api.assets_in_job(context.job_def)
        enforced = {*keys} - in_run - {PIPELINE_KEY} if in_run else {*keys}
        if failed := [each for each in verdicts if each.broken and each.key in enforced]:
            raise failure(failed)

    return private_api.checks_without_inputs(
        evaluate,
        {name: _check_spec(key) for key, name in outputs.items()},
        {_IO_MANAGER: dg.FilesystemIOManager()},
    )


def _check_spec(key: dg.AssetKey) -> dg.AssetCheckSpec:
    if key == PIPELINE_KEY:
        description = "cdclint's findings that concern no asset."
        return dg.AssetCheckSpec(CHECK_NAME, asset=key, description=description)
    description = "Stops this asset unless the migrations, the connector and the sink DDL agree."
    return dg.AssetCheckSpec(CHECK_NAME, asset=key, description=description, blocking=True)


def pipeline_spec() -> dg.AssetSpec:
    return dg.AssetSpec(
        PIPELINE_KEY,
        group_name="cdc_pipeline",
        description="Its check holds the findings that concern no other asset.",
    )


def build_job(checks: dg.AssetChecksDefinition) -> private_api.AssetJob:
    return dg.define_asset_job(
        JOB_NAME,
        selection=dg.AssetSelection.checks(checks),
        description="Evaluates every CDC contract, and fails if one is broken.",
    )


def build_sensor(job: private_api.AssetJob, cdc: CdcLintResource) -> dg.SensorDefinition:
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
