"""A generated pipeline's Apache Iceberg sink, and the faults that it can have."""

from tests.end_to_end.generator.declared import ConnectorSink
from tests.end_to_end.generator.source import add_transform, add_unwrap

_CONNECT = "org.apache.iceberg.connect."


class IcebergSink(ConnectorSink):
    dialect = "iceberg"

    def __init__(self, source, random):
        super().__init__(source, random, _CONNECT + "IcebergSinkConnector")
        self.about = f"iceberg ({'declared' if self.is_declared else 'created'})"
        source.choose_modes(
            ("precise", "string", "double")[: 3 if self.is_declared else 1], ("connect",)
        )
        self.config["iceberg.tables"] = ",".join(f"lake.{table.name}" for table in self.tables)
        if not self.is_declared:
            self.config["iceberg.tables.auto-create-enabled"] = "true"
        elif random.random() < 0.2:
            self.config["iceberg.tables.evolve-schema-enabled"] = "true"
        self._is_flat = random.random() < 0.4
        if self._is_flat:
            add_unwrap(source.config, "rewrite", {"add.fields": "table"})
        else:
            add_transform(self.config, "cdc", _CONNECT + "transforms.DebeziumTransform", {})
        if len(self.tables) > 1:
            self.config["iceberg.tables.route-field"] = (
                "__table" if self._is_flat else "_cdc.source"
            )
            for table in self.tables:
                self.config[f"iceberg.table.lake.{table.name}.route-regex"] = f".*{table.name}"
        for table in self.tables:
            for column in table.others:
                column.nullable = True

    def _create(self, table):
        flag = "__deleted varchar" if self._is_flat else "_cdc row(op varchar)"
        lines = ",\n    ".join([*self._columns(table), flag]).replace(" string", " varchar")
        return f"CREATE TABLE lake.{table.name} (\n    {lines}\n) WITH (format = 'PARQUET');"

    def faults(self):
        found = super().faults() + [self.table_misspelt] * self.is_declared
        if not self._is_flat:
            found += [self.transform_removed]
        if len(self.tables) > 1:
            found += [self.no_route, self.route_names_the_topic, self.route_field_misspelt]
        return [*found, self.times_left_as_debezium_sends_them]

    def table_misspelt(self):
        self.config["iceberg.tables"] += "s"

    def transform_removed(self):
        self.config = {k: v for k, v in self.config.items() if not k.startswith("transforms")}

    def no_route(self):
        self.config = {k: v for k, v in self.config.items() if ".route-" not in k}

    def route_names_the_topic(self):
        topic = self._source.topic(self.table)
        self.config[f"iceberg.table.lake.{self.table.name}.route-regex"] = topic

    def route_field_misspelt(self):
        self.config["iceberg.tables.route-field"] += "s"

    def times_left_as_debezium_sends_them(self):
        del self._source.config["time.precision.mode"]
