"""The added nodes and checks never change when an asset is requested."""

from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest

from tests.dagster_integration.shop import check_of, materialize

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
    cursor = dg.evaluate_automation_conditions(defs, instance).cursor
    instance.report_runless_asset_event(dg.AssetMaterialization("clock"))

    tick = dg.evaluate_automation_conditions(defs, instance, cursor=cursor)
    materialize(defs, instance, "orders")

    assert tick.get_num_requested(orders.key) == 1
    assert len(defs.resolve_asset_graph().get(orders.key).parent_keys) == 2
    assert shop.ran() == []
    assert not check_of(instance, "orders").passed
