"""Reads a pipeline from its files."""

from collections.abc import Sequence

from cdclint.capture.kinds import default_database, source_dialect
from cdclint.inputs.connectors import read_pipeline_connectors
from cdclint.inputs.markers import read_markers
from cdclint.inputs.warehouses import read_warehouses
from cdclint.model.catalog import UNNAMED_DATABASE, Catalog
from cdclint.model.config import Connector, Connectors
from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT, Files
from cdclint.model.location import Location
from cdclint.model.record import replace
from cdclint.model.settings import Base, Pipeline, SqlInput
from cdclint.model.state import BaseState, Marker, PipelineState
from cdclint.model.unknown import Unknown
from cdclint.model.warehouse import Warehouse
from cdclint.project.workspace import require_migrations
from cdclint.sources import read_catalog
from cdclint.sources.layouts import History, read_history
from cdclint.sql.dialects import POSTGRES

_APART = "give each database a run or a [[pipeline]] of its own"


class FileReader:
    """Each part of the state has a method of its own, so that it can come from elsewhere."""

    def __init__(self, pipeline: Pipeline, files: Files) -> None:
        self.pipeline = pipeline
        self._files = files
        self._histories: dict[tuple[str, str | None], History] = {}

    def state(self) -> PipelineState:
        return self._with_sinks(self.source_state(), self.warehouses_with_models())

    def source_state(self) -> PipelineState:
        """The state without its sinks, which is all that the topics depend on."""
        connectors = self.connectors()
        catalog = self.catalog(connectors)
        _require_named_databases(catalog)
        if not catalog.tables and not catalog.unknowns:
            catalog = replace(catalog, unknowns=(self._no_tables(),))
        return PipelineState(catalog, connectors)

    def connectors(self) -> Connectors:
        return read_pipeline_connectors(self.pipeline, self._files)

    def catalog(self, connectors: Connectors) -> Catalog:
        if self.pipeline.migrations is None:
            return presumed_catalog(connectors.sources)
        return self._replay(self.pipeline.migrations, connectors.sources)

    def warehouses(self) -> tuple[Warehouse, ...]:
        return self._read_warehouses()

    def warehouses_with_models(self) -> tuple[Warehouse, ...]:
        return self._with_models(self.warehouses())

    def _with_sinks(self, source: PipelineState, found: tuple[Warehouse, ...]) -> PipelineState:
        return replace(
            source,
            warehouses=found,
            consumers=self.pipeline.consumers,
            markers=self._markers(),
            external_topics=self.pipeline.external_topics,
        )

    def _no_tables(self) -> Unknown:
        reason = "These migrations leave no table, so no topic or column is checked."
        path = require_migrations(self.pipeline).path
        return Unknown(Location(path), reason, "point --migrations at the source's DDL")

    def _replay(
        self, migrations: SqlInput, sources: Sequence[Connector], database: str | None = None
    ) -> Catalog:
        """The connectors give the dialect and the MySQL database, where the settings do not."""
        pipeline = self.pipeline
        dialects = [(dialect, each) for each in sources if (dialect := source_dialect(each))]
        if migrations.dialect is None and dialects:
            migrations = replace(migrations, dialect=dialects[0][0])
        databases = map(default_database, sources)
        schema = pipeline.default_schema or next(filter(None, databases), database)
        captured = [name for each in sources for name in each.items("database.names")]
        catalog = read_catalog(self._history, migrations, schema, pipeline.variables, captured)
        for dialect, connector in dialects:
            if dialect != catalog.dialect and connector.class_name:
                raise InputError.at(
                    connector.location,
                    f"this connector reads {dialect}, but {migrations.path} is {catalog.dialect};"
                    f" {_APART}",
                )
        return catalog

    def _read_warehouses(self, default: str | None = None) -> tuple[Warehouse, ...]:
        return read_warehouses(self.pipeline, self._files, self._history, default)

    def _with_models(self, found: tuple[Warehouse, ...]) -> tuple[Warehouse, ...]:
        pipeline = self.pipeline
        if pipeline.dbt is None:
            return found
        from cdclint.warehouses.dbt import add_models

        return tuple(add_models(found, self._files, pipeline.dbt, bool(pipeline.sink_connectors)))

    def _history(self, path: str, dialect: str | None) -> History:
        if (path, dialect) not in self._histories:
            self._histories[path, dialect] = read_history(self._files, path, dialect)
        return self._histories[path, dialect]

    def _markers(self) -> tuple[Marker, ...]:
        """Of the very SQL that was replayed, so none from a part that its runner skips."""
        scripts = (file for history in self._histories.values() for file in history.sources)
        return tuple(dict.fromkeys(marker for file in scripts for marker in read_markers(file)))


def presumed_catalog(sources: Sequence[Connector]) -> Catalog:
    """An empty one, which the engine fills with the tables that the other inputs name."""
    if not sources:
        return Catalog(POSTGRES.name, {}, may_have_other_tables=True)
    first, *others = dict.fromkeys(filter(None, map(source_dialect, sources))) or [POSTGRES.name]
    if others:
        cause = f"these connectors read both {first} and {others[0]}; {_APART}"
        raise InputError.at(sources[0].location, cause)
    note = Unknown(
        sources[0].location,
        "No migrations were given, so the source's tables are taken from the lists and the sinks."
        " Whether they and their columns exist, and their types and keys, are not checked.",
        "give --migrations the source's migrations or a schema dump, or run `cdclint live`"
        " with --source-url",
    )
    if all(each.text("table.exclude.list") == ".*" for each in sources):
        note = Unknown(note.location, "This captures no table, so only its options are checked.")
    return Catalog(first, {}, unknowns=(note,), may_have_other_tables=True, presumed=note)


def read_base(pipeline: Pipeline, base: Base | InputError) -> BaseState | Unknown | None:
    """None if the pipeline did not exist yet, and so nothing in it can have changed."""
    path = pipeline.migrations.path if pipeline.migrations else pipeline.connectors[0]

    def skipped(cause: str) -> Unknown:
        return Unknown(Location(path), f"The diff rules were skipped: {cause}.")

    if isinstance(base, InputError):
        return skipped(str(base))
    if pipeline.migrations is None:
        return skipped("no migrations are named")
    if path == STANDARD_INPUT:
        return skipped("migrations from standard input have no earlier state")
    connectors = tuple(filter(base.files.is_file, pipeline.connectors))
    if not connectors or not (base.files.is_file(path) or base.files.is_folder(path)):
        return None
    earlier = replace(pipeline, connectors=connectors, sink_connectors=(), worker=None)
    try:
        state = FileReader(earlier, base.files).source_state()
    except InputError as error:
        return skipped(f"the files at {base.commit[:12]} cannot be read ({error})")
    return BaseState(base.commit, state.catalog, state.connectors.sources)


def _require_named_databases(catalog: Catalog) -> None:
    """A topic's name and every list entry hold the database's."""
    for table in catalog.tables.values():
        if table.schema == UNNAMED_DATABASE:
            raise InputError.at(
                table.location,
                f"nothing says which MySQL database or Oracle schema {table.name} is in;"
                " name it with --default-schema, USE or the connector's include list",
            )
