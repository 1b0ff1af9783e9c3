"""Follows the "Adding to it" rows of docs/architecture.md for a database and its connector.

This module stands in for both packages.
"""

import json
import sys

import pytest

from cdclint import sources
from cdclint.capture import classes, schemas
from cdclint.capture.modes import SHARED_MODES, SNAPSHOT_MODES, TIME_PRECISIONS, Mode
from cdclint.capture.source_connector import SourceConnector
from cdclint.cli.main import main
from cdclint.model.catalog import ColumnType
from cdclint.model.files import SourceFile
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.tables import ColumnBuilder
from cdclint.sql.cursor import Cursor
from cdclint.sql.dialect import Dialect, NameCase
from cdclint.sql.dialects import DIALECTS
from cdclint.sql.statements import split
from tests.sources.replaying import column_names, replay

CLASS = "io.debezium.connector.sybase.SybaseConnector"
SYBASE = Dialect(
    "sybase",
    strings=("'(?:[^']|'')*'",),
    quoted_names=(r"\[(?:[^]]|\]\])*\]",),
    string_prefixes="N",
    backslash_escapes=False,
    batch_separator="GO",
)


class SybaseCatalog(CatalogBuilder):
    dialect = SYBASE

    def reader(self, command):
        return {"CREATE TABLE": self._create_table, "USE": self._use}.get(command)

    def search_path(self):
        return ["dbo"]

    def read_type(self, cursor):
        name = cursor.name()
        return ColumnType(name, name)

    def _use(self, cursor):
        cursor.expect("USE")
        self.current_database = cursor.name()

    def _create_table(self, cursor):
        cursor.seek("TABLE")
        table = self.new_table(self.home(cursor.qualified_name()), cursor.location)
        for item in cursor.group().split():
            self.add_column(table, ColumnBuilder(item.name(), self.read_type(item), item.location))
        self.create(table)


def open_database(default_schema):
    return SybaseCatalog()


class SybaseConnector(SourceConnector):
    name = "sybase"
    classes = {"sybase": CLASS}  # noqa: RUF012
    level = "schema"
    topics_name_database = True
    modes = SHARED_MODES | {
        "snapshot.mode": Mode("initial", SNAPSHOT_MODES),
        "time.precision.mode": Mode("connect", TIME_PRECISIONS),
    }
    choices = {}  # noqa: RUF012
    source_fields = ()

    @staticmethod
    def changes(table):
        return ()

    @staticmethod
    def is_built_in(table):
        return table.schema == "cdc"

    @staticmethod
    def is_maskable(column_type):
        return column_type.name == "nvarchar"

    def schema(self, table, column, column_type):
        return schemas.INT32 if column_type.name == "int" else schemas.STRING

    def keeps_default(self, column, default, column_type):
        return False

    def fallback_keys(self, table):
        return ()


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setitem(DIALECTS, "sybase", SYBASE)
    monkeypatch.setitem(sys.modules, "cdclint.sources.sybase", sys.modules[__name__])
    monkeypatch.setitem(sources._PACKAGES, "sybase", "sybase")
    monkeypatch.setitem(classes._DIALECTS, "sybase", "sybase")
    monkeypatch.setitem(classes.SOURCE_CONNECTORS, "sybase", SybaseConnector)


def test_a_new_source_gets_layouts_statements_and_notes():
    catalog = replay(
        "CREATE TABLE [Orders] ([Id;it's [1]]] int)\n go \nALTER TABLE x ADD y int", "sybase"
    )
    assert column_names(catalog, "dbo.Orders") == ["Id;it's [1]"]
    assert [unknown.location.line for unknown in catalog.unknowns] == [3]


def test_a_dialect_can_fold_names_to_upper_case():
    oracle = Dialect("oracle", ("'[^']*'",), ('"[^"]*"',), name_case=NameCase.UPPER_UNLESS_QUOTED)
    (statement,) = split(SourceFile("a.sql", 'shop."Orders"'), oracle)
    assert Cursor.of(statement).qualified_name() == ("SHOP", "Orders")


@pytest.mark.parametrize(
    ("topic", "excluded", "rules"),
    [
        ("erp.shop.dbo.orders", "", []),
        ("erp.shop.dbo.orders", "dbo.orders.note", ["sink-column-not-captured"]),
        ("erp.dbo.orders", "", ["topic-table-mapping"]),
    ],
)
def test_a_new_connector_is_checked_through_the_cli(
    topic, excluded, rules, tmp_path, monkeypatch, capsys
):
    connector = {
        "connector.class": CLASS,
        "topic.prefix": "erp",
        "column.exclude.list": excluded,
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "value.converter.schemas.enable": "false",
        "transforms": "unwrap",
        "transforms.unwrap.type": "io.debezium.transforms.ExtractNewRecordState",
    }
    files = {
        "source.sql": "USE [shop]\nGO\nCREATE TABLE orders (id int, note nvarchar)\nGO\n",
        "source.json": json.dumps(connector),
        "sink.sql": "CREATE TABLE orders (id Nullable(Int32), note Nullable(String))"
        f" ENGINE = Kafka('kafka:9092', '{topic}', 'group', 'JSONEachRow')",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    inputs = ["--migrations", "source.sql", "--connector", "source.json", "--sink", "sink.sql"]
    status = main([*inputs, "--format", "json"])
    findings = json.loads(capsys.readouterr().out)
    assert [each["rule"] for each in findings if each["severity"] == "error"] == rules
    assert status == bool(rules)
