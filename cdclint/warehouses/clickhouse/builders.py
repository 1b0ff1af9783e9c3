"""What ClickHouse's tables and views have beyond those of other warehouses."""

from dataclasses import dataclass, field, replace

from cdclint.model.warehouse import KafkaEngine, SinkTable
from cdclint.warehouses.clickhouse.engines import Engine
from cdclint.warehouses.clickhouse.keys import deduplication
from cdclint.warehouses.ddl.builders import QueryBuilder, SinkTableBuilder


@dataclass(eq=False, repr=False)
class ClickHouseTableBuilder(SinkTableBuilder):
    storage: Engine = field(default_factory=Engine)

    def finished(self) -> SinkTable:
        table, engine = super().finished(), self.storage
        kafka = KafkaEngine(engine.settings, engine.missing_collection) if engine.is_kafka else None
        in_keys = frozenset(name for key in engine.keys.values() for name in key.names)
        merged = deduplication(table, engine)
        return replace(table, deduplication=merged, kafka=kafka, in_keys=in_keys)


@dataclass(eq=False, repr=False)
class MaterializedView(QueryBuilder):
    appends: bool = False
    checked_against: frozenset[str] | None = None
    """The target's columns when the view was created; None once MODIFY QUERY has bypassed that."""
