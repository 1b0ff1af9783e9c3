"""Adds to an analysis what has changed since the base commit."""

from dataclasses import dataclass, replace

from cdclint.contracts.changes import additions, breaks
from cdclint.engine.analysis import analyse_version
from cdclint.engine.source import SourceSide, read_source
from cdclint.model.analysis import Analysis
from cdclint.model.errors import InputError
from cdclint.model.files import STANDARD_INPUT
from cdclint.model.location import Location
from cdclint.model.settings import Base, Pipeline
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.rules import breaking_source_change, schema_before_connector
from cdclint.sinks import Sinks

ADDITIONS_RULE = schema_before_connector.RULE.name
BREAKS_RULE = breaking_source_change.RULE.name
DIFF_RULES = frozenset({ADDITIONS_RULE, BREAKS_RULE})


@dataclass(frozen=True, slots=True)
class BaseState:
    commit: str
    source: SourceSide


def read_base(pipeline: Pipeline, base: Base, now: SourceSide) -> BaseState | Unknown | None:
    """None if the pipeline did not exist yet, and so nothing in it can have changed."""
    files, path = base.files, pipeline.migrations.path
    if path == STANDARD_INPUT:
        return skipped(pipeline, "migrations from standard input have no earlier state")
    connectors = tuple(filter(files.is_file, pipeline.connectors))
    if not connectors or not (files.is_file(path) or files.is_folder(path)):
        return None
    earlier = replace(pipeline, connectors=connectors, sink_connectors=(), worker=None)
    try:
        source = read_source(earlier, files)
    except InputError as error:
        return skipped(pipeline, f"the files at {base.commit[:12]} cannot be read ({error})")
    # The sink side stays as it is today, since the question is whether today's sinks still work.
    sides = replace(now.connectors, sources=source.connectors.sources)
    return BaseState(base.commit, replace(source, connectors=sides))


def skipped(pipeline: Pipeline, cause: str) -> Unknown:
    return Unknown(Location(pipeline.migrations.path), f"The diff rules were skipped: {cause}.")


def with_changes(
    now: Analysis,
    past: BaseState | Unknown | None,
    sinks: Sinks,
    debezium: Version,
    rules: frozenset[str],
) -> Analysis:
    if past is None:
        return now
    if isinstance(past, Unknown):
        return replace(now, unknowns=(*now.unknowns, past))
    then = analyse_version(past.source, sinks, debezium)
    return replace(
        now,
        additions=tuple(additions(now, then, past.commit)) if ADDITIONS_RULE in rules else (),
        breaks=tuple(breaks(now, then, past.commit)) if BREAKS_RULE in rules else (),
    )
