"""dbt models as queries on the sink tables."""

from cdclint.warehouses.dbt.models import add_models, dialect_of

__all__ = ["add_models", "dialect_of"]
