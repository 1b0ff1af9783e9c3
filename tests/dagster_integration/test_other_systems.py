"""Each kind of source and transport is drawn as itself, and its faults reach the gate."""

from pathlib import Path

import dagster as dg
import pytest

from cdclint import Project
from cdclint_dagster import CdcLintResource, with_cdc_contracts
from tests.dagster_integration.shop import materialize

CORPUS = Path(__file__).parents[2] / "corpus"


@pytest.mark.filterwarnings("ignore:These sink tables feed no asset")
@pytest.mark.parametrize(
    ("case", "kind", "built"),
    [
        ("sqlserver-column-after-the-capture-instance", "sqlserver", False),
        ("oracle-supplemental-logging-dropped", "oracle", False),
        ("polling-query-leaves-a-column-out", "kafka", False),
        ("conduit-added-column", "conduit", False),
        ("rabbitmq-default-delivery-limit", "rabbitmq", True),
        ("no-migrations-lists-against-reads", "postgres", False),
    ],
)
def test_an_asset_below_the_sink_is_drawn_and_gated(shop, instance, case, kind, built):
    feeds = {table.name: ["report"] for table in Project(CORPUS / case).warehouse()}
    cdc = CdcLintResource(project_dir=CORPUS / case)

    defs = with_cdc_contracts(dg.Definitions([shop.asset("report")]), cdc, feeds=feeds)

    graph = defs.resolve_asset_graph()
    assert any(kind in node.kinds for node in graph.asset_nodes)
    assert graph.get(dg.AssetKey("report")).parent_keys
    assert materialize(defs, instance).success == built
    assert shop.ran() == ["report"] * built
