"""The added nodes and checks never change when an asset is requested."""

from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest

from cdclint_dagster import with_cdc_contracts
from tests.dagster_integration.shop import check_of, execute, materialize

Condition = dg.AutomationCondition
CONDITIONS = {
    "eager": Condition.eager(),
    "on_cron": Condition.on_cron("0 0 * * *"),
    "composed": Condition.missing() & ~Condition.any_deps_missing(),
    "grandparents": Condition.missing() & ~Condition.any_deps_match(Condition.any_deps_missing()),
}
NEWS = [[], [], ["clock", "customers"], [], ["orders", "ages"]]


def requests(defs, instance):
    """What each tick asks for, as the assets in NEWS are materialized."""
    ticks, cursor, now = [], None, datetime.now(UTC)
    times = [now - timedelta(days=1), *[now] * 4]
    for news, time in zip(NEWS, times, strict=True):
        for key in news:
            instance.report_runless_asset_event(dg.AssetMaterialization(key))
        result = dg.evaluate_automation_conditions(
            defs, instance, evaluation_time=time, cursor=cursor
        )
        cursor = result.cursor
        names = ("orders", "revenue", "ages", "cohorts")
        ticks.append([name for name in names if result.get_num_requested(dg.AssetKey(name))])
    instance.wipe()
    return ticks


@pytest.mark.parametrize("name", CONDITIONS)
def test_an_asset_is_requested_exactly_as_it_was_without_contracts(shop, instance, name):
    automated = {"automation_condition": CONDITIONS[name]}
    assets = [
        dg.AssetSpec("clock"),
        dg.AssetSpec("customers"),
        shop.asset("orders", deps=["clock"], **automated),
        *shop.assets(**automated),
    ]

    before = requests(dg.Definitions(assets), instance)

    assert {"orders", "ages"} <= {key for tick in before for key in tick}
    assert requests(shop.gated(*assets), instance) == before


def test_an_eager_asset_is_drawn_below_its_topic_and_blocked_when_requested(shop, instance):
    orders = shop.asset("orders", deps=["clock"], automation_condition=Condition.eager())
    defs = shop.gated(dg.AssetSpec("clock"), orders, shop.asset("customers"))
    assert len(defs.resolve_asset_graph().get(orders.key).parent_keys) == 2
    cursor = dg.evaluate_automation_conditions(defs, instance).cursor
    instance.report_runless_asset_event(dg.AssetMaterialization("clock"))

    tick = dg.evaluate_automation_conditions(defs, instance, cursor=cursor)
    materialize(defs, instance, "orders")

    assert tick.get_num_requested(orders.key) == 1
    assert shop.ran() == []
    assert not check_of(instance, "orders").passed


@pytest.mark.parametrize(
    ("fix", "partition"), [("mend", None), ("warn", None), ("mend", "north")], ids=str
)
def test_an_eager_asset_is_requested_once_more_after_the_fix(shop, instance, fix, partition):
    regions = partition and dg.StaticPartitionsDefinition([partition, "south"])
    automated = {"deps": ["clock"], "automation_condition": Condition.eager()}
    orders = shop.asset("orders", partitions_def=regions, **automated)
    defs = shop.gated(dg.AssetSpec("clock"), orders, shop.asset("customers", **automated))
    sensor, cursors = defs.resolve_sensor_def("cdclint_files_changed"), {}

    def tick():
        """What the daemon does: runs the sensor, and then asks the conditions."""
        watched = sensor.evaluate_tick(dg.build_sensor_context(cursor=cursors.get("files")))
        for _ in watched.run_requests:
            execute(defs.resolve_job_def(sensor.job_name), instance)
        asked = dg.evaluate_automation_conditions(defs, instance, cursor=cursors.get("assets"))
        cursors.update(files=watched.cursor, assets=asked.cursor)
        return asked.total_requested

    instance.report_runless_asset_event(dg.AssetMaterialization("clock"))
    materialize(defs, instance, "orders", partition_key=partition)
    while_broken = [tick(), tick()]
    getattr(shop, fix)()

    assert sensor.default_status is dg.DefaultSensorStatus.RUNNING
    assert (while_broken, [tick(), tick()]) == ([0, 0], [1, 0])


@pytest.mark.parametrize(("condition", "sensor"), [("on_cron", None), ("eager", False)])
def test_the_sensor_is_left_out_where_it_is_needless_or_refused(shop, condition, sensor):
    assets = shop.assets(automation_condition=CONDITIONS[condition])

    assert not with_cdc_contracts(dg.Definitions(assets), shop.resource(), sensor=sensor).sensors
