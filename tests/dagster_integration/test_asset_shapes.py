"""Each kind of asset is stopped by the gate, and is itself again once the contract is whole."""

import dagster as dg
import pytest

from tests.dagster_integration.shop import check_of, failures, materialize, outcomes


@pytest.fixture
def blocked_then_built(shop, instance):
    """Gives the result of the run after the fix."""

    def run(*assets, run_config=None, **definitions):
        defs = shop.gated(*assets, dg.AssetSpec("customers"), shop.assets()[2], **definitions)
        blocked = materialize(defs, instance, run_config=run_config)
        assert shop.ran() == ["ages"]
        assert failures(blocked)
        assert [passed for _, passed in outcomes(blocked)].count(False) == 1
        assert all("contract is broken" in text for text in failures(blocked).values())
        shop.mend()
        built = materialize(defs, instance, run_config=run_config)
        assert failures(built) == {}
        assert "body" in shop.ran()
        return built

    return run


def test_config_resources_inputs_and_context(shop, blocked_then_built):
    class Scale(dg.Config):
        factor: int

    class Offset(dg.ConfigurableResource):
        amount: int

    @dg.asset
    def seed():
        return 2

    @dg.asset
    def orders(context: dg.AssetExecutionContext, config: Scale, offset: Offset, seed: int) -> int:
        assert isinstance(context, dg.AssetExecutionContext)
        shop.note("body")
        return seed * config.factor + offset.amount

    result = blocked_then_built(
        seed,
        orders,
        resources={"offset": Offset(amount=1)},
        run_config={"ops": {"orders": {"config": {"factor": 10}}}},
    )

    assert result.output_for_node("orders") == 21


def test_a_coroutine(shop, blocked_then_built):
    @dg.asset
    async def orders():
        shop.note("body")
        return 1

    assert blocked_then_built(orders).output_for_node("orders") == 1


def test_an_async_generator(shop, blocked_then_built):
    @dg.asset
    async def orders():
        shop.note("body")
        yield dg.Output(1)

    assert blocked_then_built(orders).output_for_node("orders") == 1


def test_the_assets_own_checks(shop, blocked_then_built):
    @dg.asset(check_specs=[dg.AssetCheckSpec("inline", asset="orders")])
    def orders():
        shop.note("body")
        yield dg.Output(1)
        yield dg.AssetCheckResult(passed=True)

    @dg.asset_check(asset=orders)
    def apart(orders: int):
        return dg.AssetCheckResult(passed=orders == 1)

    result = blocked_then_built(orders, asset_checks=[apart])

    passed = {each.check_name for each in result.get_asset_check_evaluations() if each.passed}
    assert passed == {"inline", "apart", "cdc_contract"}


def test_a_retry_policy_retries_the_body_but_not_a_block(shop, instance, blocked_then_built):
    @dg.asset(retry_policy=dg.RetryPolicy(max_retries=2))
    def orders(context: dg.AssetExecutionContext):
        shop.note("body")
        assert context.retry_number == 1

    blocked_then_built(orders)

    retry = dg.DagsterEventType.STEP_UP_FOR_RETRY
    retries = [len(instance.all_logs(run.run_id, retry)) for run in instance.get_runs()]
    assert retries == [1, 0]


def test_hooks_tags_and_versions(shop, blocked_then_built):
    @dg.success_hook
    def after(context):
        shop.note("body")

    @dg.asset(hooks={after}, op_tags={"team": "data"}, code_version="7", pool="warehouse")
    def orders():
        pass

    op = blocked_then_built(orders).job_def.get_node_named("orders").definition

    assert (op.tags["team"], op.pool) == ("data", "warehouse")
    graph = shop.gated(orders, shop.assets()[2]).resolve_asset_graph()
    assert graph.get(orders.key).code_version == "7"


def test_a_multi_asset_that_cannot_be_split(shop, blocked_then_built):
    @dg.multi_asset(specs=[dg.AssetSpec("revenue", deps=["orders"]), dg.AssetSpec("calendar")])
    def both():
        shop.note("body")

    blocked_then_built(both)


def test_a_graph_asset_that_shares_its_ops(shop, instance):
    @dg.op(config_schema={"name": str})
    def extract(context):
        shop.note(context.op_config["name"])

    @dg.op(ins={"start": dg.In(dg.Nothing)})
    def load():
        return 1

    def graph(name):
        @dg.graph_asset(name=name)
        def asset():
            return load(extract())

        return asset

    names = ["calendar", "customers", "orders"]
    config = {"ops": {name: {"ops": {"extract": {"config": {"name": name}}}} for name in names}}

    result = materialize(shop.gated(*map(graph, names)), instance, run_config=config)

    assert shop.ran() == ["calendar", "customers"]
    assert list(failures(result)) == ["orders.extract"]
    assert result.output_for_node("customers.load") == 1
    assert outcomes(result).count(("customers", True)) == 1


