"""A Kafka table, a ReplacingMergeTree and the view between them.

Behind ClickHouse's sink connector, a Null table takes the Kafka table's place.
"""

from collections.abc import Mapping

from cdclint.connect.converters import Converter
from cdclint.generate.feeds import Feed
from cdclint.generate.message_table import MessageTable
from cdclint.generate.rows import RowField, unused
from cdclint.generate.updates import ByHand, SinkCopy
from cdclint.generate.writer import Writer, listed
from cdclint.model.mapping import MappingEvidence
from cdclint.model.warehouse import Query, SinkType, TableKind
from cdclint.sinks.clickhouse.kafka.formats import WHOLE_MESSAGE, parser_of
from cdclint.sinks.clickhouse.types.choice import as_nullable
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialects import CLICKHOUSE
from cdclint.sql.statements import Statement

_SOME_BROKER = "kafka:9092"
_VERSION_TYPE = "DateTime64(6, 'UTC')"
_SKIPS, _ALL = "kafka_skip_broken_messages", "1000000"


class ClickHouseWriter(Writer):
    dialect = CLICKHOUSE

    def create(self, feed: Feed) -> list[str]:
        row, target, (version, flag) = feed.row, feed.target, _own_columns(feed)
        database = target.qualifiers if target else ()
        name = f"{feed.name}_current" if target and target.name == feed.name else feed.name
        table, view = self.name(*database, name), self.name(*database, f"{name}_mv")
        queue = MessageTable(self.landing_name(feed) or self.name(f"{name}_queue"))
        choices = {self.name(each.name): feed.choice(each.field) for each in row.columns}
        columns = [f"{column} {choice.stored_as}" for column, choice in choices.items()]
        columns += [f"{version} {_VERSION_TYPE}", f"{flag} UInt8"]
        engine, key = f"MergeTree\nORDER BY {version}", [self.name(each.name) for each in row.key]
        if key:
            engine = f"ReplacingMergeTree({version}, {flag})\nORDER BY ({', '.join(key)})"
        if any("Nullable(" in choices[column].stored_as for column in key):
            engine += "\nSETTINGS allow_nullable_key = 1"
        remarks = [choice.remark for choice in choices.values()]
        remarks.append("when Debezium sent the change" if row.processed_at else "when it arrived")
        remarks.append("a query with FINAL leaves these rows out" if key else "")
        names = {name: name for name in (*(each.name for each in row.columns), version, flag)}
        outputs = self._outputs(feed, queue, names, {})
        settings = {} if target else self._settings(feed)
        is_guess = settings.get("kafka_broker_list") == _SOME_BROKER
        return [
            f"CREATE TABLE {table} (\n{listed(columns, remarks)}\n)\nENGINE = {engine}",
            queue.create(settings, remark="change this, or pass --kafka-url" if is_guess else ""),
            _view(view, table, outputs, f"FROM {queue.name}"),
        ]

    def update(self, feed: Feed, now: SinkCopy, wanted: SinkCopy) -> list[str]:
        landing, kafka = now.table, now.table.kafka
        if not now.views and landing.kind is TableKind.TABLE:
            return self.alterations(feed, landing, now.outdated(wanted, exactly=False))
        if not now.views:
            raise ByHand(f"no view reads {landing.name}")
        view, table = max(now.views, key=lambda each: each[1].deduplication is not None)
        copy, goal = SinkCopy(now.contract, table), SinkCopy(wanted.contract, wanted.views[0][1])
        version = (each.type for each in table.columns if each.name == _own_columns(feed)[0])
        is_generated = any(each and each.sql == _VERSION_TYPE for each in version)
        if is_generated and copy.source_key != goal.source_key:
            raise ByHand(f"{table.name} needs another key")
        present = {name: each.value for name, each in kafka.settings.items()} if kafka else {}
        settings = dict(present)  # Above all its group stays, and with that its place in the topic.
        if kafka and now.contract.mapping.evidence is MappingEvidence.INTENDED:
            settings["kafka_topic_list"] = feed.topic
        if is_generated and feed.mapping.behaviour.stops_on_delete and kafka:
            settings.setdefault(_SKIPS, _ALL)
        elif is_generated and settings.get(_SKIPS) == _ALL:
            del settings[_SKIPS]
        changes = copy.outdated(goal, exactly=is_generated)
        gone = {each.name for each in view.outputs if copy.is_abandoned(each.name, is_generated)}
        if not (changes or gone or settings != present):
            return []
        if now.views[1:] or view.name == table.name or table.kind is not TableKind.TABLE:
            raise ByHand(f"{landing.name} is out of date, and does not fill just one table")
        if now.contract.misshapen and not is_generated:
            raise ByHand(f"{landing.name} expects another shape of message")
        items, rest = self._select_list(view)
        replaced = gone | {change.now.name for change in changes if change.now}
        stale = [
            each.read.path
            for each in now.contract.resolved_fields
            if each.field is None or each.misplaced or each.flattened
            if all(to.column in replaced for to in each.read.destinations if to.table == table.name)
        ]
        as_text = parser_of(present.get("kafka_format", "")) in WHOLE_MESSAGE
        queue = MessageTable(self.name_of(landing), landing.columns, stale, as_text)
        kept = {name: item for name, item in items.items() if name not in gone}
        if strays := kept.keys() - {each.name for each in table.columns}:
            raise ByHand(f"{view.name} writes {min(strays)}, which {table.name} lacks")
        outputs = self._outputs(feed, queue, {c.wanted.name: c.name for c in changes}, kept)
        name = self.name(*view.name.split(".", len(table.qualifiers)))
        feed.notes.extend([] if kafka else ["Pause the sink connector while these statements run."])
        # With no view, nothing consumes, and the messages wait in Kafka.
        return [
            f"DROP VIEW {name}",
            *self.alterations(feed, table, changes),
            f"DROP TABLE {queue.name}",
            queue.create(settings, kafka.missing_collection if kafka else ""),
            _view(name, self.name_of(table), outputs, rest),
        ]

    def retyped(self, column: str, now: SinkType, wanted: SinkType) -> str:
        return f"MODIFY COLUMN {column} {as_nullable(wanted.sql) if now.nullable else wanted.sql}"

    def _outputs(
        self, feed: Feed, queue: MessageTable, names: Mapping[str, str], kept: Mapping[str, str]
    ) -> dict[str, str]:
        """A view's items: those `kept`, and the columns in `names`, each under its name there."""
        row, (version, flag), items = feed.row, _own_columns(feed), dict(kept)
        aliases = {*kept, *names.values()}

        def read(of: RowField, in_delete: bool = False) -> str:
            path = of.in_delete if in_delete and of.in_delete else of.path
            if path[1:] and feed.mapping.stream.has_schema and not feed.target:
                # A Tuple would need all of an Avro record. `Value` is the branch of a union.
                path = (".".join((path[0], *["Value"] * bool(of.field.origin), *path[1:])),)
            # An output named `op` would hide the message's own from the other outputs.
            is_own = of in row.columns and path == (names.get(of.name),)
            hidden = path[0] in aliases and not is_own
            return queue.read(path, feed.choice(of.field).read_as, hidden)

        def is_deleted() -> str:
            return f"{read(row.flag)} = '{row.flag.field.constant}'" if row.flag else "0"

        def converted(of: RowField) -> str:
            conversion = feed.choice(of.field).conversion
            if of.parts:
                scale, value = map(read, of.parts)
                return conversion.replace("{0}.scale", scale).replace("{0}.value", value)
            value = read(of)
            if of.in_delete and of in row.key:
                value = f"if({is_deleted()}, {read(of, in_delete=True)}, {value})"
            return conversion.format(value)

        fields = {version: row.processed_at} | {each.name: each for each in row.columns}
        for name, column in names.items():
            field, alias = fields.get(name), self.name(column)
            value = converted(field) if field else is_deleted() if name == flag else "now64(6)"
            items[column] = value if value == alias else f"{value} AS {alias}"
        return items

    def _settings(self, feed: Feed) -> dict[str, str]:
        stream, topic, worker = feed.mapping.stream, feed.topic, self.connectors.worker
        source = next(each for each in self.connectors.sources if each.id == stream.connector)
        history = source.text("schema.history.internal.kafka.bootstrap.servers")
        brokers = self.brokers or (worker and worker.text("bootstrap.servers")) or history
        pattern = f"^{topic.replace('.', '[.]').replace('*', '.*')}$"
        settings = {
            "kafka_broker_list": brokers or _SOME_BROKER,
            "kafka_topic_list": pattern if "*" in topic else topic,
            "kafka_group_name": f"clickhouse.{topic.replace('*', '_')}",
            "kafka_format": "AvroConfluent" if stream.has_schema else "JSONEachRow",
        }
        if stream.has_schema and (config := Converter(source, worker, "value").config):
            urls = config.text("value.converter.schema.registry.url")
            settings["format_avro_schema_registry_url"] = urls.partition(",")[0]
        if feed.mapping.behaviour.stops_on_delete:
            settings[_SKIPS] = _ALL
            feed.notes.append(
                f"A delete on {topic} is the message null, on which a Kafka table stops. So this"
                " one skips every message that it cannot parse."
            )
        return settings

    def _select_list(self, view: Query) -> tuple[dict[str, str], str]:
        """Each output as it was written, and all that follows them."""
        cursor = Cursor.of(Statement(view.sql, view.location, CLICKHOUSE))
        is_plain = cursor.accept("SELECT") and not (cursor.has("UNION") or view.unread)
        items = [each.text for each in cursor.until(("FROM",)).split()]
        names = [each.name for each in view.outputs]
        items = list(map(self.name, names)) if items == ["*"] else items
        if not is_plain or len(items) != len(names) or cursor.peek(1) == "(" or view.sources[1:]:
            raise ByHand(f"{view.name} is out of date, and is more than a SELECT from one table")
        return dict(zip(names, items, strict=True)), cursor.text


def _view(name: str, table: str, outputs: Mapping[str, str], rest: str) -> str:
    select = f"SELECT\n{listed(list(outputs.values()))}\n{rest}"
    return f"CREATE MATERIALIZED VIEW {name} TO {table} AS\n{select}"


def _own_columns(feed: Feed) -> tuple[str, str]:
    taken = {each.name.lower() for each in feed.row.columns}
    return unused("_version", taken), unused("_is_deleted", taken)
