"""Puts the files that were found together as pipelines, and says why the others are left."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cdclint.adoption.init.configs import find_configs
from cdclint.adoption.init.pairing import Pair, is_for_a_sink, pair, pair_with_running
from cdclint.adoption.init.proximity import Proximity, nearness
from cdclint.adoption.init.scripts import OTHER, WAREHOUSES, Script, find_scripts
from cdclint.adoption.init.survey import Survey, is_for_tests
from cdclint.adoption.init.versions import find_tags
from cdclint.engine.analysis import analyse
from cdclint.inputs.files import FileReader
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.location import Location
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.model.state import PipelineState
from cdclint.model.version import Version
from cdclint.sinks.registry import ENTRIES, dialect_named_by

_NO_MIGRATIONS = (
    "no SQL was found for the tables that it captures;"
    " save a `pg_dump --schema-only` or `mysqldump --no-data` in the repository,"
    " or give --source-url"
)
_DBT = "to check its models too, run `dbt compile` and set dbt to its target/manifest.json"


@dataclass(frozen=True, slots=True)
class Choice:
    pipelines: list[Pipeline]
    origins: dict[tuple[str, str], Location]
    """Where each version was read, by its pipeline's first connector and its product."""
    left: dict[str, str]
    """By path, the reason."""


def choose(root: Path, running: Catalog | None = None) -> Choice:
    """`running` is the source's catalog, which stands in where no SQL is found."""
    return _Chooser(Survey(root), running).choose()


class _Chooser:
    def __init__(self, survey: Survey, running: Catalog | None) -> None:
        self._running = running
        self._survey = survey
        self._configs = find_configs(survey)
        self._scripts = find_scripts(survey)
        self._tags = find_tags(survey)
        self._reach = Proximity(survey, self._configs.sources)
        self._origins: dict[tuple[str, str], Location] = {}

    def choose(self) -> Choice:
        pipelines = [self._pipeline(pairs) for pairs in self._pairs()]
        reasons = (dict(self._reasons()) if pipelines else {}) | self._survey.left
        for each in pipelines:
            for path in (*each.configs, *(sql.path for sql in each.sql_inputs)):
                reasons.pop(path, None)
        return Choice(_named(pipelines), self._origins, dict(sorted(reasons.items())))

    def _pairs(self) -> list[list[Pair]]:
        """By their migrations."""
        sources = self._configs.sources
        paths = [path for path in sources if not is_for_tests(path)] or sources
        groups: dict[str, list[Pair]] = defaultdict(list)
        for path in sorted(paths, key=lambda each: (len(each), each)):
            near = [each for each in self._scripts if self._reach.includes(path, each.path)]
            found = pair(path, sources[path][0], near, self._survey)
            if found is None and self._running:
                found = pair_with_running(path, self._running, self._survey)
            if found is None:
                self._survey.left[path] = _NO_MIGRATIONS
            elif twin := next(filter(found.repeats, groups[found.migrations.path]), None):
                self._survey.left[path] = f"it looks like an alternative to {twin.connector}"
            else:
                groups[found.migrations.path].append(found)
        return [groups[path] for path in sorted(groups)]

    def _pipeline(self, pairs: Sequence[Pair]) -> Pipeline:
        first, connectors = pairs[0].connector, tuple(sorted(each.connector for each in pairs))
        path = pairs[0].migrations.path
        pipeline = Pipeline(SqlInput(path) if path else None, connectors)
        pipeline = self._with_sinks(self._with_sink_connectors(pipeline, pairs), pairs)
        workers = [path for path in self._configs.workers if self._reach.describes(first, path)]
        to_clickhouse = any(sink.dialect == "clickhouse" for sink in pipeline.sinks)
        return replace(
            pipeline,
            worker=workers[0] if len(workers) == 1 else None,
            debezium_version=self._version("debezium", pipeline),
            clickhouse_version=self._version("clickhouse", pipeline) if to_clickhouse else None,
        )

    def _with_sink_connectors(self, pipeline: Pipeline, pairs: Sequence[Pair]) -> Pipeline:
        texts = {path: self._survey.files.read(path).text for path in self._configs.sinks}
        for path in self._related(pairs, texts):
            extended = replace(pipeline, sink_connectors=(*pipeline.sink_connectors, path))
            pipeline = self._tried(pipeline, extended, path)
        return pipeline

    def _with_sinks(self, pipeline: Pipeline, pairs: Sequence[Pair]) -> Pipeline:
        connectors = (
            each for path in pipeline.sink_connectors for each in self._configs.sinks[path]
        )
        written = [dialect for each in connectors for dialect in _written_by(each)]
        scripts = {
            each.path: replace(each, dialect=dialect)
            for each in self._scripts
            if (dialect := _sink_dialect(each, written))
            and SqlInput(each.path) != pipeline.migrations
        }
        for path in self._related(pairs, {path: each.text for path, each in scripts.items()}):
            script, taken = scripts[path], (scripts[each.path] for each in pipeline.sinks)
            if twin := next(filter(script.repeats, taken), None):
                self._survey.left[path] = f"it looks like an alternative to {twin.path}"
                continue
            extended = replace(pipeline, sinks=(*pipeline.sinks, SqlInput(path, script.dialect)))
            pipeline = self._tried(pipeline, extended, path)
        return pipeline

    def _related(self, pairs: Sequence[Pair], texts: Mapping[str, str]) -> list[str]:
        """The files that name one of the pipeline's tables or topics, or else the only one."""
        near = [
            path
            for path in texts
            if any(self._reach.includes(each.connector, path) for each in pairs)
            and (is_for_tests(pairs[0].connector) or not is_for_tests(path))
        ]
        related = [path for path in near if any(p.is_named_in(texts[path]) for p in pairs)]
        return related or (near if len(near) == len(self._configs.sources) == 1 else [])

    def _tried(self, pipeline: Pipeline, extended: Pipeline, path: str) -> Pipeline:
        """The settings must run, so a file that stops them is left out."""
        try:
            reader = FileReader(extended, self._survey.files)
            if self._running and not extended.migrations:
                analyse(PipelineState(self._running, reader.connectors(), reader.warehouses()))
            else:
                analyse(reader.state())
        except InputError as error:
            self._survey.refuse(path, error)
            return pipeline
        return extended

    def _version(self, product: str, pipeline: Pipeline) -> Version | None:
        connector = pipeline.connectors[0]
        tags = [
            (nearness(location.file, connector), version, location)
            for version, location in self._tags[product]
            if self._reach.describes(connector, location.file)
        ]
        best = max((near for near, _, _ in tags), default=0)
        nearest = {version: location for near, version, location in tags[::-1] if near == best}
        if len(nearest) == 1:
            version, self._origins[connector, product] = nearest.popitem()
            return version
        for version, location in nearest.items():
            reason = f"version {version} is one of several; set {product}-version"
            self._survey.left[str(location)] = reason
        return None

    def _reasons(self) -> Iterator[tuple[str, str]]:
        """For every file that was found, in case it is not taken."""
        for path in self._configs.sources:
            yield path, "it seems to be for tests"
        for path in self._configs.sinks:
            yield path, "this sink connector goes with no connector that was chosen"
        for path in self._configs.workers:
            yield path, "if this is the connector's worker, set worker to it"
        for script in self._scripts:
            yield script.path, _why_left(script)
        for path in self._survey.paths:
            if posixpath.basename(path) == "dbt_project.yml":
                yield path, _DBT


