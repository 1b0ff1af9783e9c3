"""What ClickHouse's tables and views have beyond those of other warehouses."""

from dataclasses import dataclass, field, replace

from cdclint.model.warehouse import KafkaEngine, SinkTable
from cdclint.warehouses.clickhouse.engines import Engine
from cdclint.warehouses.clickhouse.keys import deduplication
from cdclint.warehouses.ddl.warehouse_builder import QueryBuilder, SinkTableBuilder


@dataclass
class ClickHouseTableBuilder(SinkTableBuilder):
    storage: Engine = field(default_factory=Engine)

    def finished(self, dialect: str) -> SinkTable:
        table, engine = super().finished(dialect), self.storage
        kafka = KafkaEngine(engine.settings, engine.missing_collection) if engine.is_kafka else None
        return replace(table, deduplication=deduplication(table, engine), kafka=kafka)


@dataclass
class MaterializedView(QueryBuilder):
    appends: bool = False
    checked_against: frozenset[str] | None = None
    """The target's columns when the view was created; None once MODIFY QUERY has bypassed that."""
