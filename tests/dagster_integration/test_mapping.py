"""Which assets are gated, what is drawn, and what is refused at load."""

import gc

import dagster as dg
import pytest

from cdclint_dagster import CdcLintResource, CdcLintTranslator, private_api, with_cdc_contracts
from tests.dagster_integration.shop import RULE, check_of, checked_keys, failures, materialize

pytestmark = pytest.mark.filterwarnings(
    "ignore:These sink tables feed no asset", "ignore:cdclint gates no asset"
)
Refused = dg.DagsterInvalidDefinitionError


def gated(shop, *assets, **options):
    return with_cdc_contracts(dg.Definitions(assets=list(assets)), shop.resource(), **options)


def parents(defs, key):
    node = defs.resolve_asset_graph().get(dg.AssetKey.from_user_string(key))
    return {each.to_user_string() for each in node.parent_keys}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("orders", {}),
        ("ORDERS", {"key_prefix": ["warehouse", "raw"]}),
        ("kafka_orders", {}),
        ("sales", {"metadata": {"dagster/table_name": "default.orders"}}),
        ("sales", {"deps": [dg.AssetKey(["raw", "orders"])]}),
    ],
)
def test_a_table_feeds_the_asset_that_is_named_after_it(shop, instance, name, options):
    materialize(gated(shop, shop.asset(name, **options), shop.asset("reorders")), instance)

    assert shop.ran() == ["reorders"]


def test_below_external_assets_the_nearest_materializable_ones_are_checked(shop):
    view = dg.AssetSpec("order_view", deps=["orders"])
    below = [shop.asset("revenue", deps=[view]), shop.asset("forecast", deps=["revenue"])]

    assert checked_keys(gated(shop, view, *below)) == {"revenue"}


def test_a_source_asset_stands_for_its_table(shop):
    @dg.observable_source_asset
    def orders():
        return dg.DataVersion("1")

    assert checked_keys(gated(shop, orders, shop.assets()[0])) == {"revenue"}


@pytest.mark.parametrize("table", ["orders", "kafka_orders"])
def test_feeds_replaces_the_assets_named_after_a_table(shop, instance, table):
    assets = shop.asset(table), shop.asset("sales", key_prefix="mart")

    materialize(gated(shop, *assets, feeds={table: ["mart/sales"]}), instance)

    assert shop.ran() == [table]


def test_a_translator_chooses_the_assets_and_dresses_the_nodes(shop):
    class Prefixed(CdcLintTranslator):
        def get_asset_key(self, table):
            return dg.AssetKey(f"stg_{table.name}")

        def get_asset_spec(self, node, default):
            return default.replace_attributes(key=["upstream", node.name])

    defs = gated(shop, *map(shop.asset, ["stg_orders", "stg_customers"]), translator=Prefixed())

    assert checked_keys(defs) == {"stg_orders", "stg_customers"}
    assert parents(defs, "stg_orders") == {"upstream/orders"}


def test_a_translator_may_choose_among_the_specs(shop):
    class Tagged(CdcLintTranslator):
        def get_fed_assets(self, table, specs):
            return [spec.key for spec in specs if spec.tags.get("reads") == table.name] or None

    assets = shop.asset("sales", tags={"reads": "orders"}), *shop.assets()

    assert checked_keys(gated(shop, *assets, translator=Tagged())) == {"sales", "ages"}


@pytest.mark.parametrize("key", [["mart", "sales"], dg.AssetKey(["mart", "sales"])])
def test_feeds_takes_keys_as_dagster_does(shop, key):
    defs = gated(shop, shop.asset("sales", key_prefix="mart"), feeds={"orders": [key]})

    assert checked_keys(defs) == {"mart/sales"}


@pytest.mark.parametrize(
    ("feeds", "message"),
    [
        ({"orders": ["revenu"]}, "no asset named revenu. Did you mean revenue"),
        ({"ordres": ["revenue"]}, "no sink table named ordres. Did you mean orders"),
    ],
)
def test_a_misspelt_mapping_fails_at_load_with_near_matches(shop, feeds, message):
    with pytest.raises(Refused, match=message):
        gated(shop, *shop.assets(), feeds=feeds)


