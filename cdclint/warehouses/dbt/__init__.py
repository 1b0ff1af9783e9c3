"""dbt models as queries on the sink tables."""

from cdclint.warehouses.dbt.models import add_models

__all__ = ["add_models"]
