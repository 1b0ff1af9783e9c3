"""A broken source stops the models that it feeds, and the rest of the dbt step builds."""

import dagster as dg
import pytest

from tests.dagster_integration.dbt_project import MODELS
from tests.dagster_integration.shop import check_of, checked_keys, failures, materialize

HEALTHY = {"stg_customers", "ages"}
BROKEN = "order_count, order_ids, revenue, stg_orders"


@pytest.fixture
def gated(dbt_project, shop, built):
    from dagster_dbt import DbtCliResource, dbt_assets

    @dbt_assets(manifest=dbt_project / "target/manifest.json")
    def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
        yield from dbt.cli(["build"], context=context).stream()

    def gate(**options):
        resources = {"dbt": DbtCliResource(project_dir=dbt_project)}
        return shop.gated(models, cdc=shop.resource(**options), resources=resources)

    return gate


@pytest.fixture
def manifest(dbt_project):
    return str(dbt_project / "target/manifest.json")


def materialized(result):
    return {each.asset_key.to_user_string() for each in result.get_asset_materialization_events()}


def test_checks_land_on_the_keys_that_dagster_dbt_uses(gated, manifest):
    assert checked_keys(gated()) == checked_keys(gated(dbt=manifest)) == {*MODELS}


def test_a_broken_source_blocks_its_models_and_their_children(gated, built, instance):
    result = materialize(gated(), instance)

    assert built() == materialized(result) == HEALTHY
    assert f"Blocked: {BROKEN}." in failures(result)["models"]
    assert f"holds back: {BROKEN}" in check_of(instance, "revenue").description
    tested = {each.check_name for each in result.get_asset_check_evaluations()}
    assert tested - {"cdc_contract"} == {"unique_stg_customers_id"}


def test_a_child_model_selected_alone_is_blocked(gated, built, instance):
    assert "Blocked: revenue." in failures(materialize(gated(), instance, "revenue"))["models"]
    assert built() == set()


def test_blocking_by_column_builds_a_model_that_reads_no_broken_column(
    gated, built, shop, manifest, instance
):
    defs = gated(dbt=manifest, block_by_column=True)
    shop.mend()
    assert materialize(defs, instance).success
    assert built() == {*MODELS}
    shop.capture("id")

    result = materialize(defs, instance)

    assert materialized(result) == {*HEALTHY, "order_ids", "order_count"}
    assert check_of(instance, "order_ids").passed
    assert "holds back: revenue, stg_orders" in check_of(instance, "stg_orders").description


@pytest.mark.parametrize("option", ["dbt", "block_by_column"])
def test_blocking_by_column_needs_both_the_option_and_the_manifest(
    gated, manifest, instance, option
):
    defs = gated(**{option: manifest if option == "dbt" else True})

    assert "Blocked: order_ids." in failures(materialize(defs, instance, "order_ids"))["models"]


@pytest.mark.filterwarnings("ignore:These sink tables feed no asset")
def test_a_model_of_another_code_location_gates_the_asset_below_it(shop, manifest, instance):
    assets = shop.asset("forecast", deps=["revenue"]), shop.asset("cohorts", deps=["ages"])

    materialize(shop.gated(*assets, cdc=shop.resource(dbt=manifest)), instance)

    assert shop.ran() == ["cohorts"]
