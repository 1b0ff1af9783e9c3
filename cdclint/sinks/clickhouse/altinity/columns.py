"""The columns that Altinity's sink fills by itself: the version, the delete flag and metadata."""

from collections.abc import Iterator

from cdclint.model.config import Connector
from cdclint.model.message import UNKNOWN_TYPE, ConnectType, Event, Field, Schema
from cdclint.model.record import record
from cdclint.model.warehouse import Merging, SinkTable

DELETE_COLUMN = "replacingmergetree.delete.column"
METADATA = "store.kafka.metadata"
RAW_DATA = "store.raw.data"
_METADATA_COLUMNS = (
    *("_topic", "_key", "_offset", "_timestamp", "_timestamp_ms", "_partition", "_ts_ms"),
    *("_server_id", "_gtid", "_binlog_file", "_binlog_pos", "_binlog_row", "_server_thread"),
)


def delete_column(connector: Connector) -> str:
    return connector.text(DELETE_COLUMN, "sign")


@record
class EngineColumns:
    """What the connector reads off a table's engine. It fills these only in its own target."""

    version: str = ""
    flag: str = ""
    is_sign: bool = True
    """The flag is 1 in a live row and -1 in a deleted one, and not 0 and 1."""

    @classmethod
    def of(cls, table: SinkTable, connector: Connector) -> "EngineColumns":
        key = table.deduplication
        if key is None or key.merging not in (Merging.REPLACING, Merging.COLLAPSING):
            return cls()
        if key.flag:
            return cls(key.version, key.flag, is_sign=key.collapses)
        flag = delete_column(connector)
        return cls(key.version, flag if any(each.name == flag for each in table.columns) else "")

    def fields(self, event: Event) -> Iterator[Field]:
        if self.version:
            yield Field(self.version, UNKNOWN_TYPE, optional=False)
        if self.flag:
            live, deleted = ("1", "-1") if self.is_sign else ("0", "1")
            value = deleted if event is Event.DELETE else live
            yield Field(self.flag, Schema(ConnectType.INT8), optional=False, constant=value)


def metadata_fields(connector: Connector, table: SinkTable) -> list[Field]:
    """Those that the options ask for and the table has a column for."""
    names = set(_METADATA_COLUMNS if connector.flag(METADATA) else ())
    if connector.flag(RAW_DATA):
        names.add(connector.text(f"{RAW_DATA}.column"))
    return [Field(each.name, UNKNOWN_TYPE) for each in table.columns if each.name in names]
