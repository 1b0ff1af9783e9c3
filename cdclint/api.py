"""The Python API."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from cdclint.model.record import replace
from cdclint.model.report import Report, WarehouseTable
from cdclint.model.settings import Workspace
from cdclint.project.options import Options
from cdclint.project.workspace import open_workspace, require_connectors
from cdclint.rule_names import rule_names

_Path = str | os.PathLike[str]


class Project:
    """The pipelines of one repository. Each call reads the files anew.

    Arguments are written as on the command line, and paths lead from `directory`. Unless
    both migrations and connectors are named, the settings file or bundle in or above `directory` is
    used, and each argument overrides its setting.
    """

    def __init__(
        self,
        directory: _Path = ".",
        *,
        migrations: _Path | None = None,
        connectors: _Path | Iterable[_Path] = (),
        sinks: _Path | Iterable[_Path] = (),
        sink_connectors: _Path | Iterable[_Path] = (),
        base: str | None = None,
        fail_on: str | None = None,
        disable: str | Iterable[str] = (),
        debezium_version: str | None = None,
        clickhouse_version: str | None = None,
        default_schema: str | None = None,
        worker: _Path | None = None,
        dbt: _Path | None = None,
        variables: Mapping[str, str] | None = None,
        env_files: _Path | Iterable[_Path] = (),
        baseline: _Path | None = None,
        source_url: str | None = None,
        connect_url: str | None = None,
        warehouse_url: str | None = None,
        kafka_url: str | None = None,
        kafka_properties: _Path | None = None,
        max_slot_lag: str | int | None = None,
        max_outage: str | int | None = None,
        max_lag: str | int | None = None,
        settle: str | int | None = None,
    ) -> None:
        self._directory = Path(directory).absolute()
        flags = {
            "migrations": migrations,
            "connector": connectors,
            "sink": sinks,
            "sink-connector": sink_connectors,
            "base": base,
            "fail-on": fail_on,
            "disable": disable,
            "debezium-version": debezium_version,
            "clickhouse-version": clickhouse_version,
            "default-schema": default_schema,
            "worker": worker,
            "dbt": dbt,
            "env-file": env_files,
            "baseline": baseline,
            "source-url": source_url,
            "connect-url": connect_url,
            "warehouse-url": warehouse_url,
            "kafka-url": kafka_url,
            "kafka-properties": kafka_properties,
            "max-slot-lag": max_slot_lag,
            "max-outage": max_outage,
            "max-lag": max_lag,
            "settle": settle,
        }
        # False comes of `base=in_ci and "main"`. It is told from 0, which `settle` may be.
        given = {
            name: _texts(value)
            for name, value in flags.items()
            if value is not None and value is not False
        }
        self._options = Options(given, dict(variables or {}))

    def lint(self) -> Report:
        """Run every rule. Raises `InputError` if the run cannot be made."""
        from cdclint.lint import lint

        workspace = self._open()
        require_connectors(workspace)
        return lint(workspace)

    def live(self) -> Report:
        """Run every rule on the running systems, and compare them with the files.

        Raises `UnreachableError`, a kind of `InputError`, if one of them does not answer.
        """
        from cdclint.lint import live

        return live(self._open(connects=True))

    def reconcile(
        self,
        tables: str | Iterable[str] = (),
        *,
        where: str | None = None,
        keys_only: bool = False,
        show_values: bool = False,
    ) -> Report:
        """Compare the source's rows with the warehouse's. `Report.rows` has each table's counts.

        Raises `UnreachableError`, a kind of `InputError`, if a database does not answer.
        """
        from cdclint.reconcile.run import RowRequest, reconcile

        request = RowRequest(_texts(tables), where, keys_only, show_values)
        return reconcile(self._open(connects=True), request)

    def warehouse(self) -> tuple[WarehouseTable, ...]:
        """The sink tables, from the sink DDL alone. Raises `InputError` if that is unreadable."""
        from cdclint.lint import warehouse_tables

        return warehouse_tables(self._open(connects=True, needs_connector=False))

    def can_run(self) -> frozenset[str]:
        """Which of `lint`, `live` and `reconcile` have their inputs. Connects to nothing."""
        pipelines = self._open(connects=True).settings.pipelines
        ready = {
            "lint": all(each.connectors for each in pipelines),
            "live": any(each.urls for each in pipelines),
            "reconcile": all(each.urls.source and each.urls.warehouse for each in pipelines),
        }
        return frozenset(name for name, has_inputs in ready.items() if has_inputs)

    def fingerprint(self) -> str:
        """A digest that changes when any input does, even to or from being unreadable."""
        from cdclint.project.fingerprint import fingerprint

        return fingerprint(self._open)

    def _open(self, connects: bool = False, needs_connector: bool = True) -> Workspace:
        options = replace(self._options, connects=connects, needs_connector=needs_connector)
        return open_workspace(self._directory, options, rule_names)


def _texts(value: object) -> tuple[str, ...]:
    """An argument as a command line would give it."""
    items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(os.fspath(each) if isinstance(each, os.PathLike) else str(each) for each in items)
