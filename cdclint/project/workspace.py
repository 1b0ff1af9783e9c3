"""Merges options with the settings file or bundle into all that a run needs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from cdclint.model.errors import InputError
from cdclint.model.settings import Base, Pipeline, Settings, Workspace
from cdclint.model.version import Version
from cdclint.project.discovery import BUNDLE_NAME, SETTINGS_NAMES, find_settings, settings_in
from cdclint.project.options import (
    Options,
    RuleNames,
    one_of,
    parse_path,
    parse_rules,
    parse_severity,
    parse_sql_input,
)
from cdclint.project.tree import MISSING, WorkingTree

_Written = TypeVar("_Written")
_Value = TypeVar("_Value")

_NO_SETTINGS = (
    "no cdclint.toml or [tool.cdclint] in this folder or above it;"
    " run `cdclint init`, or name --migrations, --connector and --sink"
)


def open_workspace(directory: Path, options: Options, rules: RuleNames) -> Workspace:
    tree = WorkingTree(directory)
    if not tree.is_folder("."):
        raise InputError.at(str(directory), MISSING)
    if options.names_inputs:
        workspace = Workspace(_from_inputs(options), tree, _opener(directory, options.base))
    else:
        workspace = _from_file(tree, options, rules)
    return replace(workspace, settings=_overridden(workspace.settings, options, rules))


def require_connectors(workspace: Workspace) -> None:
    for pipeline in workspace.settings.pipelines:
        if not pipeline.connectors:
            where = f"pipeline {pipeline.name}: " if pipeline.name else ""
            raise InputError(f"{where}no connector is named; give --connector, or that setting")


def _from_inputs(options: Options) -> Settings:
    if options.config:
        raise InputError("--config: name either a settings file or the inputs, not both")
    if options.migrations is None:
        raise InputError("--migrations is missing; once an input is named, no settings are read")
    pipeline = Pipeline(
        migrations=_parsed("migrations", parse_sql_input, options.migrations),
        connectors=tuple(_parsed("connector", parse_path, each) for each in options.connectors),
        sinks=tuple(_parsed("sink", parse_sql_input, each) for each in options.sinks),
        sink_connectors=tuple(
            _parsed("sink-connector", parse_path, each) for each in options.sink_connectors
        ),
    )
    return Settings((pipeline,))


def _from_file(tree: WorkingTree, options: Options, rules: RuleNames) -> Workspace:
    path = _settings_path(tree, options)
    if Path(path).name == BUNDLE_NAME:
        from cdclint.project.bundle import read_bundle

        bundled = replace(read_bundle(tree.read(path)), bundle=path)
        for name in ("worker", "dbt", "baseline"):
            if (named := getattr(options, name)) and not bundled.files.is_file(named):
                raise InputError.at(path, f"this bundle lacks {named}; bundle with --{name}")
        return replace(bundled, open_base=None) if options.base == "" else bundled
    from cdclint.project.settings_file import read_settings

    settings, base = read_settings(tree.read(path), tree.root, rules)
    ref = base if options.base is None else options.base
    return Workspace(settings, tree, _opener(tree.root, ref))


def _settings_path(tree: WorkingTree, options: Options) -> str:
    names = (BUNDLE_NAME, *SETTINGS_NAMES) if options.finds_bundles else SETTINGS_NAMES
    if not options.config:
        if (found := find_settings(tree, names)) is None:
            raise InputError.at(str(tree.root.absolute()), _NO_SETTINGS)
        return found
    path = _parsed("config", parse_path, options.config)
    if (found := settings_in(tree, path, names) if tree.is_folder(path) else path) is None:
        raise InputError.at(path, "this folder holds neither settings nor a bundle")
    return found


def _opener(root: Path, ref: str | None) -> Callable[[], Base] | None:
    if not ref:
        return None

    @cache
    def open_base() -> Base:
        try:
            from cdclint.project.git import open_commit
        except ImportError:  # How GitPython says that it found no git.
            raise InputError.at(f"--base {ref}", "this needs git, which is not installed") from None
        return open_commit(root, ref)

    return open_base


def _overridden(settings: Settings, options: Options, rules: RuleNames) -> Settings:
    pipelines = settings.pipelines
    if options.pipeline:
        names = [each.name for each in pipelines if each.name]
        name = _parsed("pipeline", lambda text: one_of(text, names, "a pipeline"), options.pipeline)
        pipelines = tuple(each for each in pipelines if each.name == name)
    disabled = _parsed("disable", lambda lists: parse_rules(lists, rules), options.disable)
    return replace(
        settings,
        pipelines=tuple(_overridden_pipeline(each, options) for each in pipelines),
        fail_on=_given("fail-on", parse_severity, options.fail_on) or settings.fail_on,
        disabled=settings.disabled | disabled,
        baseline=(
            settings.baseline
            if options.baseline is None
            else _given("baseline", parse_path, options.baseline)
        ),
    )


def _overridden_pipeline(pipeline: Pipeline, options: Options) -> Pipeline:
    debezium = _given("debezium-version", Version.parse, options.debezium_version)
    clickhouse = _given("clickhouse-version", Version.parse, options.clickhouse_version)
    return replace(
        pipeline,
        worker=_given("worker", parse_path, options.worker) or pipeline.worker,
        dbt=_given("dbt", parse_path, options.dbt) or pipeline.dbt,
        default_schema=options.default_schema or pipeline.default_schema,
        debezium_version=debezium or pipeline.debezium_version,
        clickhouse_version=clickhouse or pipeline.clickhouse_version,
        variables={**pipeline.variables, **options.variables},
    )


def _given(flag: str, parse: Callable[[str], _Value], written: str | None) -> _Value | None:
    return _parsed(flag, parse, written) if written else None


def _parsed(flag: str, parse: Callable[[_Written], _Value], written: _Written) -> _Value:
    try:
        return parse(written)
    except ValueError as error:
        raise InputError.at(f"--{flag}", str(error)) from None
