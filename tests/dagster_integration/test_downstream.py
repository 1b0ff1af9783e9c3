"""Anything below a blocked asset waits, even where Dagster sees no edge between their steps."""

import dagster as dg
import pytest

from tests.dagster_integration.shop import RULE, execute, failures, materialize


@pytest.fixture
def chain(shop):
    """orders > mid > end, and a healthy chain beside it."""
    return [
        shop.asset("orders"),
        shop.asset("mid", deps=["orders"]),
        shop.asset("end", deps=["mid"]),
        shop.asset("customers"),
        shop.asset("ages", deps=["customers"]),
        shop.asset("cohorts", deps=["ages"]),
    ]


def test_an_asset_waits_across_one_that_the_run_leaves_out(shop, instance, chain):
    defs, selection = shop.gated(*chain), ("orders", "end", "customers", "cohorts")

    reason = failures(materialize(defs, instance, *selection))["end"]

    assert shop.ran() == ["cohorts", "customers"]
    assert "Blocked: end, below orders." in reason
    assert RULE in reason
    shop.mend()
    assert materialize(defs, instance, *selection).success


@pytest.mark.parametrize(("block_downstream", "built"), [(False, ["end"]), (True, [])])
def test_a_later_run_waits_only_if_that_is_asked(shop, instance, chain, block_downstream, built):
    defs = shop.gated(*chain, cdc=shop.resource(block_downstream=block_downstream))

    materialize(defs, instance, "end")

    assert shop.ran() == built
    shop.mend()
    assert materialize(defs, instance, "end").success


def test_a_subsettable_step_builds_the_part_that_need_not_wait(shop, instance, chain):
    specs = [dg.AssetSpec("sales", deps=["mid"]), dg.AssetSpec("people", deps=["ages"])]

    @dg.multi_asset(specs=[*specs, dg.AssetSpec("targets", deps=["sales"])], can_subset=True)
    def marts(context: dg.AssetExecutionContext):
        for key in context.selected_asset_keys:
            shop.note(key.to_user_string())
            yield dg.MaterializeResult(asset_key=key)

    materialize(shop.gated(*chain, marts), instance, "orders", "sales", "targets", "people")

    assert shop.ran() == ["people"]


def test_an_op_that_a_plain_job_shares_is_left_as_it_is(shop, instance, chain):
    export = dg.op(name="export", ins={"mid": dg.In(dg.Nothing)})(lambda: shop.note("export"))
    by_hand = dg.job(name="by_hand")(lambda: export() and None)

    defs = shop.gated(*chain, dg.AssetsDefinition.from_op(export), jobs=[by_hand])

    assert execute(defs.resolve_job_def("by_hand"), instance).success
    dg.Definitions.validate_loadable(defs)
