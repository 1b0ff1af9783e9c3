"""A landing table that keeps every change, and a view of each key's last."""

from abc import abstractmethod

from cdclint.generate.feeds import Feed
from cdclint.generate.rows import RowField
from cdclint.generate.updates import ByHand, ColumnChange, SinkCopy, holds
from cdclint.generate.writer import Writer, listed
from cdclint.model.contract import Path
from cdclint.sinks.types.mismatches import DECIMALS_AS_STRINGS
from cdclint.sinks.types.wire import ENCODED_DECIMALS, wire_value


class LandingWriter(Writer):
    suffix: str

    @abstractmethod
    def landing_table(self, feed: Feed) -> str: ...

    @abstractmethod
    def value(self, feed: Feed, of: RowField, path: Path) -> str:
        """The field at `path` of a landed row, as the type that it is read as."""

    @abstractmethod
    def offset(self, feed: Feed) -> str:
        """A landed row's offset in Kafka, if the connector stores that."""

    def output_name(self, name: str) -> str:
        return self.name(name)

    def create(self, feed: Feed) -> list[str]:
        encoded = (wire_value(each.field, feed.streams[0]).wire for each in feed.row.columns)
        if any(wire in ENCODED_DECIMALS for wire in encoded):
            feed.notes.append(
                f"Decimals of {feed.sources[0]} stay encoded. Fix: {DECIMALS_AS_STRINGS}."
            )
        return [self.landing_table(feed), self._view(feed)]

    def update(self, feed: Feed, now: SinkCopy, wanted: SinkCopy) -> list[str]:
        present = {each.name.lower(): each.type for each in now.table.columns}
        for column in wanted.table.columns:
            old, new = present.get(column.name.lower()), column.type
            lacks = old and new and {m.name for m in new.members} - {m.name for m in old.members}
            if lacks or (old and now.is_faulty(column.name) and not holds(old, new)):
                raise ByHand(f"{now.table.name}.{column.name} needs another type")
        added = (each for each in wanted.table.columns if each.name.lower() not in present)
        changes = [ColumnChange(None, each.name, each) for each in added]
        statements, view = self.alterations(feed, now.table, changes), wanted.views[0][1]
        found = next((each for _, each in now.views if each.bare_name == view.bare_name), None)
        ours, theirs = SinkCopy(wanted.contract, view), SinkCopy(now.contract, found or view)
        if found and (theirs.outdated(ours, True) or any(map(theirs.is_abandoned, theirs.inputs))):
            statements.append(self._view(feed, self.name_of(now.table)))
        return statements

    def _view(self, feed: Feed, landing: str = "") -> str:
        row, source = feed.row, landing or self.landing_name(feed)
        outputs = []
        for each in row.columns:
            value = feed.choice(each.field).conversion.format(self.value(feed, each, each.path))
            name = self.output_name(each.name)
            outputs.append(value if value == name else f"{value} AS {name}")
        moment = row.processed_at and self.value(feed, row.processed_at, row.processed_at.path)
        order = [f"{each} DESC" for each in (moment, self.offset(feed)) if each]
        latest = condition = ""
        if row.key and not feed.mapping.upsert and not order:
            feed.notes.append(
                f"Nothing orders the changes of {feed.sources[0]}, so its view shows them all."
                " Fix: set kafkaDataFieldName on the sink connector."
            )
        elif row.key and not feed.mapping.upsert:
            key = ", ".join(self._key_part(feed, each) for each in row.key)
            latest = (
                f"WITH latest AS (\n    SELECT *\n    FROM {source}\n"
                f"    QUALIFY ROW_NUMBER() OVER (\n        PARTITION BY {key}\n"
                f"        ORDER BY {', '.join(order)}\n    ) = 1\n)\n"
            )
            # A tombstone may land as an empty row, which neither condition lets through.
            source, condition = "latest", f"\nWHERE {self._key_part(feed, row.key[0])} IS NOT NULL"
            if flag := row.flag:
                mark = self.value(feed, flag, flag.path)
                condition = f"\nWHERE {mark} <> '{flag.field.constant}'"
        heading = f"CREATE OR REPLACE VIEW {self.landing_name(feed, self.suffix)} AS"
        return f"{heading}\n{latest}SELECT\n{listed(outputs)}\nFROM {source}{condition}"

    def _key_part(self, feed: Feed, part: RowField) -> str:
        value = self.value(feed, part, part.path)
        if part.in_delete is None:
            return value
        return f"COALESCE({value}, {self.value(feed, part, part.in_delete)})"
