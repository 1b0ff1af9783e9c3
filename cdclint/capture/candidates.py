"""Works out which releases of Debezium a set of configs may be meant for."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cdclint.capture import jdbc_sink
from cdclint.capture.classes import SOURCE_CONNECTORS, source_dialect
from cdclint.capture.options import SourceOptions
from cdclint.capture.refusals import refusal_changes, refuse_for_release
from cdclint.capture.releases import (
    FORMER_NAMES,
    OPTIONS,
    RELEASES,
    SUCCESSORS,
    Span,
    before,
    since,
)
from cdclint.capture.server import SINK_OPTIONS
from cdclint.capture.table_filter import other_level_lists_apply
from cdclint.model.capture import VersionRange
from cdclint.model.catalog import Catalog
from cdclint.model.config import Connector, Connectors
from cdclint.model.version import Version

_OLD_DELETE_OPTIONS = before(3, 2)


def version_ranges(connectors: Connectors, catalog: Catalog) -> tuple[VersionRange, ...]:
    """The ranges of Debezium releases that treat this pipeline differently, the likeliest first."""
    sources, sinks, stated = connectors.sources, connectors.sinks, connectors.debezium_version
    if stated is not None:
        return (VersionRange(stated, stated),)
    unwraps = [unwrap for connector in (*sources, *sinks) for unwrap in _unwraps(connector)]
    wanted = {span for source in sources for span in _option_spans(source)}
    wanted |= {span for unwrap in unwraps for span in _unwrap_spans(unwrap)}
    jdbc_sinks = list(filter(jdbc_sink.is_debeziums, sinks))
    wanted |= {span for sink in jdbc_sinks for span in jdbc_sink.option_spans(sink)}
    changes = wanted | set(_behaviour_spans(sources, unwraps, catalog))
    changes |= {span for sink in jdbc_sinks for span in jdbc_sink.behaviour_spans(sink)}

    # Nobody writes an option for a release that lacks it, but an upgrade may remove one.
    accepting = _accepting(sources)
    arrivals = (span.first for span in wanted if span.first <= accepting[-1])
    arrival = max(arrivals, default=accepting[0])
    candidates = [release for release in accepting if release >= arrival]
    runs = [list(run) for _, run in groupby(candidates, lambda r: [s.covers(r) for s in changes])]
    runs.sort(key=lambda run: (sum(span.covers(run[-1]) for span in wanted), run[-1]), reverse=True)
    return tuple(VersionRange(run[0], run[-1], run[-1] == RELEASES[-1]) for run in runs)


def _accepting(sources: Sequence[Connector]) -> list[Version]:
    """The releases that refuse the fewest of the connectors' options."""
    refusals = dict.fromkeys(RELEASES, 0)
    for source in sources:
        modes = SOURCE_CONNECTORS[source_dialect(source)].modes
        for release in RELEASES:
            options = SourceOptions(source, release, modes)
            refuse_for_release(options)
            refusals[release] += len(options.faults)
    fewest = min(refusals.values())
    return [release for release in RELEASES if refusals[release] == fewest]


def _option_spans(source: Connector) -> Iterator[Span]:
    yield from (span for key, span in SINK_OPTIONS.items() if key in source.options)
    for key in source.options.keys() & OPTIONS.keys():
        superseded = SUCCESSORS.get(key) in source.options
        repeated = key in FORMER_NAMES and source.text(FORMER_NAMES[key]) == source.text(key)
        if not (superseded or repeated):
            yield OPTIONS[key]


def _unwraps(connector: Connector) -> Iterator[set[str]]:
    """The names of the options of each `ExtractNewRecordState`."""
    for alias in connector.items("transforms"):
        prefix = f"transforms.{alias}."
        if connector.text(f"{prefix}type").endswith("ExtractNewRecordState"):
            yield {key.removeprefix(prefix) for key in connector.options if key.startswith(prefix)}


def _unwrap_spans(unwrap: set[str]) -> Iterator[Span]:
    if "delete.tombstone.handling.mode" in unwrap:
        yield since(2, 5)
    elif unwrap & {"delete.handling.mode", "drop.tombstones"}:
        yield _OLD_DELETE_OPTIONS
    if "add.fields.prefix" in unwrap:
        yield since(1, 3)


def _behaviour_spans(
    sources: Sequence[Connector], unwraps: list[set[str]], catalog: Catalog
) -> Iterator[Span]:
    """The releases at which the records change although the config is valid in all of them."""
    if any("delete.tombstone.handling.mode" not in unwrap for unwrap in unwraps):
        yield _OLD_DELETE_OPTIONS
    for source in sources:
        yield from refusal_changes(source)
        yield from other_level_lists_apply(source, SOURCE_CONNECTORS[source_dialect(source)].level)
    for table in catalog.tables.values() if sources else ():
        yield from SOURCE_CONNECTORS[catalog.dialect].changes(table)
