"""Adds to a pipeline the sink connectors, DDL and dbt project that its topics reach."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from cdclint.adoption.init.configs import Configs
from cdclint.adoption.init.pairing import Pair, is_for_a_sink
from cdclint.adoption.init.scripts import WAREHOUSES, Script
from cdclint.adoption.init.survey import Survey
from cdclint.capture.server import SINK_TYPE
from cdclint.engine.analysis import analyse
from cdclint.engine.impacts import Downstream
from cdclint.model.analysis import Analysis
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector
from cdclint.model.errors import InputError
from cdclint.model.record import record, replace
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.model.warehouse import SinkTable, TableKind
from cdclint.sinks.registry import ENTRIES, dialect_named_by

_PROGRAM = r"\.(?:k?sql|java|kt|scala|py)$"
_PRODUCES = re.compile(
    r"\bkafka_topic\s*=|\bEMIT\s+CHANGES\b|'connector'\s*=\s*'(?:upsert-)?kafka'"
    r"|\bStreamsBuilder\b|\bKafka(?:Producer|Sink)\b",
    re.IGNORECASE,
)
_LARGEST = 200_000


@record
class SinkSearch:
    survey: Survey
    configs: Configs
    pairs: Sequence[Pair]
    is_near: Callable[[str], bool]
    running: Catalog | None

    def extended(self, pipeline: Pipeline, scripts: Sequence[Script]) -> Pipeline:
        pipeline = self._with_ddl(self._with_connectors(pipeline), scripts)
        pipeline = self._with_broker(self._only_what_is_fed(self._with_dbt(pipeline)))
        return self._with_other_producers(pipeline)

    def _with_broker(self, pipeline: Pipeline) -> Pipeline:
        """Definitions are kept even if they route nothing, since that is the fault to show."""
        servers = (each for path in pipeline.connectors for each in self.configs.sources[path])
        if any(each.text(SINK_TYPE).startswith("rabbitmq") for each in servers):
            for path in filter(self.is_near, self.configs.brokers):
                extended = replace(pipeline, sinks=(*pipeline.sinks, SqlInput(path, "rabbitmq")))
                if self._tried(extended, path):
                    return extended
        return pipeline

    def _with_connectors(self, pipeline: Pipeline) -> Pipeline:
        for path in filter(self.is_near, self.configs.sinks):
            extended = replace(pipeline, sink_connectors=(*pipeline.sink_connectors, path))
            if found := self._tried(extended, path):
                reads_others = any(each.location.file == path for each in found.misroutes)
                text = self.survey.files.read(path).text
                if not reads_others or any(each.is_named_in(text) for each in self.pairs):
                    pipeline = extended
        return pipeline

    def _with_ddl(self, pipeline: Pipeline, scripts: Sequence[Script]) -> Pipeline:
        loaders = self.survey.reader(pipeline).connectors().sinks
        written = [dialect for each in loaders for dialect in _written_by(each)]
        found: list[tuple[bool, Script]] = []
        for script in (replace(each, dialect=_sink_dialect(each, written)) for each in scripts):
            is_source = pipeline.migrations and pipeline.migrations.path == script.path
            if script.dialect and self.is_near(script.path) and not is_source:
                alone = replace(pipeline, sinks=(SqlInput(script.path, script.dialect),))
                if analysis := self._tried(alone, script.path):
                    found.append((not _fed(analysis), script))
        taken: list[Script] = []
        # Of two alternatives, the one that a topic reaches is taken.
        for _, script in sorted(found, key=lambda each: each[0]):
            if twin := next(filter(script.repeats, taken), None):
                self.survey.left[script.path] = f"it looks like an alternative to {twin.path}"
            else:
                taken.append(script)
        sinks = (SqlInput(each.path, each.dialect) for _, each in found if each in taken)
        return replace(pipeline, sinks=tuple(sinks))

    def _with_dbt(self, pipeline: Pipeline) -> Pipeline:
        for path in filter(self.is_near, self.survey.named("dbt_project.yml")):
            manifest = posixpath.join(posixpath.dirname(path), "target/manifest.json")
            self.survey.left[path] = (
                f'to check its models, run `dbt parse` there and set dbt = "{manifest}"'
            )
            if self.survey.files.is_file(manifest):
                found = self._tried(extended := replace(pipeline, dbt=manifest), path)
                if found and any(each.kind is TableKind.MODEL for each in _fed(found)):
                    del self.survey.left[path]
                    return extended
                if found:
                    self.survey.left[path] = "none of its models reads a table that a topic feeds"
        return pipeline

    def _only_what_is_fed(self, pipeline: Pipeline) -> Pipeline:
        found = self._tried(pipeline, pipeline.connectors[0]) if pipeline.sinks else None
        files = {PurePosixPath(each) for each in (_fed_files(found) if found else ())}
        kept = (each for each in pipeline.sinks if any(f.is_relative_to(each.path) for f in files))
        return replace(pipeline, sinks=tuple(kept))

    def _with_other_producers(self, pipeline: Pipeline) -> Pipeline:
        """Connectors that are not modelled and stream processors, where a sink reads them."""
        unproduced = self._unproduced(pipeline)
        programs = self.survey.matching(_PROGRAM, _LARGEST) if unproduced else ()
        texts = (text for path, text in programs if self.is_near(path) and _PRODUCES.search(text))
        words = {word for text in texts for word in re.findall(r"[\w.-]+", text.lower())}
        # A processor names the topics that it reads too, and those have a connector's dots.
        external = {each for each in unproduced if each.lower() in words and each.count(".") < 2}
        pipeline = replace(pipeline, external_topics=tuple(sorted(external)))
        unproduced -= external
        for path in filter(self.is_near, self.configs.unmodelled if unproduced else ()):
            extended = replace(pipeline, connectors=(*pipeline.connectors, path))
            if (fewer := self._unproduced(extended)) < unproduced:
                pipeline, unproduced = extended, fewer
        return pipeline

    def _unproduced(self, pipeline: Pipeline) -> set[str]:
        has_sink = pipeline.sinks or pipeline.sink_connectors
        found = self._tried(pipeline, pipeline.connectors[-1]) if has_sink else None
        return {each.topic for each in found.misroutes} if found else set()

    def _tried(self, pipeline: Pipeline, path: str) -> Analysis | None:
        """The settings must run, so a file that stops them is left out."""
        try:
            state = self.survey.reader(pipeline).state()
            if self.running and self.pairs[0].is_running:
                state = replace(state, catalog=self.running)
            return analyse(state)
        except InputError as error:
            self.survey.refuse(path, error)
            return None


def _fed(analysis: Analysis) -> list[SinkTable]:
    """The tables that get a topic's rows, or were plainly meant to."""
    first = [each.sink for each in analysis.contracts]
    first += (each.sink_table for each in analysis.misroutes if each.proven)
    names = set(Downstream(analysis).tables(first))
    return [table for each in analysis.warehouses for table in each.tables if table.name in names]


def _fed_files(analysis: Analysis) -> Iterator[str]:
    tables = {each.name: each for each in _fed(analysis)}
    for table in tables.values():
        yield table.location.file
        yield from (each.location.file for each in table.columns)
    for warehouse in analysis.warehouses:
        yield from (each.location.file for each in warehouse.queries if each.target in tables)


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
