import dagster as dg

from cdclint_dagster import CdcLintResource, with_cdc_contracts
from shop.assets import customers_by_country, daily_revenue, low_stock
from shop.warehouse import ROOT, Warehouse

# A deployment has no git history, so CI writes the contract files and their base here.
BUNDLE = ROOT / "shop" / "contracts"

cdc = CdcLintResource(
    project_dir=str(BUNDLE if BUNDLE.is_dir() else ROOT), branch_fail_on="warning"
)

defs = with_cdc_contracts(
    dg.Definitions(
        assets=[daily_revenue, customers_by_country, low_stock],
        resources={"warehouse": Warehouse()},
        executor=dg.in_process_executor,
    ),
    cdc,
)
