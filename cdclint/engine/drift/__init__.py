"""How the files and the running systems differ, in what bears on the stream."""

from collections.abc import Callable, Iterator
from functools import cache

from cdclint.engine.drift.connectors import connector_drifts
from cdclint.engine.drift.source import source_drifts
from cdclint.engine.drift.warehouse import warehouse_drifts
from cdclint.model.analysis import Analysis
from cdclint.model.drift import Drift
from cdclint.model.state import PipelineState


def drifts(
    declared: PipelineState,
    running: PipelineState,
    now: Analysis,
    analyse: Callable[[PipelineState], Analysis],
) -> Iterator[Drift]:
    """`now` is the analysis of `running`. That of the files is made only if something differs."""
    both = cache(lambda: (now, analyse(declared)))
    if declared.catalog.tables is not running.catalog.tables:
        yield from source_drifts(declared.catalog, running.catalog, both)
    yield from connector_drifts(declared.connectors, running.connectors)
    for in_files, live in zip(declared.warehouses, running.warehouses, strict=False):
        if in_files.tables is not live.tables:
            yield from warehouse_drifts(in_files, live, both)
