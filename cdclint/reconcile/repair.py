"""Writes the statements that mend a difference. Nothing here runs them."""

import json
import re
from collections.abc import Collection

from cdclint.capture.kinds import is_debezium
from cdclint.model.catalog import Catalog, Table
from cdclint.model.version import Version
from cdclint.model.warehouse import TableKind
from cdclint.reconcile.comparison import Comparison
from cdclint.reconcile.differences import Tally
from cdclint.reconcile.sides import Key, Side

_SIGNAL_TABLE = "signal.data.collection"
_USUAL_SIGNAL_LENGTH = 2048
_CONDITIONS_SINCE = Version.parse("2.4")


class Repair:
    def __init__(
        self, comparison: Comparison, sides: tuple[Side, Side], catalog: Catalog, debezium: Version
    ) -> None:
        self._comparison, self._connector = comparison, comparison.connector
        self._source, self._sink = sides
        self._filters = debezium >= _CONDITIONS_SINCE
        named = self._connector.text(_SIGNAL_TABLE).replace('"', "").lower()
        tables = (each for each in catalog.tables.values() if each.qualified_name.lower() == named)
        self._signal_table = next(tables, None)

    def send_again(self, rows: Tally) -> str:
        """A snapshot's row has no position in the log, so it may not outrank a stored version."""
        version = self._comparison.version
        if not version or self._comparison.sink.kind is not TableKind.TABLE:
            return self.snapshot(rows)
        if not rows.complete:
            caveat = f"A stored row with a higher {version} outlives the snapshot"
            return f"{self.snapshot(rows)}\n{caveat}; run again to see."
        cleared = f"remove what is stored of those keys, whose {version} could outrank a snapshot:"
        return f"{cleared}\n{self._delete(rows.keys)}\nthen {self.snapshot(rows)}"

    def remove(self, extra: Tally, repeated: Tally) -> str:
        if not (statement := self._delete(extra.keys)):
            return "delete those keys' rows from the tables that the view reads"
        first = f"the first {len(extra.keys):,}, and run again for more"
        text = f"remove {'them' if extra.complete else first}:\n{statement}"
        if repeated.count:
            text += f"\nthat removes every copy of a key, so then {self.snapshot(repeated)}"
        return text

    def _delete(self, keys: Collection[Key]) -> str:
        stored = self._comparison.stored_as or self._comparison
        if stored.sink.kind is not TableKind.TABLE:
            return ""
        dialect = self._sink.sql.dialect
        side = Side(stored, dialect, dialect, is_sink=True)
        tests = " AND ".join((side.with_keys(keys), *side.tests(stored.selector)))
        sharded = " -- on each shard" * (stored.read_through is not stored.sink)
        table = side.sql.table(stored.sink)
        if stored.is_materialized_view:
            return f"ALTER TABLE {table} DELETE WHERE {tests} SETTINGS mutations_sync = 2;{sharded}"
        return f"DELETE FROM {table} WHERE {tests};{sharded}"

    def snapshot(self, rows: Tally) -> str:
        connector = self._connector
        if not is_debezium(connector):  # It takes no signal.
            how = "to the same values" if connector.is_conduit else "with a new timestamp"
            return f"have {connector.name} send those rows again: update them at the source, {how}"
        channels = [each.lower() for each in connector.items("signal.enabled.channels")]
        channel = next((c for c in ("source", "kafka", "file", "jmx") if c in channels), "source")
        if channel == "source" and "kafka" in channels and not connector.text(_SIGNAL_TABLE):
            channel = "kafka"
        what, data = self._narrowest(rows, self._room(channel))
        how = self._by_table(data) if channel == "source" else self._by_channel(channel, data)
        if not (connector.text(_SIGNAL_TABLE) or connector.flag("read.only")):
            how += (
                f"\n{connector.name} has no signal table yet: create one (id varchar(42) PRIMARY"
                f" KEY, type varchar(32), data text), capture it, and name it in {_SIGNAL_TABLE}."
            )
        return f"ask {connector.name} for an incremental snapshot of {what}, {how}"

    def _narrowest(self, rows: Tally, room: int) -> tuple[str, str]:
        """Just those keys if they are all known and fit in a signal, and else the range."""
        keys = self._source.with_keys(rows.keys) if rows.complete else ""
        for what, condition in (("those keys", keys), ("the range", self._source.condition)):
            if condition and self._filters and len(data := self._data(condition)) <= room:
                return what, data
        return "the whole table", self._data("")

    def _data(self, condition: str) -> str:
        names = list(map(_pattern, self._comparison.sources))
        data: dict[str, object] = {"data-collections": names, "type": "incremental"}
        if condition:
            each = ({"data-collection": name, "filter": f"({condition})"} for name in names)
            data["additional-conditions"] = list(each)
        return json.dumps(data, ensure_ascii=False)

    def _room(self, channel: str) -> int:
        columns = self._signal_table.columns if self._signal_table else ()
        held = columns[2].type if len(columns) > 2 else None
        if channel != "source" or (held and not held.arguments):
            return 60_000  # Within MySQL's TEXT, and a Kafka record.
        return held.arguments[0] if held else _USUAL_SIGNAL_LENGTH

    def _by_table(self, data: str) -> str:
        sql, table = self._source.sql, self._signal_table
        usual = f"{self._comparison.sources[0].schema}.debezium_signal"
        named = (self._connector.text(_SIGNAL_TABLE) or usual).replace('"', "").split(".")
        target = sql.name(table.schema, table.name) if table else sql.name(*named)
        names = [each.name for each in table.columns[:3]] if table else ["id", "type", "data"]
        # The signal is read by people too, so MySQL's backslashes are doubled and not hidden.
        literal = "'{}'".format(data.replace("'", "''"))
        literal = literal.replace("\\", "\\\\") if sql.doubles_backslashes else literal
        return (
            f"in the source:\nINSERT INTO {target} ({', '.join(map(sql.name, names))})"
            f" VALUES ({sql.apply('new_id', '')}, 'execute-snapshot', {literal});"
        )

    def _by_channel(self, channel: str, data: str) -> str:
        text = self._connector.text
        if channel == "jmx":
            return f"by its MBean's signal operation, with any id, execute-snapshot and:\n{data}"
        prefix = text("topic.prefix")
        where = {
            "kafka": f"in a record with the key {prefix} on the topic"
            f" {text('signal.kafka.topic', f'{prefix}-signal')}",
            "file": f"in a line added to {text('signal.file', 'file-signals.txt')}",
        }
        return f'{where[channel]}:\n{{"id": "cdclint", "type": "execute-snapshot", "data": {data}}}'


def _pattern(table: Table) -> str:
    """Debezium takes a name for a regular expression."""
    parts = (re.sub(r"[^\w ]", r"\\\g<0>", part) for part in (table.schema, table.name))
    return ".".join(parts)
