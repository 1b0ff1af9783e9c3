import dagster as dg

from cdclint_dagster import CdcLintResource, with_cdc_contracts
from shop.assets import customers_by_country, daily_revenue, low_stock
from shop.warehouse import ROOT, Warehouse

defs = with_cdc_contracts(
    dg.Definitions(
        assets=[daily_revenue, customers_by_country, low_stock],
        jobs=[dg.define_asset_job("build_shop")],
        resources={"warehouse": Warehouse()},
        executor=dg.in_process_executor,
    ),
    CdcLintResource(project_dir=str(ROOT), branch_fail_on="warning"),
)
