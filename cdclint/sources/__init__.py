"""Replays a source database's migrations into its catalog."""

from collections.abc import Collection, Mapping
from importlib import import_module
from types import ModuleType

from cdclint.model.catalog import Catalog
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from cdclint.model.settings import SqlInput
from cdclint.sources.layouts import HistoryReader
from cdclint.sources.layouts.conditions import should_execute
from cdclint.sources.placeholders import filled
from cdclint.sources.replay import Replay
from cdclint.sources.state.build import build_catalog
from cdclint.sources.state.catalog_builder import CatalogBuilder
from cdclint.sources.state.values import is_known

# What users may write before the colon, and the package whose `open_database` reads it.
_PACKAGES = {
    "postgres": "postgres",
    "postgresql": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
    "sqlserver": "sqlserver",
    "mssql": "sqlserver",
    "oracle": "oracle",
}


def read_catalog(
    read_history: HistoryReader,
    migrations: SqlInput,
    default_schema: str | None = None,
    variables: Mapping[str, str] | None = None,
    captured_databases: Collection[str] = (),
) -> Catalog:
    """Replays `migrations`. `variables` fill the `${NAME}` placeholders, as the runner would."""
    package = _package(migrations)
    database: CatalogBuilder = package.open_database(default_schema)
    history = read_history(migrations.path, database.dialect.name)
    if not history.migrations and not any(file.text.strip() for file in history.sources):
        raise InputError.at(
            migrations.path, "this holds no SQL; did the command that wrote it fail?"
        )
    if history.default_schema and not default_schema:
        database = package.open_database(history.default_schema)
    values = {"flyway:defaultSchema": database.search_path()[0], **(variables or {})}
    replay: Replay = getattr(package, "REPLAY", Replay)(database, values)
    if history.program:
        from cdclint.sources.orm import replay_program

        replay_program(replay, history.program)
    for file in () if history.program else history.files:
        runs: bool | None = True
        if file.path in history.conditions:
            condition = filled(SourceFile(file.path, history.conditions[file.path]), values).text
            runs = should_execute(condition) if is_known(condition) else None
        if runs is False:
            continue
        if file.path in history.new_sessions:
            database.new_session()
        with database.conditionally(runs is None, Location(file.path, 1)):
            replay.run_file(filled(file, values))
    database.keep_captured_databases(captured_databases)
    return build_catalog(database, history)


def _package(migrations: SqlInput) -> ModuleType:
    package = _PACKAGES.get(migrations.dialect or "postgres")
    if package is None:
        cause = f"{migrations.dialect} is not a source dialect; use {', '.join(_PACKAGES)}"
        raise InputError.at(migrations.path, cause)
    return import_module(f"{__name__}.{package}")
