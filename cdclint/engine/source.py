"""The source side of a pipeline: its connectors, its catalog and the topics they make."""

from dataclasses import dataclass, replace

from cdclint.capture import capture, default_database, source_dialect, version_ranges
from cdclint.engine.connectors import Connectors, read_pipeline_connectors
from cdclint.model.capture import Capture, VersionRange
from cdclint.model.catalog import UNNAMED_DATABASE, Catalog
from cdclint.model.errors import InputError
from cdclint.model.files import Files
from cdclint.model.location import Location
from cdclint.model.settings import Pipeline
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.sources import read_catalog


@dataclass(frozen=True, slots=True)
class SourceSide:
    catalog: Catalog
    connectors: Connectors
    version_ranges: tuple[VersionRange, ...]

    def captures(self, debezium: Version) -> tuple[Capture, ...]:
        worker = self.connectors.worker
        return tuple(
            capture(self.catalog, each, worker, debezium) for each in self.connectors.sources
        )


def read_source(pipeline: Pipeline, files: Files) -> SourceSide:
    connectors = read_pipeline_connectors(pipeline, files)
    catalog = _catalog(pipeline, files, connectors)
    _require_named_databases(catalog)
    if not catalog.tables and not catalog.unknowns:
        reason = "These migrations leave no table, so no topic or column is checked."
        where, fix = Location(pipeline.migrations.path), "point --migrations at the source's DDL"
        catalog = replace(catalog, unknowns=(Unknown(where, reason, fix),))
    stated = pipeline.debezium_version
    return SourceSide(
        catalog, connectors, version_ranges(connectors.sources, connectors.sinks, stated, catalog)
    )


def read_source_catalog(pipeline: Pipeline, files: Files) -> Catalog:
    return _catalog(pipeline, files, read_pipeline_connectors(pipeline, files))


def predict(pipeline: Pipeline, files: Files) -> tuple[Capture, ...]:
    source = read_source(pipeline, files)
    return source.captures(source.version_ranges[0].version)


def _catalog(pipeline: Pipeline, files: Files, connectors: Connectors) -> Catalog:
    dialects = [(source_dialect(each), each) for each in connectors.sources]
    migrations = pipeline.migrations
    if migrations.dialect is None and dialects:
        migrations = replace(migrations, dialect=dialects[0][0])
    databases = (default_database(each) for dialect, each in dialects if dialect == "mysql")
    schema = pipeline.default_schema or next(filter(None, databases), None)
    catalog = read_catalog(files, migrations, schema, pipeline.variables)
    for dialect, connector in dialects:
        if dialect != catalog.dialect and connector.class_name:
            raise InputError.at(
                connector.location,
                f"this connector reads {dialect}, but {migrations.path} is {catalog.dialect};"
                " give each database a run or a [[pipeline]] of its own",
            )
    return catalog


def _require_named_databases(catalog: Catalog) -> None:
    """A topic's name and every list entry hold the database's."""
    for table in catalog.tables.values():
        if table.schema == UNNAMED_DATABASE:
            raise InputError.at(
                table.location,
                f"nothing says which MySQL database {table.name} is in;"
                " name it with --default-schema, USE or database.include.list",
            )
