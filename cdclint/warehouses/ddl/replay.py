"""Replays the DDL of BigQuery, Snowflake, Spark or Trino."""

import re
from collections.abc import Mapping

from cdclint.connect.variables import expand
from cdclint.model.files import SourceFile
from cdclint.model.warehouse import Warehouse
from cdclint.sql.statements import split
from cdclint.warehouses.ddl.script import DdlScript
from cdclint.warehouses.ddl.warehouse_builder import WarehouseBuilder
from cdclint.warehouses.registry import Ddl

_TEMPLATED = re.compile(r"\{\{ *([\w.]+) *\}\}|<% *([\w.]+) *%>")
_REMARKS = re.compile(r"--[^\n]*|'[^'\n]*'")
_SPARK = re.compile(r"`|\busing\s+iceberg\b|\btblproperties\b|\bstruct\s*<|\bstring\b", re.I)
_TRINO = re.compile(r'"|\bwith\s*\(|\brow\s*\(|\bvarchar\b(?!\s*\()|\btime\s+zone\b', re.I)


def read_warehouse(ddl: Ddl) -> Warehouse:
    """The dialect `iceberg` stands for Spark or Trino, whichever each file is written for."""
    dialect = ddl.dialect
    builder = WarehouseBuilder(dialect)
    spoken = "spark" if dialect == "iceberg" else dialect
    for file in ddl.scripts():
        if dialect == "iceberg":
            spoken = _engine_of(file.text) or spoken
        builder.namespace = ()
        DdlScript(builder).run(split(filled(file, ddl.variables), spoken))
    return builder.warehouse()


def filled(file: SourceFile, variables: Mapping[str, str]) -> SourceFile:
    """With its variables given. Those that nothing fills are left as `${NAME}`."""
    text = _TEMPLATED.sub(lambda found: f"${{{found[1] or found[2]}}}", file.text)
    return SourceFile(file.path, expand(text, variables).text)


def _engine_of(text: str) -> str | None:
    code = _REMARKS.sub("", text)
    return "spark" if _SPARK.search(code) else "trino" if _TRINO.search(code) else None