@pytest.mark.filterwarnings("error:These sink tables feed no asset")
def test_an_empty_list_says_that_a_table_is_meant_to_feed_nothing(shop):
    assert checked_keys(gated(shop, shop.asset("orders"), feeds={"customers": []})) == {"orders"}


def test_unreadable_sink_ddl_fails_the_load(shop):
    cdc = shop.resource(migrations="migrations", connector="connector.json", sinks=["snik"])

    with pytest.raises(Refused, match=r"cannot tell which assets to gate.*snik"):
        shop.gated(*shop.assets(), cdc=cdc)
    assert gc.isenabled()


def test_sink_ddl_with_no_table_fails_the_load(shop):
    for table in ("orders", "customers"):
        shop.write(f"sink/{table}.sql", "-- To do\n")

    with pytest.raises(Refused, match="no sink DDL declares a table"):
        shop.gated(*shop.assets())


def test_a_misspelt_option_is_refused(shop):
    with pytest.raises(ValueError, match="failon"):
        shop.resource(failon="warning")


def test_lazy_definitions_are_refused(shop):
    with pytest.raises(TypeError, match="not LazyDefinitions"):
        with_cdc_contracts(dg.definitions(lambda: dg.Definitions()), shop.resource())


def test_options_may_come_from_the_environment(shop, instance, monkeypatch):
    monkeypatch.setenv("SHOP_ROOT", str(shop.root))
    cdc = CdcLintResource(
        project_dir=dg.EnvVar("SHOP_ROOT"),
        migrations="migrations",
        connector="connector.json",
        sinks=[dg.EnvVar("SHOP_SINK")],
    )
    with pytest.raises(Refused, match="SHOP_SINK to be set"):
        shop.gated(*shop.assets(), cdc=cdc)
    monkeypatch.setenv("SHOP_SINK", "sink")

    materialize(shop.gated(*shop.assets(), cdc=cdc), instance)

    assert shop.ran() == ["ages", "cohorts"]


def test_options_may_be_paths(shop, instance):
    cdc = CdcLintResource(
        project_dir=shop.root,
        migrations=shop.root / "migrations",
        connector=shop.root / "connector.json",
        sinks=[shop.root / "sink"],
        disable="toast-placeholder",
    )

    materialize(shop.gated(*shop.assets(), cdc=cdc), instance)

    assert shop.ran() == ["ages", "cohorts"]


def test_the_resource_keeps_the_name_that_it_was_given(shop, instance):
    cdc = shop.resource()

    materialize(shop.gated(*shop.assets(), cdc=cdc, resources={"cdc": 1, "lint": cdc}), instance)

    assert shop.ran() == ["ages", "cohorts"]
    with pytest.raises(Refused, match='Another resource is named "cdc"'):
        shop.gated(*shop.assets(), resources={"cdc": 1})


def test_contracts_are_added_once(shop):
    with pytest.raises(Refused, match="already have cdclint_checks"):
        with_cdc_contracts(shop.gated(*shop.assets()), shop.resource())


def test_a_job_that_already_holds_ungated_ops_is_refused(shop):
    assets = shop.assets()
    job = dg.Definitions(assets, jobs=[dg.define_asset_job("built")]).resolve_job_def("built")

    with pytest.raises(Refused, match="cannot gate ages, revenue in the job built"):
        shop.gated(*assets, jobs=[job])


def test_a_dagster_whose_internals_moved_is_refused_at_load(shop, monkeypatch):
    monkeypatch.setattr(private_api, "_NEEDED_IN_A_RUN", ["dagster:AssetsDefinition.moved"])

    with pytest.raises(Refused, match=r"internals differ.*cdc\.require"):
        shop.gated(*shop.assets())


def test_a_private_call_that_fails_only_in_a_run_still_stops_the_asset(shop, instance, monkeypatch):
    defs = shop.gated(*shop.assets())
    monkeypatch.setattr(dg.DagsterInstance, "get_latest_asset_check_evaluation_record", None)

    assert "internals differ" in str(materialize(defs, instance, "revenue").all_events)
    assert shop.ran() == []


