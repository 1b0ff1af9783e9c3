"""Ordinary assets: nothing here knows about cdclint."""

import dagster as dg

from shop.warehouse import Warehouse


@dg.asset(deps=["orders"], group_name="shop", kinds={"clickhouse"})
def daily_revenue(warehouse: Warehouse) -> dg.MaterializeResult:
    """Takings by day, after discounts."""
    return _result(
        warehouse,
        """SELECT toDate(placed_at) AS day, sum(total_cents - discount_cents) / 100 AS revenue
           FROM orders FINAL GROUP BY day ORDER BY day""",
    )


@dg.asset(deps=["customers"], group_name="shop", kinds={"clickhouse"})
def customers_by_country(warehouse: Warehouse) -> dg.MaterializeResult:
    """Where customers live."""
    return _result(
        warehouse,
        "SELECT country, count() AS customers FROM customers FINAL GROUP BY ALL ORDER BY country",
    )


@dg.asset(deps=["products"], group_name="shop", kinds={"clickhouse"})
def low_stock(warehouse: Warehouse) -> dg.MaterializeResult:
    """Products to order again."""
    return _result(
        warehouse, "SELECT name, stock FROM products FINAL WHERE stock < 5 ORDER BY stock"
    )


def _result(warehouse: Warehouse, sql: str) -> dg.MaterializeResult:
    rows = warehouse.query(sql)
    return dg.MaterializeResult(metadata={"rows": dg.MetadataValue.json(rows)})
