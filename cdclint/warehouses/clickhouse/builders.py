"""What ClickHouse's tables and views have beyond those of other warehouses."""

from dataclasses import dataclass, field

from cdclint.warehouses.clickhouse.engines import Engine
from cdclint.warehouses.ddl.warehouse_builder import QueryBuilder, SinkTableBuilder


@dataclass
class ClickHouseTableBuilder(SinkTableBuilder):
    storage: Engine = field(default_factory=Engine)


@dataclass
class MaterializedView(QueryBuilder):
    appends: bool = False
    checked_against: frozenset[str] | None = None
    """The target's columns when the view was created; None once MODIFY QUERY has bypassed that."""
