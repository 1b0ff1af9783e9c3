"""Takes one pipeline through every stage before the rules."""

from collections.abc import Iterator, Sequence

from cdclint.capture.conflicts import conflicts
from cdclint.capture.kinds import capture, version_ranges
from cdclint.contracts.binding import bind
from cdclint.contracts.coverage import cover
from cdclint.engine.presumption import with_named_tables, with_read_columns
from cdclint.model.analysis import Analysis
from cdclint.model.capture import Capture, VersionRange
from cdclint.model.contract import Contract
from cdclint.model.message import Stream
from cdclint.model.record import replace
from cdclint.model.state import PipelineState
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.sinks.routing.topics import ProducedTopics
from cdclint.sinks.stage import Sinks


def debezium_releases(state: PipelineState) -> tuple[VersionRange, ...]:
    """The ranges of releases that the pipeline may run on, the likeliest first."""
    return version_ranges(state.connectors, state.catalog)


def predict(state: PipelineState, debezium: Version | None = None) -> tuple[Capture, ...]:
    """What each source connector sends, by default on the likeliest release."""
    debezium, connectors = debezium or debezium_releases(state)[0].last, state.connectors
    catalog = state.catalog
    if catalog.presumed and not catalog.tables:
        catalog = with_named_tables(catalog, connectors, debezium)
    return tuple(capture(catalog, each, connectors.worker, debezium) for each in connectors.sources)


def analyse(
    state: PipelineState, debezium: Version | None = None, sinks: Sinks | None = None
) -> Analysis:
    """Pass the `sinks` of an earlier call on the same warehouses, to trace their lineage once."""
    debezium = debezium or debezium_releases(state)[0].last
    sinks = sinks or Sinks(state.warehouses, state.consumers)
    if state.catalog.presumed:
        connectors = state.connectors
        topics = sinks.named_topics(connectors)
        catalog = with_named_tables(state.catalog, connectors, debezium, topics)
        contracts = _analyse(replace(state, catalog=catalog), debezium, sinks).contracts
        state = replace(state, catalog=with_read_columns(catalog, connectors, contracts))
    return _analyse(state, debezium, sinks)


def _analyse(state: PipelineState, debezium: Version, sinks: Sinks) -> Analysis:
    captures = predict(state, debezium)
    topics = ProducedTopics(captures, state)
    routing = sinks.route(topics, state.connectors, debezium)
    contracts = bind(routing.mappings, sinks.warehouses)
    unknowns = [
        *state.catalog.unknowns,
        *(unknown for capture in captures for unknown in capture.unknowns),
        *(unknown for warehouse in sinks.warehouses for unknown in warehouse.unknowns),
        *routing.unknowns,
        *_blind_spots(captures, contracts),
        *state.connectors.unmodelled.values(),
    ]
    return Analysis(
        catalog=state.catalog,
        captures=captures,
        warehouses=sinks.warehouses,
        contracts=contracts,
        coverages=cover(captures, contracts),
        misroutes=routing.misroutes,
        faults=(
            *(fault for capture in captures for fault in capture.faults),
            *conflicts(state.connectors.sources, state.catalog.dialect),
            *routing.faults,
        ),
        unknowns=tuple({(each.location, each.reason): each for each in unknowns}.values()),
        markers=state.markers,
        health=state.health,
    )


def _blind_spots(captures: Sequence[Capture], contracts: Sequence[Contract]) -> Iterator[Unknown]:
    """What is unknown about the tables that matter: those captured, and those read."""
    streams: list[Stream] = [contract.mapping.stream for contract in contracts]
    streams += (each for capture in captures for each in capture.streams if not each.excluded)
    for stream in streams:
        yield from filter(None, (stream.table.incomplete, stream.unmodelled, stream.topic_unknown))
    yield from filter(None, (contract.mapping.table.incomplete for contract in contracts))
    yield from filter(None, (each.unknown for c in contracts for each in c.upsert_tables))
