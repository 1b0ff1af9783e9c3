"""Pipelines with no Kafka in them are drawn, and gate their assets."""

import dagster as dg
import pytest

from cdclint_dagster import CdcLintResource, with_cdc_contracts
from tests.support.corpus import CORPUS, lay_out


@pytest.mark.parametrize(
    ("case", "name", "topic"),
    [
        ("conduit-added-column", "claims", ["cdc", "conduit", "cover_copy_claims"]),
        ("rabbitmq-key-matches-no-binding", "indexer", ["cdc", "rabbitmq", "ins.public.claims"]),
    ],
)
def test_the_asset_is_blocked_until_the_repair(tmp_path, case, name, topic):
    @dg.asset(name=name)
    def reader(): ...

    def definitions(repaired):
        lay_out(CORPUS / case, tmp_path, repaired)
        cdc = CdcLintResource(project_dir=str(tmp_path))
        return with_cdc_contracts(dg.Definitions(assets=[reader]), cdc)

    def runs(defs):
        job = defs.resolve_implicit_global_asset_job_def()
        result = job.execute_in_process(asset_selection=[reader.key], raise_on_error=False)
        return bool(result.get_asset_materialization_events())

    assert not runs(definitions(repaired=False))
    repaired = definitions(repaired=True)
    assert runs(repaired)
    assert dg.AssetKey(topic) in repaired.resolve_asset_graph().get(reader.key).parent_keys
