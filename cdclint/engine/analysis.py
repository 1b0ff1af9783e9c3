"""Takes one pipeline through every stage before the rules."""

from collections.abc import Iterator, Sequence

from cdclint.contracts.binding import bind
from cdclint.contracts.coverage import cover
from cdclint.engine.source import SourceSide, read_source
from cdclint.model.analysis import Analysis
from cdclint.model.capture import Capture
from cdclint.model.contract import Contract
from cdclint.model.files import Files
from cdclint.model.message import Stream
from cdclint.model.settings import Pipeline
from cdclint.model.unknown import Unknown
from cdclint.model.version import Version
from cdclint.sinks import Sinks, read_sinks


def analyse(pipeline: Pipeline, files: Files) -> Analysis:
    source = read_source(pipeline, files)
    return analyse_version(source, read_sinks(files, pipeline), source.version_ranges[0].version)


def analyse_version(source: SourceSide, sinks: Sinks, debezium: Version) -> Analysis:
    captures = source.captures(debezium)
    connectors = source.connectors
    all_tables_known = not source.catalog.may_have_other_tables
    routing = sinks.route(captures, connectors.sinks, connectors.worker, debezium, all_tables_known)
    contracts = bind(routing.mappings, sinks.warehouses)
    unknowns = [
        *source.catalog.unknowns,
        *(unknown for capture in captures for unknown in capture.unknowns),
        *(unknown for warehouse in sinks.warehouses for unknown in warehouse.unknowns),
        *routing.unknowns,
        *_blind_spots(captures, contracts),
    ]
    return Analysis(
        catalog=source.catalog,
        captures=captures,
        warehouses=sinks.warehouses,
        contracts=contracts,
        coverages=cover(captures, contracts),
        misroutes=routing.misroutes,
        faults=(*(fault for capture in captures for fault in capture.faults), *routing.faults),
        unknowns=tuple({(each.location, each.reason): each for each in unknowns}.values()),
    )


def _blind_spots(captures: Sequence[Capture], contracts: Sequence[Contract]) -> Iterator[Unknown]:
    """What is unknown about the tables that matter: those captured, and those read."""
    streams: list[Stream] = [contract.mapping.stream for contract in contracts]
    streams += (each for capture in captures for each in capture.streams if not each.excluded)
    for stream in streams:
        yield from filter(None, (stream.table.incomplete, stream.unmodelled, stream.topic_unknown))
    yield from filter(None, (contract.mapping.table.incomplete for contract in contracts))
