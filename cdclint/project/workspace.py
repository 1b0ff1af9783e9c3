"""Merges options with the settings file or bundle into all that a run needs."""

import os
from collections.abc import Callable
from dataclasses import fields
from functools import cache, partial
from pathlib import Path

from cdclint.model.errors import InputError
from cdclint.model.record import replace
from cdclint.model.settings import Base, HealthLimits, Pipeline, Settings, SqlInput, Urls, Workspace
from cdclint.model.version import Version
from cdclint.project.discovery import BUNDLE_NAME, SETTINGS_NAMES, find_settings, settings_in
from cdclint.project.env_files import with_env_files
from cdclint.project.options import (
    Options,
    RuleNames,
    parse_choice,
    parse_count,
    parse_duration,
    parse_flag,
    parse_path,
    parse_rule,
    parse_severity,
    parse_size,
    parse_sql_input,
    split_rules,
)
from cdclint.project.tree import MISSING, WorkingTree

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
        workspace = Workspace(settings, tree, _opener(directory, options.last("base")))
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
    if options.last("config") or not (options.names_inputs or addressed):
        return False
    has_source = options.flags.get("migrations") and options.flags.get("connector")
    is_whole = options.names_inputs and (has_source or addressed or not options.needs_connector)
    return bool(is_whole) or not find_settings(tree, _names(options))


def _environment_urls() -> Urls:
    names = (f"CDCLINT_{part.name.upper()}_URL" for part in fields(Urls))
    return Urls(*(os.environ.get(name) or None for name in names))


def _names(options: Options) -> tuple[str, ...]:
    finds_bundles = options.finds_bundles and not options.names_inputs
    return (BUNDLE_NAME, *SETTINGS_NAMES) if finds_bundles else SETTINGS_NAMES


def _from_file(tree: WorkingTree, options: Options, rules: RuleNames) -> Workspace:
    path, ref = _settings_path(tree, options), options.last("base")
    if Path(path).name == BUNDLE_NAME:
        from cdclint.project.bundle import read_bundle

        bundled = replace(read_bundle(tree.read(path)), bundle=path)
        for name in ("worker", "dbt", "baseline"):
            if (named := options.last(name)) and not bundled.files.is_file(named):
                raise InputError.at(path, f"this bundle lacks {named}; bundle with --{name}")
        return replace(bundled, open_base=None) if ref == "" else bundled
    from cdclint.project.settings_file import read_settings

    settings, base = read_settings(tree.read(path), tree.root, rules)
    return Workspace(settings, tree, _opener(tree.root, base if ref is None else ref))


def _settings_path(tree: WorkingTree, options: Options) -> str:
    names, path = _names(options), options.one("config", parse_path, "")
    if not path:
        if (found := find_settings(tree, names)) is None:
            raise InputError.at(
                str(tree.root.absolute()), _NO_SETTINGS + _OR_ADDRESSES * options.connects
            )
        return found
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
    if name := options.last("pipeline"):
        parse_choice("pipeline", name, [each.name for each in pipelines if each.name], "a pipeline")
        pipelines = tuple(each for each in pipelines if each.name == name)
    if options.names_inputs and len(pipelines) > 1:
        raise InputError(
            "the settings have several pipelines; say with --pipeline whose input it is"
        )
    named = (name for names in options.every("disable", split_rules) for name in names)
    disabled = {parse_flag("disable", partial(parse_rule, rules=rules), name) for name in named}
    baseline = None if options.last("baseline") == "" else settings.baseline
    return replace(
        settings,
        pipelines=tuple(_overridden_pipeline(each, settings, options) for each in pipelines),
        fail_on=options.one("fail-on", parse_severity, settings.fail_on),
        disabled=settings.disabled | disabled,
        baseline=options.one("baseline", parse_path, baseline),
    )


def _urls(pipeline: Pipeline, settings: Settings, options: Options) -> Urls:
    """One variable cannot mean several pipelines' databases, so among those it only fills gaps."""
    if not options.connects:
        return Urls()
    own, environment = pipeline.urls, _environment_urls()
    several = len(settings.pipelines) > 1
    return options.urls.over(own.over(environment) if several else environment.over(own))


def _overridden_pipeline(own: Pipeline, settings: Settings, options: Options) -> Pipeline:
    if (written := options.last("migrations")) is not None:
        own = replace(own, migrations=parse_flag("migrations", parse_sql_input, written))
    return replace(
        own,
        connectors=options.every("connector", parse_path) or own.connectors,
        sinks=options.every("sink", parse_sql_input) or own.sinks,
        sink_connectors=options.every("sink-connector", parse_path) or own.sink_connectors,
        worker=options.one("worker", parse_path, own.worker),
        dbt=options.one("dbt", parse_path, own.dbt),
        default_schema=options.last("default-schema") or own.default_schema,
        debezium_version=options.one("debezium-version", Version.parse, own.debezium_version),
        clickhouse_version=options.one("clickhouse-version", Version.parse, own.clickhouse_version),
        variables={**own.variables, **options.variables},
        env_files=own.env_files + options.every("env-file", parse_path),
        urls=_urls(own, settings, options),
        kafka_properties=options.one("kafka-properties", parse_path, own.kafka_properties),
        settle=options.one("settle", parse_duration, own.settle),
        limits=HealthLimits(
            options.one("max-slot-lag", parse_size, own.limits.max_slot_lag),
            options.one("max-outage", parse_duration, own.limits.max_outage),
            options.one("max-lag", parse_count, own.limits.max_lag),
        ),
    )
