"""Puts the files that were found together as pipelines, and says why the others are left."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from cdclint.adoption.init.configs import find_configs
from cdclint.adoption.init.pairing import Pair, pair, pair_without_files
from cdclint.adoption.init.proximity import Proximity, nearness
from cdclint.adoption.init.scripts import OTHER, WAREHOUSES, Script, find_scripts
from cdclint.adoption.init.sinks import SinkSearch
from cdclint.adoption.init.survey import Survey, is_for_tests
from cdclint.adoption.init.versions import find_tags
from cdclint.model.catalog import Catalog
from cdclint.model.location import Location
from cdclint.model.record import record, replace
from cdclint.model.settings import Pipeline
from cdclint.model.version import Version

_BACKUP = re.compile(r"(?<![a-z])(?:old|orig|legacy|backup|bak|copy)(?![a-z])")
_STAND_IN = re.compile(
    rf"{_BACKUP.pattern}|(?<![a-z])(?:examples?|samples?|local|dev|development|kind)(?![a-z])"
)
_DEPLOYED = re.compile(r'^\s*(?:-\s*)?kind:|^resource\s+"', re.MULTILINE)
_COMMANDS = r"\.(?:sh|ya?ml|py|tf)$|^Makefile$|Dockerfile"
_LARGEST = 200_000


@record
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
        groups = self._pairs()
        # A copy that was left must not claim the files beside it.
        self._reach = Proximity(self._survey, [e.connector for pairs in groups for e in pairs])
        pipelines = list(map(self._pipeline, groups))
        reasons = (dict(self._reasons()) if pipelines else {}) | self._survey.left
        for each in pipelines:
            for path in (*each.configs, *(sql.path for sql in each.sql_inputs)):
                reasons.pop(path, None)
        return Choice(_named(pipelines), self._origins, dict(sorted(reasons.items())))

    def _pairs(self) -> list[list[Pair]]:
        """By their migrations or, with none, by their folder and kind of database."""
        sources = self._configs.sources
        paths = [path for path in sources if not is_for_tests(path)] or sources
        groups: dict[tuple[str, ...], list[Pair]] = defaultdict(list)
        for path in sorted(paths, key=self._staleness):
            near = [each for each in self._scripts if self._reach.includes(path, each.path)]
            found = pair(path, sources[path][0], near, self._survey)
            found = found or pair_without_files(path, self._running, self._survey)
            if found is None:
                continue
            script = found.migrations
            has_source = script.path or found.is_running
            place = () if has_source else (posixpath.dirname(path), str(script.dialect))
            group = groups[script.path, *place, self._reach.variant(path)]
            # A backup may lie far from what it is a copy of.
            rivals = chain(*groups.values()) if _BACKUP.search(path.lower()) else group
            if twin := next(filter(found.repeats, rivals), None):
                self._survey.left[path] = f"it looks like an alternative to {twin.connector}"
            else:
                group.append(found)
        return [groups[key] for key in sorted(groups) if groups[key]]

    def _staleness(self, path: str) -> tuple[bool, bool, bool, int, str]:
        """Of copies of one connector, the least is the likeliest to be deployed."""
        is_posted = f"/{posixpath.basename(path)}" in self._commands.replace("@", "/")
        is_stand_in = bool(_STAND_IN.search(path.lower()))
        is_deployed = _DEPLOYED.search(self._survey.files.read(path).text)
        return is_stand_in, not is_deployed, not is_posted, len(path), path

    @cached_property
    def _commands(self) -> str:
        return "".join(text for _, text in self._survey.matching(_COMMANDS, _LARGEST))

    def _pipeline(self, pairs: Sequence[Pair]) -> Pipeline:
        first, connectors = pairs[0].connector, tuple(sorted(each.connector for each in pairs))

        def is_near(path: str) -> bool:
            is_own = any(self._reach.includes(each, path) for each in connectors)
            return is_own and (is_for_tests(first) or not is_for_tests(path))

        is_embedded = self._configs.sources[first][0].embedded
        runners = self._configs.containers if is_embedded else self._configs.workers
        workers = [path for path in runners if self._reach.describes(first, path)]
        pipeline = self._survey.pipeline(pairs[0].migrations.path, *connectors)
        pipeline = replace(pipeline, worker=workers[0] if len(workers) == 1 else None)
        search = SinkSearch(self._survey, self._configs, pairs, is_near, self._running)
        pipeline = search.extended(pipeline, self._scripts)
        to_clickhouse = any(sink.dialect == "clickhouse" for sink in pipeline.sinks)
        return replace(
            pipeline,
            debezium_version=self._version("debezium", pipeline),
            clickhouse_version=self._version("clickhouse", pipeline) if to_clickhouse else None,
        )

    def _version(self, product: str, pipeline: Pipeline) -> Version | None:
        connector = pipeline.connectors[0]
        class_name = self._configs.sources[connector][0].class_name
        tags = [
            (nearness(tag.location.file, connector), tag.version, tag.location)
            for tag in self._tags[product]
            if self._reach.describes(connector, tag.location.file) and tag.is_for(class_name)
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
        for path in self._configs.brokers:
            yield path, "no chosen connector publishes to the broker of these definitions"
        for path in self._configs.workers:
            yield path, "if this is the connector's worker, set worker to it"
        for script in self._scripts:
            yield script.path, _why_left(script)


def _why_left(script: Script) -> str:
    if script.dialect == OTHER:
        return "this SQL is for a system that cdclint does not read"
    if is_for_tests(script.path):
        return "it seems to be for tests"
    if script.dialect in WAREHOUSES:
        return f"this {script.dialect} DDL has no table that a chosen connector's topics reach"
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
