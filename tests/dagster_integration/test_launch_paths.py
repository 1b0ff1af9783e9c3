"""However a run is asked for, the body of the asset on the broken table does not run."""

import dagster as dg
import pytest

from tests.dagster_integration.shop import check_of, execute, failures, materialize, outcomes

ALL = dg.AssetSelection.all()
REVENUE = dg.AssetSelection.assets("revenue")


def assert_blocked(shop, instance, built=()):
    assert shop.ran() == list(built)
    assert not check_of(instance, "revenue").passed


def launch(defs, instance, job_name, request):
    job = defs.get_repository_def().get_job(job_name)
    return execute(job, instance, asset_selection=request.asset_selection)


def test_a_lone_selection(shop, instance):
    result = materialize(shop.gated(*shop.assets()), instance, "revenue")

    assert outcomes(result) == [("revenue", False)]
    assert_blocked(shop, instance)


def test_the_assets_alone_in_dg_materialize(shop, instance):
    defs = shop.gated(*shop.assets())

    result = dg.materialize(
        defs.assets, resources=defs.resources, instance=instance, raise_on_error=False
    )

    assert outcomes(result) == [("ages", True), ("revenue", False)]
    assert_blocked(shop, instance, ["ages", "cohorts"])


@pytest.mark.parametrize(
    ("selection", "built"),
    [
        (REVENUE, []),
        (REVENUE.upstream(), []),
        (REVENUE.without_checks(), []),
        (ALL, ["ages", "cohorts"]),
        (ALL | dg.AssetSelection.all_asset_checks(), ["ages", "cohorts"]),
        (ALL.without_checks(), ["ages", "cohorts"]),
    ],
    ids=str,
)
def test_a_job(shop, instance, selection, built):
    defs = shop.gated(*shop.assets(), jobs=[dg.define_asset_job("nightly", selection)])

    result = execute(defs.resolve_job_def("nightly"), instance)

    assert list(failures(result)) == ["revenue"]
    assert outcomes(result).count(("revenue", False)) == 1
    assert_blocked(shop, instance, built)


@pytest.fixture(params=["listed asset", "unlisted asset", "job"])
def targeted(request, shop):
    """What a schedule or sensor targets, and the assets to list beside it."""
    revenue, _, ages, _ = shop.assets()
    return {
        "listed asset": (revenue, [revenue, ages]),
        "unlisted asset": (revenue, [ages]),
        "job": (dg.define_asset_job("nightly", [revenue]), [revenue, ages]),
    }[request.param]


def test_a_schedule(shop, instance, targeted):
    target, assets = targeted
    daily = dg.ScheduleDefinition(name="daily", cron_schedule="@daily", target=target)
    defs = shop.gated(*assets, schedules=[daily])
    schedule = defs.resolve_schedule_def("daily")

    with dg.build_schedule_context() as context:
        [request] = schedule.evaluate_tick(context).run_requests
    launch(defs, instance, schedule.job_name, request)

    assert_blocked(shop, instance)


def test_a_sensor(shop, instance, targeted):
    target, assets = targeted

    @dg.sensor(target=target)
    def always():
        return dg.RunRequest()

    defs = shop.gated(*assets, sensors=[always])
    sensor = defs.resolve_sensor_def("always")

    context = dg.build_sensor_context(instance=instance, definitions=defs)
    [request] = sensor.evaluate_tick(context).run_requests
    launch(defs, instance, sensor.job_name, request)

    assert_blocked(shop, instance)


def test_a_partitioned_schedule(shop, instance):
    days = dg.DailyPartitionsDefinition("2024-01-01")
    job = dg.define_asset_job("daily")
    schedule = dg.build_schedule_from_partitioned_job(job)
    defs = shop.gated(*shop.assets(partitions_def=days), jobs=[job], schedules=[schedule])

    execute(defs.resolve_job_def("daily"), instance, partition_key="2024-01-02")

    assert_blocked(shop, instance, ["ages", "cohorts"])
