"""The inputs that a command line names or finds."""

from pathlib import Path

from cdclint.cli.arguments import Arguments
from cdclint.cli.console import remark
from cdclint.model.errors import InputError
from cdclint.model.settings import Pipeline, Workspace
from cdclint.project.workspace import open_workspace, require_connectors
from cdclint.rule_names import rule_names


def open_inputs(arguments: Arguments) -> Workspace:
    workspace = open_workspace(Path(), arguments.options, rule_names)
    if workspace.bundle:
        remark(f"reading the files and the base as they were packed in {workspace.bundle}")
    return workspace


def open_whole_pipelines(arguments: Arguments) -> Workspace:
    workspace = open_inputs(arguments)
    require_connectors(workspace)
    return workspace


def only_pipeline(workspace: Workspace) -> Pipeline:
    first, *others = workspace.settings.pipelines
    if others:
        names = ", ".join(each.name for each in workspace.settings.pipelines)
        raise InputError(f"the settings have several pipelines; choose with --pipeline: {names}")
    return first
