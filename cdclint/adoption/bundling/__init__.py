"""Packs all that a run reads, without secrets, by watching one run."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from cdclint.adoption.bundling.pruning import pruned
from cdclint.adoption.sql_secrets import scrub_code, scrub_sql, scrub_text
from cdclint.connect.secret_options import without_inline_secrets
from cdclint.connect.secrets import redact
from cdclint.inputs.files import FileReader
from cdclint.lint import lint
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.record import replace
from cdclint.model.report import Report
from cdclint.model.settings import Base, Pipeline, Settings, Workspace
from cdclint.project.bundle import Bundle
from cdclint.project.stored import Recorder, StoredFiles
from cdclint.project.template_files import HELM_VALUE, is_terraform, template_files
from cdclint.sinks.registry import DEFAULT_DIALECT, DIALECT_ALIASES
from cdclint.sources.layouts import read_history, side_files_of
from cdclint.sources.layouts.plan import is_sql
from cdclint.sql.dialects import dialect_named
from cdclint.warehouses.rabbitmq import without_secrets

_BROKER = "rabbitmq"
_OPENSHIFT = re.compile(r"\bkind\W+Template\b")


def pack(workspace: Workspace) -> Bundle:
    """Raises `InputError` rather than give a bundle whose findings would differ."""
    base = workspace.open_base() if workspace.open_base else None
    now = Recorder(workspace.files)
    then = Recorder(base.files if base else StoredFiles())
    open_base = (lambda: Base(base.commit, then)) if base else None
    report = lint(Workspace(workspace.settings, now, open_base))
    settings, dialects = workspace.settings, dict(_dialects(workspace))
    (files, spare), (base_files, base_spare) = (
        _scrubbed(each.seen, settings, dialects) for each in (now, then)
    )
    texts = [*files.texts.values(), *base_files.texts.values()]
    pipelines = tuple(replace(p, variables=_named_variables(p, texts)) for p in settings.pipelines)
    commit = base.commit if base else None
    bundle = Bundle(replace(settings, pipelines=pipelines), files, commit, base_files)
    _require_same(report, bundled := lint(bundle.workspace()))
    templates = _templates(settings, now.seen) | _templates(settings, then.seen)
    return pruned(bundle, bundled, _configs(settings) | templates, templates, spare | base_spare)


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


def _configs(settings: Settings) -> set[str]:
    return {posixpath.normpath(path) for each in settings.pipelines for path in each.configs}


def _templates(settings: Settings, seen: StoredFiles) -> set[str]:
    """With their files of values. What they need of those lies outside any connector."""
    paths = [path for each in settings.pipelines for path in each.env_files]
    for path in _configs(settings):
        with suppress(InputError):  # The base may lack it.
            text = seen.read(path).text
            if is_terraform(path) or HELM_VALUE.search(text) or _OPENSHIFT.search(text):
                paths.append(path)
                paths += template_files(seen, path)
    return set(map(posixpath.normpath, paths))


def _scrubbed(
    seen: StoredFiles, settings: Settings, dialects: dict[str, str]
) -> tuple[StoredFiles, set[str]]:
    """The files without their plain secrets, and those that may be read only to rule a tool out."""
    configs, templates = _configs(settings), _templates(settings, seen)
    sinks = (sink for each in settings.pipelines for sink in each.sinks)
    brokers = [sink.path for sink in sinks if sink.dialect == _BROKER]
    kept, spare = StoredFiles({}, seen.folders, dict(seen.failures)), set()
    scripts: dict[str, str] = {}
    for root, dialect in dialects.items():
        with suppress(InputError):
            sources = read_history(seen, root, dialect).sources
            scripts |= {posixpath.normpath(file.path): root for file in sources}
    side_files = side_files_of(seen, dialects, scrub_sql)
    for path, text in sorted(seen.texts.items()):
        root = scripts.get(path) or _input_of(path, dialects)
        if path in templates:
            kept.texts[path] = text
        elif path in configs:
            try:
                kept.texts[path] = redact(SourceFile(path, text)).text
            except InputError as error:
                kept.failures[path] = str(error)
        elif path in brokers or (
            path.lower().endswith(".json") and _input_of(path, brokers) in brokers
        ):
            kept.texts[path] = without_secrets(SourceFile(path, text))
        elif path in side_files and not is_sql(path):
            continue
        elif path == root or path in scripts or is_sql(path):
            scrub = scrub_code if path.lower().endswith((".py", ".rb", ".php")) else scrub_sql
            kept.texts[path] = scrub(text, dialects.get(root, DEFAULT_DIALECT))
        else:
            kept.texts[path] = scrub_text(text)
            spare.add(path)
    # A placeholder that only a masked password named is now unused, and so is left out.
    used = side_files_of(replace(seen, texts=seen.texts | kept.texts), dialects, scrub_sql)
    # Spring's application.properties, which a runner may read, is also Debezium Server's name.
    used = {path: text for path, text in used.items() if path not in configs}
    kept.texts.update(dict.fromkeys(side_files.keys() - kept.texts.keys(), "") | used)
    return kept, spare


def _input_of(path: str, roots: Iterable[str]) -> str:
    around = (root for root in roots if f"{path}/".startswith(f"{root}/"))
    return max(around, key=len, default=".")


def _named_variables(pipeline: Pipeline, kept: list[str]) -> dict[str, str]:
    """A variable that no kept text names any more fed nothing but secrets."""
    return {
        name: without_inline_secrets(value)
        for name, value in pipeline.variables.items()
        if any(name in text or name.replace("_", " ") in text for text in kept)
    }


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
