"""The tables that a sink connector writes to, and the faults that any of them can have."""

from copy import deepcopy

from tests.end_to_end.generator.columns import KINDS, Column, retypes
from tests.end_to_end.generator.source import converters


class ConnectorSink:
    """Unless `is_declared`, there is no DDL and the connector creates the tables."""

    def __init__(self, source, random, connector):
        self._source, self._random = source, random
        self.is_declared = random.random() < 0.7
        self.tables = deepcopy(source.tables)
        for table in self.tables:
            table.others = [each for each in table.others if self._type(each)]
            for column in table.others:
                if column.kind == "boolean" and source.dialect == "mysql":
                    column.kind = "smallint"  # MySQL's is a tinyint.
        self.table = self.tables[0]
        source.config |= converters(True)
        topics = [source.topic(table) for table in source.tables]
        self.config = {"connector.class": connector} | converters(True)
        if random.random() < 0.3:
            self.config["topics.regex"] = "|".join(topics).replace(".", r"\.")
        else:
            self.config["topics"] = ",".join(topics)

    def _type(self, column):
        return getattr(KINDS[column.kind], self.dialect)

    def _columns(self, table):
        return [
            f"{each.name} {self._type(each)}{'' if each.nullable else ' NOT NULL'}"
            for each in table.columns
        ]

    def ddl(self):
        return "\n".join(map(self._create, self.tables)) if self.is_declared else ""

    def faults(self):
        if not self.is_declared:
            return [self.schemas_off]
        return [
            self.schemas_off,
            *[self.target_retyped] * 5,
            self.column_missing,
            self.column_misspelt,
            self.required_column_added,
            self.columns_all_required,
        ]

    def schemas_off(self):
        self._source.config |= converters(False)
        self.config |= converters(False)

    def target_retyped(self):
        column, column.kind = self._random.choice(retypes(self.table.columns, self.dialect))

    def column_missing(self):
        self.table.others.pop()

    def column_misspelt(self):
        self.table.others[0].name = "amuont"

    def required_column_added(self):
        self.table.others.append(Column("region", "text"))

    def columns_all_required(self):
        for column in self.table.others:
            column.nullable = False
