"""The resource that says where the contract files are and how strict to be."""

import os
from collections.abc import Collection, Container, Sequence
from functools import partial
from typing import Any

import dagster as dg
from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from cdclint import InputError, Location, Project, Report, WarehouseTable
from cdclint_dagster.matching import WarehouseTables
from cdclint_dagster.options import CdcLintOptions
from cdclint_dagster.questions import CONTRACT, LIVE, QUESTIONS, Question
from cdclint_dagster.snapshot import NoReport, Snapshot, attempt, current_snapshot
from cdclint_dagster.verdicts import Verdicts, failure
from cdclint_dagster.wrapping import running_context

_ADDRESSES = ("source_url", "connect_url", "warehouse_url", "kafka_url")
_BLOCKING = ("block_by_column", "block_unreachable", "block_on_rows", "block_downstream")
_OWN = ("connector", "branch_fail_on", *_BLOCKING)
"""The options that `Project` does not take."""


class CdcLintResource(dg.ConfigurableResource["CdcLintResource"], CdcLintOptions):
    """Checks a CDC pipeline's files, and any running systems, whenever a run needs a verdict.

    With no inputs named, they come from the `cdclint.toml`, `pyproject.toml` or bundle in or
    above `project_dir`.
    """

    # Dagster would ignore a misspelt option, and leave the gate looser than was meant.
    model_config = ConfigDict(extra="forbid")

    project_dir: str = Field(".", description="The folder that the other paths start from.")

    @field_validator("*", mode="before")
    @classmethod
    def _accept_paths(cls, value: Any, info: ValidationInfo) -> Any:
        """A path stands for its text, and one value for a list of one."""
        if cls.model_fields[str(info.field_name)].annotation != list[str]:
            return _text(value)
        return [*map(_text, value if isinstance(value, list | tuple) else [value])]

    def require(
        self,
        context: dg.AssetExecutionContext | dg.OpExecutionContext,
        tables: Sequence[str] = (),
    ) -> None:
        """Raise `dagster.Failure` if a sink table that this step reads has a broken contract.

        Without `tables`, those are the tables that its assets, or their dependencies, are named
        after.
        """
        outcomes = {each: ask(self, each) for each in questions(self) if each.in_every_run}
        tables = [tables] if isinstance(tables, str) else tables
        specs = context.assets_def.specs if context.has_assets_def else ()
        selected = [spec for spec in specs if spec.key in context.selected_asset_keys]
        try:
            declared = WarehouseTables(declared_tables(self, outcomes, tables))
            reads = _reads(declared, selected, tables, context.op_def.name)
        except (InputError, dg.DagsterInvalidDefinitionError) as error:
            message = f"The CDC contract could not be checked: {error}"
            raise dg.Failure(message, allow_retries=False) from None
        broken = []
        for question, outcome in outcomes.items():
            verdicts = Verdicts(question, outcome, reads, self)
            judged = {key: verdicts.of(key) for key in reads}
            # The context of a unit test, which calls the asset directly, can record no check.
            for spec in selected if running_context() else ():
                judged[spec.key].log(context)
            broken += [verdict for verdict in judged.values() if verdict.broken]
        if broken:
            raise failure(broken)


def _text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _reads(
    warehouse: WarehouseTables, specs: Sequence[dg.AssetSpec], names: Sequence[str], op_name: str
) -> dict[dg.AssetKey, set[str]]:
    if names:
        named = {table for name in names for table in warehouse.spelt(name)}
        keys = [spec.key for spec in specs] or [dg.AssetKey(op_name)]
        return dict.fromkeys(keys, warehouse.with_stores(named))
    reads = {spec.key: warehouse.with_stores(_near(warehouse, spec)) for spec in specs}
    if not any(reads.values()):
        raise dg.DagsterInvalidDefinitionError(
            f"no sink table is named like {op_name} or its dependencies; pass tables=[...]"
        )
    return reads


def _near(warehouse: WarehouseTables, spec: dg.AssetSpec) -> list[str]:
    # A dependency has metadata only in later releases of Dagster.
    deps = ((dep.asset_key, getattr(dep, "metadata", {})) for dep in spec.deps)
    return [name for each in ((spec.key, spec.metadata), *deps) for name in warehouse.behind(*each)]


def project_arguments(cdc: CdcLintResource) -> dict[str, Any]:
    """All but the addresses, which the files' verdict neither needs nor keeps."""
    names = (name for name in CdcLintOptions.model_fields if name not in (*_OWN, *_ADDRESSES))
    arguments = {name: getattr(cdc, name) for name in names}
    arguments["directory"] = cdc.project_dir
    if cdc.connector is not None:
        arguments["connectors"] = [cdc.connector, *cdc.connectors]
    in_branch = os.environ.get("DAGSTER_CLOUD_IS_BRANCH_DEPLOYMENT") == "1"
    if in_branch and cdc.branch_fail_on is not None:
        arguments["fail_on"] = cdc.branch_fail_on
    return {name: _resolved(value) for name, value in arguments.items()}


def _resolved(value: Any) -> Any:
    """Dagster reads an EnvVar only in a run, but the sink DDL is needed at load."""
    if isinstance(value, dg.EnvVar):
        if (name := value.env_var_name) not in os.environ:
            raise dg.DagsterInvalidDefinitionError(f"cdclint needs ${name} to be set.")
        return value.get_value()
    if isinstance(value, dict):
        return {key: _resolved(each) for key, each in value.items()}
    return [*map(_resolved, value)] if isinstance(value, list) else value


def _snapshot(cdc: CdcLintResource) -> Snapshot:
    return current_snapshot(project_arguments(cdc))


def _unconnected(cdc: CdcLintResource) -> Project:
    """A project that knows only which addresses are given, so that no EnvVar need be set yet."""
    given: dict[str, Any] = {name: getattr(cdc, name) and "given" for name in _ADDRESSES}
    return Project(**project_arguments(cdc), **given)


def questions(cdc: CdcLintResource) -> list[Question]:
    """Those that the inputs can answer. Nothing is connected to."""
    try:
        methods = _unconnected(cdc).can_run()
        if methods >= {"lint", "live"} and not _snapshot(cdc).tables:
            methods -= {"lint"}  # Only the running warehouse has the sink tables.
    except InputError:  # The checks will say why.
        return [CONTRACT]
    return [each for each in QUESTIONS if each.method in methods] or [CONTRACT]


def declared_tables(
    cdc: CdcLintResource, asked: Container[Question], named: Collection[str]
) -> Sequence[WarehouseTable]:
    """The tables of the sink DDL or, where only a running warehouse has them, those `named`."""
    tables = _snapshot(cdc).tables if CONTRACT in asked else _unconnected(cdc).warehouse()
    if tables or LIVE not in asked:
        return tables
    where = Location("feeds")
    table = partial(WarehouseTable, dialect="", kind="table", columns={}, location=where)
    return [table(name=name, bare_name=name.rpartition(".")[2]) for name in named]


def ask(cdc: CdcLintResource, question: Question) -> Report | NoReport:
    """Only the files' report is kept, since a running system changes with no file to show it."""
    if question is CONTRACT:
        return _snapshot(cdc).lint()
    try:
        addresses = {name: _resolved(getattr(cdc, name)) for name in _ADDRESSES}
    except dg.DagsterInvalidDefinitionError as error:
        return NoReport(str(error))
    project = Project(**project_arguments(cdc), **addresses)
    return attempt(project.live if question is LIVE else project.reconcile)
