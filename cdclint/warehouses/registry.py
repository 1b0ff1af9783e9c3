"""The warehouses whose DDL cdclint reads. A reader is imported only when a pipeline uses it."""

import re
from collections.abc import Mapping
from importlib import import_module

from cdclint.connect.variables import expand
from cdclint.model.errors import InputError
from cdclint.model.files import Files, SourceFile
from cdclint.model.record import record
from cdclint.model.version import Version
from cdclint.model.warehouse import Warehouse
from cdclint.sources.layouts import HistoryReader

READERS = {
    "clickhouse": "clickhouse.replay",
    **dict.fromkeys(("bigquery", "snowflake", "iceberg", "spark", "trino", "duckdb"), "ddl.replay"),
    **dict.fromkeys(("postgres", "mysql"), "relational"),
    "rabbitmq": "rabbitmq",
}
"""By dialect, the module whose `read_warehouse` takes a `Ddl`."""

_TEMPLATED = re.compile(r"\{\{ *([\w.]+) *\}\}|<% *([\w.]+) *%>")


@record
class Ddl:
    """The `--sink` inputs of one dialect."""

    dialect: str
    paths: tuple[str, ...]
    read_history: HistoryReader
    variables: Mapping[str, str]
    version: Version | None = None
    files: Files | None = None
    """For a reader of something other than SQL."""

    def scripts(self) -> tuple[SourceFile, ...]:
        """Every forward file, once, in the order that it runs, with its variables filled in."""
        histories = {path: self.read_history(path, None) for path in self.paths}
        for path, history in histories.items():
            if history.program:
                tool = history.program.tool
                cause = f"{tool} migrations are not read for {self.dialect}; pass its DDL as SQL"
                raise InputError.at(path, cause)
        found = (file for history in histories.values() for file in history.files)
        return tuple(map(self._filled, {file.path: file for file in found}.values()))

    def _filled(self, file: SourceFile) -> SourceFile:
        """Variables with no value are left as `${NAME}`."""
        if not any(mark in file.text for mark in "{$%"):
            return file
        text = _TEMPLATED.sub(lambda found: f"${{{found[1] or found[2]}}}", file.text)
        return SourceFile(file.path, expand(text, self.variables).text)


def read_warehouse(ddl: Ddl) -> Warehouse:
    reader = import_module(f"{__package__}.{READERS[ddl.dialect]}")
    warehouse: Warehouse = reader.read_warehouse(ddl)
    return warehouse
