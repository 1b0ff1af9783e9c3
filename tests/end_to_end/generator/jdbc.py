"""A generated pipeline's Debezium JDBC sink, and the faults that it can have."""

from tests.end_to_end.generator.declared import ConnectorSink
from tests.end_to_end.generator.source import TIME_MODES, add_unwrap

_URLS = {"postgres": "jdbc:postgresql://replica/copy", "mysql": "jdbc:mysql://replica/copy"}


class JdbcSink(ConnectorSink):
    def __init__(self, source, random):
        self.dialect = random.choice(("postgres", "postgres", "mysql"))
        super().__init__(source, random, "io.debezium.connector.jdbc.JdbcSinkConnector")
        self.about = f"{self.dialect} ({'declared' if self.is_declared else 'created'})"
        self._keyed = True
        source.choose_modes(("precise", "precise", "double"), (*TIME_MODES[:1] * 3, "connect"))
        self.config |= {
            "connection.url": _URLS[self.dialect],
            "insert.mode": "upsert",
            "primary.key.mode": "record_key",
            "delete.enabled": "true",
        }
        if not self.is_declared or random.random() < 0.2:
            self.config["schema.evolution"] = "basic"
        self._is_flat = random.random() < 0.4
        if self._is_flat:
            add_unwrap(source.config, "tombstone")
            for table in self.tables:
                table.name = source.topic(table).replace(".", "_")
        else:
            self.config["collection.name.format"] = "${source.table}"

    def _type(self, column):
        """MySQL needs a column for each field, so it keeps the kinds that it lacks as text."""
        standing_in = {"uuid": "char(36)", "json": "json", "time": "time(6)", "bytes": "blob"}
        return super()._type(column) or standing_in[column.kind]

    def _create(self, table):
        lines = self._columns(table) + [f"PRIMARY KEY ({table.key_names})"] * self._keyed
        return "CREATE TABLE {} (\n    {}\n);".format(table.name, ",\n    ".join(lines))

    def faults(self):
        found = [
            self.only_updates,
            self.only_inserts,
            self.deletes_off,
            self.no_key_mode,
            self.key_from_the_value,
            self.key_field_unknown,
            self.field_excluded,
            self.both_field_lists,
            self.table_name_changed,
        ]
        if self.is_declared:
            found += [self.table_has_no_key]
        return super().faults() + found + [self.part_of_the_key] * 2 * (len(self.table.key) > 1)

    def only_updates(self):
        self.config["insert.mode"] = "update"

    def only_inserts(self):
        del self.config["insert.mode"]

    def deletes_off(self):
        del self.config["delete.enabled"]

    def no_key_mode(self):
        del self.config["primary.key.mode"]

    def key_from_the_value(self):
        self.config |= {
            "primary.key.mode": "record_value",
            "primary.key.fields": self.table.key_names.replace(" ", ""),
        }

    def key_field_unknown(self):
        self.config["primary.key.fields"] = "order_id"

    def part_of_the_key(self):
        self.config["primary.key.fields"] = "id"

    def field_excluded(self):
        self.config["field.exclude.list"] = self._random.choice(self.table.others).name

    def both_field_lists(self):
        self.config |= {"field.include.list": "id,amount", "field.exclude.list": "secret"}

    def table_name_changed(self):
        self.config["collection.name.format"] = "${source.table}" if self._is_flat else "${topic}"

    def table_has_no_key(self):
        self._keyed = False
