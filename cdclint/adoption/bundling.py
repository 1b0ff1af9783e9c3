"""Packs all that a run reads, without secrets, by watching one run."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cdclint.adoption.needed_words import with_needed_words_only
from cdclint.adoption.sql_secrets import scrub_code, scrub_sql, scrub_text
from cdclint.adoption.template_secrets import redact_templates
from cdclint.connect.secrets import redact, redact_variables
from cdclint.inputs.files import FileReader
from cdclint.lint import lint
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.report import Report
from cdclint.model.settings import Base, Pipeline, Settings, Workspace
from cdclint.project.bundle import Bundle
from cdclint.project.stored import Recorder, StoredFiles
from cdclint.sinks.registry import DEFAULT_DIALECT, DIALECT_ALIASES
from cdclint.sources.layouts import History, read_history, side_files_of
from cdclint.sources.layouts.plan import is_sql
from cdclint.sql.dialects import dialect_named
from cdclint.warehouses.rabbitmq import without_secrets

_BROKER = "rabbitmq"


def pack(workspace: Workspace) -> Bundle:
    """Raises `InputError` rather than give a bundle whose findings would differ."""
    base = workspace.open_base() if workspace.open_base else None
    now = Recorder(workspace.files)
    then = Recorder(base.files if base else StoredFiles())
    open_base = (lambda: Base(base.commit, then)) if base else None
    report = lint(Workspace(workspace.settings, now, open_base))
    settings, dialects = workspace.settings, dict(_dialects(workspace))
    files, base_files = (_scrubbed(each.seen, settings, dialects) for each in (now, then))
    for pipeline in settings.pipelines:
        files.texts.update(redact_templates(pipeline, now.seen))
        base_files.texts.update(redact_templates(pipeline, then.seen))
    texts = [*files.texts.values(), *base_files.texts.values()]
    pipelines = tuple(_without_secret_variables(p, now.seen, texts) for p in settings.pipelines)
    commit = base.commit if base else None
    bundle = Bundle(replace(settings, pipelines=pipelines), files, commit, base_files)
    _require_same(report, bundled := lint(bundle.workspace()))
    return with_needed_words_only(bundle, bundled)


def _dialects(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Each SQL input's path, and how it writes its strings."""
    for pipeline in workspace.settings.pipelines:
        if pipeline.migrations:
            source = FileReader(pipeline, workspace.files).source_state()
            yield pipeline.migrations.path, source.catalog.dialect
        for sink in (each for each in pipeline.sinks if each.dialect != _BROKER):
            dialect = DIALECT_ALIASES.get(sink.dialect or "", sink.dialect)
            yield (
                sink.path,
                dialect if dialect and dialect_named(dialect).strings else DEFAULT_DIALECT,
            )


def _scrubbed(seen: StoredFiles, settings: Settings, dialects: dict[str, str]) -> StoredFiles:
    pipelines = settings.pipelines
    configs = {posixpath.normpath(path) for each in pipelines for path in each.configs}
    named = (settings.baseline, *(each.dbt for each in pipelines))
    documents = {posixpath.normpath(path) for path in named if path}
    brokers = [sink.path for each in pipelines for sink in each.sinks if sink.dialect == _BROKER]
    kept = StoredFiles({}, seen.folders, dict(seen.failures))
    scripts = {
        posixpath.normpath(file.path): root
        for root, dialect in dialects.items()
        if isinstance(history := _history(seen, root, dialect), History)
        for file in history.sources
    }
    side_files = side_files_of(seen, dialects, scrub_sql)
    for path, text in sorted(seen.texts.items()):
        if path in configs:
            try:
                kept.texts[path] = redact(SourceFile(path, text)).text
            except InputError as error:
                kept.failures[path] = str(error)
        elif (
            path.lower().endswith(".json") and _input_of(path, brokers) in brokers
        ) or path in brokers:
            kept.texts[path] = without_secrets(SourceFile(path, text))
        elif path in documents:
            kept.texts[path] = scrub_text(text)
        elif path not in side_files or is_sql(path):
            root = scripts.get(path) or _input_of(path, dialects)
            if path == root or path in scripts or is_sql(path):
                scrub = scrub_code if path.lower().endswith((".py", ".rb", ".php")) else scrub_sql
                kept.texts[path] = scrub(text, dialects.get(root, DEFAULT_DIALECT))
            else:
                kept.texts[path] = scrub_text(text) if _shapes_history(seen, path, root) else ""
    # A placeholder that only a masked password named is now unused, and so is left out.
    masked = replace(seen, texts=seen.texts | kept.texts)
    used = side_files_of(masked, dialects, scrub_sql)
    # Spring's application.properties, which a runner may read, is also Debezium Server's name.
    used = {path: text for path, text in used.items() if path not in configs}
    kept.texts.update(dict.fromkeys(side_files.keys() - kept.texts.keys(), "") | used)
    return kept


def _input_of(path: str, roots: Iterable[str]) -> str:
    around = (root for root in roots if f"{path}/".startswith(f"{root}/"))
    return max(around, key=len, default=".")


def _shapes_history(seen: StoredFiles, path: str, folder: str) -> bool:
    """Most files beside migrations are read only to rule a tool out, and may hold anything."""
    return _history(seen, folder) != _history(replace(seen, texts=seen.texts | {path: ""}), folder)


def _history(files: StoredFiles, folder: str, dialect: str | None = None) -> History | str:
    try:
        return read_history(files, folder, dialect)
    except InputError as error:
        return str(error)


def _without_secret_variables(pipeline: Pipeline, seen: StoredFiles, kept: list[str]) -> Pipeline:
    """A variable that no kept text names any more fed nothing but secrets."""
    variables = redact_variables(map(seen.read, pipeline.configs), pipeline.variables)
    used = (
        name
        for name in variables
        if any(name in text or name.replace("_", " ") in text for text in kept)
    )
    return replace(pipeline, variables={name: variables[name] for name in used})


def _require_same(original: Report, bundled: Report) -> None:
    before, after = (
        {(each.location, each.rule, each.severity) for each in report.findings}
        for report in (original, bundled)
    )
    if differences := before ^ after:
        location, rule, _ = min(differences, key=str)
        cause = (
            f"{rule} depends here on something that is taken for a secret, so it cannot be packed"
        )
        raise InputError.at(location, cause)
