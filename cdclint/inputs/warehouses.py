"""A pipeline's sink DDL, read into one warehouse for each dialect."""

from collections import defaultdict

from cdclint.model.errors import InputError
from cdclint.model.files import Files
from cdclint.model.settings import Pipeline
from cdclint.model.warehouse import Warehouse
from cdclint.sinks.registry import DEFAULT_DIALECT, DIALECT_ALIASES
from cdclint.sources.layouts import HistoryReader
from cdclint.warehouses.registry import READERS, Ddl, read_warehouse


def read_warehouses(
    pipeline: Pipeline, files: Files, read_history: HistoryReader, default: str | None = None
) -> tuple[Warehouse, ...]:
    """`default` is the dialect of a `--sink` that names none."""
    paths: dict[str, list[str]] = defaultdict(list)
    for given in pipeline.sinks:
        dialect = given.dialect or default or DEFAULT_DIALECT
        dialect = DIALECT_ALIASES.get(dialect, dialect)
        if dialect not in READERS:
            known = ", ".join(sorted(READERS))
            raise InputError.at(given.path, f"unknown sink dialect {dialect!r}; use one of {known}")
        paths[dialect].append(given.path)
    variables, version = pipeline.variables, pipeline.clickhouse_version
    return tuple(
        read_warehouse(Ddl(dialect, tuple(found), read_history, variables, version, files))
        for dialect, found in paths.items()
    )
