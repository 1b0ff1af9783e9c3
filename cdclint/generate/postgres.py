"""The table that a JDBC sink upserts into."""

from cdclint.generate.feeds import Feed
from cdclint.generate.updates import SinkCopy, can_cast
from cdclint.generate.writer import Writer, listed
from cdclint.model.record import replace
from cdclint.sinks.jdbc.connector import JdbcSink
from cdclint.sinks.types.families import family_of
from cdclint.sql.dialects import POSTGRES


class PostgresWriter(Writer):
    """Only the key is NOT NULL, so that a source that drops the constraint cannot stop the sink."""

    dialect = POSTGRES
    assumed = (
        "connector.class=io.debezium.connector.jdbc.JdbcSinkConnector insert.mode=upsert"
        " primary.key.mode=record_key delete.enabled=true quote.identifiers=true"
    )

    def create(self, feed: Feed) -> list[str]:
        spelt = str if isinstance(feed.sink, JdbcSink) and feed.sink.quotes else str.lower
        choices = {spelt(each.name): feed.choice(each) for each in feed.fields}
        items = [f"{self.name(name)} {choice.read_as}" for name, choice in choices.items()]
        if upsert := feed.mapping.upsert:
            key = ", ".join(self.name(spelt(name)) for name in upsert.key.columns)
            items.append(f"PRIMARY KEY ({key})")
        elif feed.row.key:
            feed.notes.append(
                f"The sink connector adds a row for every change of {feed.sources[0]}."
                " Fix: set insert.mode=upsert, and take the key from the record_key."
            )
        remarks = [choice.remark for choice in choices.values()]
        return [f"CREATE TABLE {self.landing_name(feed)} (\n{listed(items, remarks)}\n)"]

    def update(self, feed: Feed, now: SinkCopy, wanted: SinkCopy) -> list[str]:
        table, changes, statements = now.table, [], []
        keeps_values: dict[str, bool] = {}
        for change in now.outdated(wanted, exactly=True):
            old, new = change.now, change.wanted.type
            if not (old and old.type and new):
                changes.append(change)
                keeps_values |= {old.name: False} if old else {}
            elif family_of(old.type) is family_of(new) or now.is_faulty(old.name):
                nullable = replace(old, type=replace(old.type, nullable=True))
                changes.append(replace(change, now=nullable))
                keeps_values[old.name] = can_cast(old.type, new)
        nullable_sources = {each.name for each in feed.streams[0].table.columns if each.nullable}
        for column in table.columns:
            name = column.name
            is_required = column.type and not column.type.nullable
            is_gone = not keeps_values.get(name, not now.is_abandoned(name))
            is_key = any(name in key for key in table.unique_keys[:1])
            if is_required and not is_key and (is_gone or now.source_of(name) in nullable_sources):
                action = f"ALTER COLUMN {self.name(name)} DROP NOT NULL"
                statements.append(f"ALTER TABLE {self.name_of(table)} {action}")
            if is_gone:
                feed.notes.append(
                    f"The old values of {table.name}.{name} are kept. The lint reports their column"
                    " until you drop it."
                )
        return statements + self.alterations(feed, table, changes)
