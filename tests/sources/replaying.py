"""Replays SQL from memory, and writes a catalog as the lines that `servers.py` also gives."""

from functools import partial

from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.settings import SqlInput
from cdclint.sources import read_catalog
from cdclint.sources.layouts import read_history

DATABASE = "shop"


class MemoryFiles:
    def __init__(self, texts):
        self._texts = texts

    def is_file(self, path):
        return path in self._texts

    def is_folder(self, path):
        return bool(self.walk(path))

    def walk(self, folder):
        return sorted(
            p.removeprefix(f"{folder}/") for p in self._texts if p.startswith(f"{folder}/")
        )

    def read(self, path):
        if path not in self._texts:
            raise InputError.at(path, "no such file or folder")
        return SourceFile(path, self._texts[path])


def replay(sql, dialect="postgres", variables=None):
    schema = DATABASE if dialect in ("mysql", "mariadb", "oracle") else None
    return read_catalog(
        partial(read_history, MemoryFiles({"a.sql": sql})),
        SqlInput("a.sql", dialect),
        schema,
        variables,
    )


def column_names(catalog, table):
    return [column.name for column in catalog.tables[table].columns]


def line(*parts):
    return " ".join(str(part) for part in parts if part)


def listed(names):
    return f"({', '.join(names)})"


def catalog_lines(catalog):
    lines = [each for _, table in sorted(catalog.tables.items()) for each in _table_lines(table)]
    for name, publication in sorted(catalog.publications.items()):
        lines += _publication_lines(name, publication)
    return lines + [unknown.reason for unknown in catalog.unknowns]


def _table_lines(table):
    parents = [table.partition_of] if table.partition_of else table.inherits
    yield line(
        table.qualified_name,
        table.partitioned and "partitioned",
        table.unlogged and "unlogged",
        parents and f"under {listed(parents)}",
        table.incomplete and table.incomplete.reason,
    )
    for column in table.columns:
        is_defined_enum = column.type and table.replica_identity and column.type.members
        yield "  " + line(
            column.name,
            column.type.sql if column.type else "?",
            is_defined_enum and listed(column.type.members),
            not column.nullable and "not null",
            column.default and "default",
            column.generated,
        )
    if table.primary_key:
        yield "  " + line(
            "primary key", listed(table.primary_key), table.deferrable_key and "deferrable"
        )
    for key in sorted(table.unique_keys, key=lambda each: each.name):
        yield "  " + line("unique", key.name, listed(key.columns), key.partial and "partial")
    identity = table.replica_identity
    if identity and identity.mode != "default":
        yield "  " + line("identity", identity.mode, identity.columns and listed(identity.columns))


def _publication_lines(name, publication):
    yield line(
        "publication",
        name,
        listed(sorted(publication.operations)),
        publication.all_tables and "all tables",
        publication.via_partition_root and "via root",
        publication.schemas and listed(sorted(publication.schemas)),
        publication.incomplete and publication.incomplete.reason,
    )
    for table, member in sorted(publication.tables.items()):
        columns = member.columns and listed(sorted(member.columns))
        yield "  " + line(table, columns, member.row_filter and "filtered")
