"""The delete that stops a Postgres connector under `time.precision.mode=nanoseconds`."""

from collections.abc import Mapping

from cdclint.capture.options import SourceOptions
from cdclint.capture.releases import since
from cdclint.capture.source_connector import TableLog
from cdclint.model.capture import FaultKind
from cdclint.model.message import Field

_HAS_NO_FILLER = since(3, 5)
"""From 3.5.1, a timestamp that the WAL leaves out stays null, though its field is required."""
_MODE = "time.precision.mode"


def check_required_timestamps(
    options: SourceOptions, log: TableLog, fields: Mapping[str, Field]
) -> None:
    if log.old_columns is None or log.filler is None or not _HAS_NO_FILLER.covers(options.release):
        return
    for column, field in fields.items():
        is_filled = field.optional or field.has_default or column in log.old_columns
        if field.schema.logical == "io.debezium.time.NanoTimestamp" and not is_filled:
            table = log.table.qualified_name
            message = (
                f"{_MODE} is nanoseconds, and a delete from {table} has no value for {column},"
                " which is NOT NULL.\nFrom Debezium 3.5.1, the connector fails at the first delete."
            )
            fix = f"set {_MODE} to microseconds, or {log.filler.fix}"
            # The table may never see a delete.
            options.report(FaultKind.REFUSED, _MODE, message, fix, proven=False)
            return