def _written_by(connector: Connector) -> Iterator[str]:
    for entry in ENTRIES:
        if entry.runs(connector.class_name):
            yield dialect_named_by(connector) or entry.dialects[0]


def _sink_dialect(script: Script, written: Sequence[str]) -> str | None:
    """SQL that could be a source's is a sink's only by its path, and behind a sink connector."""
    if script.dialect in WAREHOUSES:
        return script.dialect
    fitting = (dialect for dialect in written if script.dialect in (None, dialect))
    return next(fitting, None) if is_for_a_sink(script) else None


def _why_left(script: Script) -> str:
    if script.dialect == OTHER:
        return "this SQL is for a system that cdclint does not read"
    if is_for_tests(script.path):
        return "it seems to be for tests"
    if script.dialect in WAREHOUSES:
        return f"this {script.dialect} DDL names no table or topic of a connector that was chosen"
    return "no connector was paired with this SQL; if it is a warehouse's, add it to sink"


def _named(pipelines: list[Pipeline]) -> list[Pipeline]:
    """Each after its first connector's file, or its path where those are alike."""
    if len(pipelines) == 1:
        return pipelines
    paths = [posixpath.splitext(each.connectors[0])[0] for each in pipelines]
    names = [posixpath.basename(path) for path in paths]
    if len(set(names)) < len(names):
        names = (
            [each.connectors[0] for each in pipelines] if len(set(paths)) < len(paths) else paths
        )
    return [replace(each, name=name) for each, name in zip(pipelines, names, strict=True)]
