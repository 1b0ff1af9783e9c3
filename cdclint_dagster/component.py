"""The same checks and gates from a `defs.yaml`."""

import dagster as dg
from pydantic import Field

from cdclint_dagster import private_api
from cdclint_dagster.definitions import RESOURCE_KEY, Extension
from cdclint_dagster.options import CdcLintOptions
from cdclint_dagster.questions import LIVE, ROWS
from cdclint_dagster.resource import CdcLintResource


class CdcLintComponent(dg.Component, CdcLintOptions, dg.Model, dg.Resolvable):
    """Stops each of the project's assets while a sink table that feeds it has a broken contract.

    With no inputs named, they come from the `cdclint.toml`, `pyproject.toml` or bundle in or
    above `project_dir`.
    """

    project_dir: str = Field(
        ".", description="The folder that the other paths start from, from the project's root."
    )
    feeds: dict[str, list[str]] = Field(
        {}, description="For a sink table, the assets it feeds, in place of those named after it."
    )
    gate: list[str] = Field(
        [], description="The folders whose assets are gated, from this one. Default: all."
    )
    lineage: bool = Field(True, description="Draw source tables and topics on the asset graph.")
    sensor: bool | None = Field(None, description="Run the checks when a contract file changes.")
    live_schedule: str | None = Field(None, description="A cron schedule for the cdc_live checks.")
    rows_schedule: str | None = Field(None, description="A cron schedule for the cdc_rows checks.")

    def build_defs(self, context: dg.ComponentLoadContext) -> dg.Definitions:
        cdc = CdcLintResource(
            project_dir=str(context.project_root / self.project_dir),
            **{name: getattr(self, name) for name in CdcLintOptions.model_fields},
        )
        others = _other_definitions(context)
        project = private_api.adopt_targets(dg.Definitions.merge(*others))
        chosen = {key for folder in self.gate for key in _keys_in(context, folder)}
        extension = Extension(
            project,
            cdc,
            None,
            self.feeds,
            lineage=self.lineage,
            sensor=self.sensor,
            schedules={LIVE: self.live_schedule, ROWS: self.rows_schedule},
            only=chosen if self.gate else None,
        )
        # Those components also hand their definitions to Dagster, so copies would be duplicates.
        for asset in project.assets or ():
            if isinstance(asset, dg.AssetsDefinition) and extension.gates(asset):
                private_api.gate_in_place(asset, extension.gate)
        # A condition that is added later would wait for ever on a linked node.
        for defs in () if private_api.post_processed_later(context) else others:
            if isinstance(defs.assets, list):
                defs.assets[:] = map(extension.links.applied_to, defs.assets)
        taken = RESOURCE_KEY in (project.resources or {})
        return extension.added.with_resources({} if taken else {RESOURCE_KEY: cdc})


def _keys_in(context: dg.ComponentLoadContext, folder: str) -> list[dg.AssetKey]:
    path = (context.path / folder).resolve()
    if not path.exists() or context.path.resolve().is_relative_to(path):
        raise dg.DagsterInvalidDefinitionError(
            f"`gate` takes the folders of other components, from {context.path}; {folder} is none."
        )
    assets = private_api.adopt_targets(private_api.build_defs(context, path)).assets or ()
    return [key for each in assets if isinstance(each, dg.AssetsDefinition) for key in each.keys]


def _other_definitions(context: dg.ComponentLoadContext) -> list[dg.Definitions]:
    others = private_api.other_components(context)
    for location, types in others:
        if any(issubclass(each, CdcLintComponent) for each in types):
            raise dg.DagsterInvalidDefinitionError(
                "A project takes one CdcLintComponent. List several pipelines as [[pipeline]] "
                "tables in cdclint.toml."
            )
        # Dagster may already have copied the ops of a component that shares this file.
        if getattr(location, "file_path", None) == context.path:
            raise dg.DagsterInvalidDefinitionError(
                f"CdcLintComponent cannot gate a component in the same file. Move it out of "
                f"{context.path} into a folder of its own."
            )
    return [private_api.build_defs(context, location) for location, _ in others]
