"""Replays the DDL of BigQuery, Snowflake, Spark or Trino."""

import re
from collections.abc import Mapping
from dataclasses import replace

from cdclint.connect.variables import expand
from cdclint.model.files import SourceFile
from cdclint.model.warehouse import Warehouse
from cdclint.sql.dialects import dialect_named
from cdclint.sql.statements import split
from cdclint.warehouses.ddl.misspelt_tables import misspelt_sources
from cdclint.warehouses.ddl.script import DdlScript
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.registry import Ddl

_TEMPLATED = re.compile(r"\{\{ *([\w.]+) *\}\}|<% *([\w.]+) *%>")
_REMARKS = re.compile(r"--[^\n]*|'[^'\n]*'")


def read_warehouse(ddl: Ddl) -> Warehouse:
    builder = WarehouseBuilder(dialect_named(ddl.dialect))
    engines = builder.dialect.engines
    dialect = engines[0][0] if engines else builder.dialect
    for file in ddl.scripts():
        # A file that shows no engine is taken to be for that of the file before.
        code = _REMARKS.sub("", file.text) if engines else ""
        dialect = next((each for each, words in engines if re.search(words, code, re.I)), dialect)
        builder.namespace = ()
        DdlScript(builder).run(split(filled(file, ddl.variables), dialect))
    warehouse, declared = builder.warehouse(), {each.full_name for each in builder.tables.values()}
    return replace(warehouse, view_faults=tuple(misspelt_sources(warehouse, declared)))


def filled(file: SourceFile, variables: Mapping[str, str]) -> SourceFile:
    """The file with its variables filled in. Those with no value are left as `${NAME}`."""
    text = _TEMPLATED.sub(lambda found: f"${{{found[1] or found[2]}}}", file.text)
    return SourceFile(file.path, expand(text, variables).text)