def test_sources_and_topics_are_drawn_upstream_with_kinds_and_columns(shop):
    defs = gated(shop, *shop.assets())
    drawn, key = [], "orders"
    while above := parents(defs, key):
        [key] = above
        spec = defs.resolve_asset_graph().get(dg.AssetKey.from_user_string(key)).to_asset_spec()
        schema = spec.metadata["dagster/column_schema"]
        drawn.append((key, *spec.kinds, [column.name for column in schema.columns]))

    assert drawn == [
        ("cdc/clickhouse/kafka_orders", "clickhouse", ["id", "total", "__deleted"]),
        ("cdc/kafka/shop.public.orders", "kafka", ["id", "__deleted"]),
        ("cdc/postgres/public.orders", "postgres", ["id", "total"]),
    ]


@pytest.mark.parametrize(
    "connector", ["{", '{"connector.class": "io.debezium.connector.postgresql.PostgresConnector"}']
)
def test_a_load_with_a_broken_connector_draws_what_the_sink_ddl_gives(shop, instance, connector):
    shop.write("connector.json", connector)

    with pytest.warns(UserWarning, match="could not draw.*reload"):
        defs = gated(shop, *shop.assets())

    assert parents(defs, "orders") == {"cdc/clickhouse/kafka_orders"}
    assert parents(defs, "cdc/clickhouse/kafka_orders") == {"cdc/kafka/shop.public.orders"}
    shop.mend()
    assert materialize(defs, instance, "revenue").success
    assert "reload the code location" in check_of(instance, "revenue").description


def test_a_replica_is_drawn_apart_from_its_source_table(shop):
    shop.write("replica.sql", "CREATE TABLE public.orders (id bigint PRIMARY KEY);")
    cdc = shop.resource(
        migrations="migrations", connector="connector.json", sinks=["postgres:replica.sql"]
    )

    defs = with_cdc_contracts(
        dg.Definitions([shop.asset("sales")]), cdc, feeds={"orders": ["sales"]}
    )

    assert parents(defs, "sales") == {"cdc/sink/postgres/public.orders"}
    assert parents(defs, "cdc/kafka/shop.public.orders") == {"cdc/postgres/public.orders"}


def test_lineage_can_be_left_out(shop):
    assert parents(gated(shop, *shop.assets(), lineage=False), "orders") == set()


@pytest.mark.parametrize(("deps", "tables"), [(["orders"], []), ([], ["orders"])])
def test_require_is_the_gate_as_a_plain_call(shop, instance, deps, tables):
    @dg.asset(deps=deps)
    def revenue(context: dg.AssetExecutionContext, cdc: CdcLintResource):
        cdc.require(context, tables)
        shop.note("revenue")

    defs = dg.Definitions([revenue], resources={"cdc": shop.resource()})

    assert RULE in failures(materialize(defs, instance))["revenue"]
    assert not check_of(instance, "revenue").passed
    assert shop.ran() == []
    shop.mend()
    assert materialize(defs, instance).success


def test_an_asset_that_calls_require_can_be_called_in_a_unit_test(shop):
    @dg.asset
    def orders(context: dg.AssetExecutionContext, cdc: CdcLintResource):
        cdc.require(context)
        return 1

    with pytest.raises(dg.Failure, match=RULE):
        orders(dg.build_asset_context(), shop.resource())
    shop.mend()
    assert orders(dg.build_asset_context(), shop.resource()) == 1


@pytest.mark.parametrize(
    ("tables", "message"),
    [("orders", RULE), (["ordres"], "Did you mean orders"), ([], "pass tables=")],
)
def test_require_stops_a_plain_op(shop, tables, message):
    @dg.op
    def export(context: dg.OpExecutionContext):
        shop.resource().require(context, tables)

    @dg.job
    def nightly():
        export()

    assert message in failures(nightly.execute_in_process(raise_on_error=False))["export"]
