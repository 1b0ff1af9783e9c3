"""A code location for the tests that launch runs as Dagster's own tools do."""

import os
from pathlib import Path

import dagster as dg

from tests.dagster_integration.shop import Shop


@dg.definitions
def defs():
    shop = Shop(Path(os.environ["SHOP"]))
    regions = dg.StaticPartitionsDefinition(["north", "south"])
    staged = [dg.AssetSpec(f"stg_{name}", deps=[name]) for name in ("orders", "customers")]

    @dg.multi_asset(specs=staged, can_subset=True)
    def staging(context: dg.AssetExecutionContext):
        for key in context.selected_asset_keys:
            yield dg.MaterializeResult(asset_key=key)

    return shop.gated(
        *shop.assets(),
        staging,
        shop.asset("order_report", deps=["stg_orders"]),
        shop.asset("customer_report", deps=["stg_customers"]),
        shop.asset("regional_revenue", deps=["orders"], partitions_def=regions),
        shop.asset("regional_ages", deps=["customers"], partitions_def=regions),
        shop.asset(
            "revenue_at_once",
            deps=["orders"],
            partitions_def=regions,
            backfill_policy=dg.BackfillPolicy.single_run(),
        ),
        jobs=[
            dg.define_asset_job(
                "in_processes", ["revenue", "ages"], executor_def=dg.multiprocess_executor
            )
        ],
        executor=dg.in_process_executor,
    )
