"""Builds warehouses from SQL, and puts their reads in a form that is short to compare."""

from cdclint.inputs.files import FileReader
from cdclint.model.files import SourceFile
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.warehouses.lineage import Lineage

_WHOLE_MESSAGE = ("raw", "record_content")


class _Texts:
    def __init__(self, texts):
        self._texts = texts

    def is_file(self, path):
        return path in self._texts

    def is_folder(self, path):
        return False

    def read(self, path):
        return SourceFile(path, self._texts[path])


def warehouse(dialect, *scripts, **variables):
    texts = {f"{number}.sql": sql for number, sql in enumerate(scripts, start=1)}
    sinks = tuple(SqlInput(path, dialect) for path in texts)
    pipeline = Pipeline(SqlInput("unused"), (), sinks, variables=variables)
    return FileReader(pipeline, _Texts(texts)).warehouses()[0]


def reads(built, table=None):
    """Those of the named table, or of the first. `raw` and `record_content` hold the message."""
    found = next(each for each in built.tables if table in (None, each.name))
    return Lineage(built).reads(
        found, lambda column: () if column.name.lower() in _WHOLE_MESSAGE else (column.name,)
    )


def arrivals(found, table):
    """`path>column` for each value that `table` keeps, and `path?column` for each it only tests."""
    return {
        f"{'.'.join(read.path)}{'?' if to.tested else '>'}{to.column or ''}"
        for read in found
        for to in read.destinations
        if to.table.lower() == table.lower()
    }
