"""Merges options with the settings file or bundle into all that a run needs."""

import os
from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from cdclint.model.errors import InputError
from cdclint.model.settings import Base, Pipeline, Settings, SqlInput, Urls, Workspace
from cdclint.model.version import Version
from cdclint.project.discovery import BUNDLE_NAME, SETTINGS_NAMES, find_settings, settings_in
from cdclint.project.env_files import with_env_files
from cdclint.project.options import (
    Options,
    RuleNames,
    one_of,
    parse_count,
    parse_duration,
    parse_path,
    parse_rules,
    parse_severity,
    parse_size,
    parse_sql_input,
)
from cdclint.project.tree import MISSING, WorkingTree

_Written = TypeVar("_Written")
_Value = TypeVar("_Value")

_OR_ADDRESSES = ", or give --source-url, --connect-url and --warehouse-url"
_NO_ADDRESS = (
    "no running system is named; give --source-url, --connect-url or --warehouse-url,"
    " or set CDCLINT_SOURCE_URL and its like"
)
_NO_SETTINGS = (
    "no cdclint.toml or [tool.cdclint] in this folder or above it;"
    " run `cdclint init`, or name --connector, --migrations and --sink"
)


def open_workspace(directory: Path, options: Options, rules: RuleNames) -> Workspace:
    tree = WorkingTree(directory)
    if not tree.is_folder("."):
        raise InputError.at(str(directory), MISSING)
    if _needs_no_settings(tree, options):
        settings = Settings((Pipeline(None, ()),))
        workspace = Workspace(settings, tree, _opener(directory, options.base))
    else:
        workspace = _from_file(tree, options, rules)
    settings = _overridden(workspace.settings, options, rules)
    pipelines = tuple(with_env_files(each, tree) for each in settings.pipelines)
    return replace(workspace, settings=replace(settings, pipelines=pipelines))


def require_migrations(pipeline: Pipeline) -> SqlInput:
    if pipeline.migrations is None:
        raise _lacks(pipeline, "no migrations are named; give --migrations, or that setting")
    return pipeline.migrations


def require_addresses(workspace: Workspace) -> None:
    if not any(pipeline.urls for pipeline in workspace.settings.pipelines):
        raise InputError(_NO_ADDRESS)


def require_connectors(workspace: Workspace) -> None:
    for pipeline in workspace.settings.pipelines:
        if not (pipeline.connectors or pipeline.urls.connect):
            also = " or --connect-url" if pipeline.urls else ""
            raise _lacks(
                pipeline, f"no connector is named; give --connector{also}, or that setting"
            )


def _lacks(pipeline: Pipeline, cause: str) -> InputError:
    return InputError(f"pipeline {pipeline.name}: {cause}" if pipeline.name else cause)


def given_urls(options: Options) -> Urls:
    """The addresses of a run that has no settings."""
    return options.urls.over(_environment_urls())


def _needs_no_settings(tree: WorkingTree, options: Options) -> bool:
    """Inputs that make a whole run are never mixed with settings that happen to lie nearby."""
    addressed = options.connects and given_urls(options)
    if options.config or not (options.names_inputs or addressed):
        return False
    has_source = options.migrations is not None and options.connectors
    is_whole = options.names_inputs and (has_source or addressed or not options.needs_connector)
    return bool(is_whole) or not find_settings(tree, _names(options))


def _environment_urls() -> Urls:
    names = (f"CDCLINT_{part.name.upper()}_URL" for part in fields(Urls))
    return Urls(*(os.environ.get(name) or None for name in names))


def _names(options: Options) -> tuple[str, ...]:
    finds_bundles = options.finds_bundles and not options.names_inputs
    return (BUNDLE_NAME, *SETTINGS_NAMES) if finds_bundles else SETTINGS_NAMES


def _with_inputs(pipeline: Pipeline, options: Options) -> Pipeline:
    if (written := options.migrations) is not None:
        pipeline = replace(pipeline, migrations=_parsed("migrations", parse_sql_input, written))
    connectors = tuple(_parsed("connector", parse_path, each) for each in options.connectors)
    sinks = tuple(_parsed("sink", parse_sql_input, each) for each in options.sinks)
    loaders = tuple(_parsed("sink-connector", parse_path, each) for each in options.sink_connectors)
    return replace(
        pipeline,
        connectors=connectors or pipeline.connectors,
        sinks=sinks or pipeline.sinks,
        sink_connectors=loaders or pipeline.sink_connectors,
    )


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
    names = _names(options)
    if not options.config:
        if (found := find_settings(tree, names)) is None:
            raise InputError.at(
                str(tree.root.absolute()), _NO_SETTINGS + _OR_ADDRESSES * options.connects
            )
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
    pipelines = tuple(
        replace(each, urls=_urls(each, settings, options)) for each in settings.pipelines
    )
    if options.pipeline:
        names = [each.name for each in pipelines if each.name]
        name = _parsed("pipeline", lambda text: one_of(text, names, "a pipeline"), options.pipeline)
        pipelines = tuple(each for each in pipelines if each.name == name)
    if options.names_inputs and len(pipelines) > 1:
        raise InputError(
            "the settings have several pipelines; say with --pipeline whose input it is"
        )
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


def _urls(pipeline: Pipeline, settings: Settings, options: Options) -> Urls:
    """One variable cannot mean several pipelines' databases, so among those it only fills gaps."""
    if not options.connects:
        return Urls()
    own, environment = pipeline.urls, _environment_urls()
    several = len(settings.pipelines) > 1
    return options.urls.over(own.over(environment) if several else environment.over(own))


def _overridden_pipeline(pipeline: Pipeline, options: Options) -> Pipeline:
    limits = {
        "max_slot_lag": _given("max-slot-lag", parse_size, options.max_slot_lag),
        "max_outage": _given("max-outage", parse_duration, options.max_outage),
        "max_lag": _given("max-lag", parse_count, options.max_lag),
    }
    settle = _given("settle", parse_duration, options.settle)
    properties = _given("kafka-properties", parse_path, options.kafka_properties)
    debezium = _given("debezium-version", Version.parse, options.debezium_version)
    clickhouse = _given("clickhouse-version", Version.parse, options.clickhouse_version)
    return replace(
        _with_inputs(pipeline, options),
        worker=_given("worker", parse_path, options.worker) or pipeline.worker,
        dbt=_given("dbt", parse_path, options.dbt) or pipeline.dbt,
        default_schema=options.default_schema or pipeline.default_schema,
        debezium_version=debezium or pipeline.debezium_version,
        clickhouse_version=clickhouse or pipeline.clickhouse_version,
        variables={**pipeline.variables, **options.variables},
        env_files=(
            *pipeline.env_files,
            *(_parsed("env-file", parse_path, p) for p in options.env_files),
        ),
        kafka_properties=properties or pipeline.kafka_properties,
        settle=pipeline.settle if settle is None else settle,
        limits=replace(pipeline.limits, **{k: v for k, v in limits.items() if v is not None}),
    )


def _given(flag: str, parse: Callable[[str], _Value], written: str | None) -> _Value | None:
    return _parsed(flag, parse, written) if written else None


def _parsed(flag: str, parse: Callable[[_Written], _Value], written: _Written) -> _Value:
    try:
        return parse(written)
    except ValueError as error:
        raise InputError.at(f"--{flag}", str(error)) from None