def test_a_subsettable_graph_builds_its_healthy_branch(shop, instance):
    def branch(name):
        return dg.op(name=f"build_{name}")(lambda: shop.note(name))

    @dg.graph_multi_asset(
        outs={"orders": dg.AssetOut(), "customers": dg.AssetOut()}, can_subset=True
    )
    def both():
        return {name: branch(name)() for name in ("orders", "customers")}

    materialize(shop.gated(both), instance)

    assert shop.ran() == ["customers"]


SPECS = [
    dg.AssetSpec("revenue", deps=["orders"]),
    dg.AssetSpec("forecast", deps=["revenue"]),
    dg.AssetSpec("ages", deps=["customers"]),
]


def selected(shop, context):
    for key in sorted(context.selected_asset_keys):
        shop.note(key.to_user_string())
        yield dg.MaterializeResult(asset_key=key)


def generator(shop):
    def models(context: dg.AssetExecutionContext):
        yield from selected(shop, context)

    return models


def returning(shop):
    def models(context: dg.AssetExecutionContext):
        return selected(shop, context)

    return models


def async_generator(shop):
    async def models(context: dg.AssetExecutionContext):
        for result in selected(shop, context):
            yield result

    return models


def test_a_narrowed_step_sees_only_its_healthy_output_names(shop, instance):
    outs = {name: dg.AssetOut(is_required=False) for name in ("orders", "customers")}

    @dg.multi_asset(outs=outs, can_subset=True)
    def tables(context: dg.OpExecutionContext):
        for name in context.selected_output_names:
            shop.note(name)
            yield dg.Output(1, name)

    assert "Blocked: orders." in failures(materialize(shop.gated(tables), instance))["tables"]
    assert shop.ran() == ["customers"]


@pytest.mark.parametrize("shape", [generator, returning, async_generator])
def test_a_subsettable_multi_asset_builds_its_healthy_part(shop, instance, shape):
    result = materialize(
        shop.gated(dg.multi_asset(specs=SPECS, can_subset=True)(shape(shop))), instance
    )

    assert shop.ran() == ["ages"]
    assert [each.asset_key.path for each in result.get_asset_materialization_events()] == [["ages"]]
    assert "Blocked: forecast, revenue." in failures(result)["models"]
    assert check_of(instance, "ages").passed


def test_a_subsettable_step_that_cannot_see_its_selection_is_stopped_whole(shop, instance):
    @dg.multi_asset(specs=SPECS, can_subset=True)
    def models():
        shop.note("body")

    assert not materialize(shop.gated(models), instance).success
    assert shop.ran() == []


@pytest.mark.parametrize(
    ("event", "selection"),
    [
        (dg.MaterializeResult, []),
        (dg.MaterializeResult, ["ages"]),
        (dg.AssetMaterialization, ["ages"]),
    ],
)
def test_a_step_that_ignores_its_selection_fails_and_says_why(shop, instance, event, selection):
    @dg.multi_asset(specs=SPECS, can_subset=True)
    def models(context: dg.AssetExecutionContext):
        yield dg.MaterializeResult(asset_key="ages")
        yield event(asset_key="revenue")
        shop.note("forecast")

    result = materialize(shop.gated(models), instance, *selection)

    assert "yielded revenue, which is blocked" in failures(result)["models"]
    assert [each.asset_key.path for each in result.get_asset_materialization_events()] == [["ages"]]
    assert shop.ran() == []


def test_a_step_that_returns_a_blocked_output_does_not_store_it(shop, instance):
    @dg.multi_asset(outs={"orders": dg.AssetOut(), "customers": dg.AssetOut()}, can_subset=True)
    def tables(context: dg.AssetExecutionContext):
        return 1, 2

    result = materialize(shop.gated(tables), instance)

    assert "yielded orders, which is blocked" in failures(result)["tables"]
    assert result.get_asset_materialization_events() == []


def test_the_healthy_part_of_a_step_selected_alone_succeeds(shop, instance):
    models = dg.multi_asset(specs=SPECS, can_subset=True)(returning(shop))

    assert materialize(shop.gated(models), instance, "ages").success
    assert shop.ran() == ["ages"]


def test_a_gated_asset_can_still_be_called_in_a_unit_test(shop):
    defs = shop.gated(*shop.assets())

    defs.resolve_assets_def("revenue")()

    assert shop.ran() == ["revenue"]


def test_the_original_asset_is_left_ungated(shop):
    assets = shop.assets()
    shop.gated(*assets)

    assert dg.materialize(assets[:1]).success
