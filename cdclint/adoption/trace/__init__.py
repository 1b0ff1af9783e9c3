"""Follows one column from its migration to the warehouse, or back."""

from collections.abc import Iterator
from difflib import get_close_matches

from cdclint.adoption.trace.sink_side import noted, ways_into_sinks, ways_without_source
from cdclint.adoption.trace.source_side import Stages, source_hop
from cdclint.engine.analysis import analyse
from cdclint.inputs.readers import reader_of
from cdclint.model.catalog import Column, Table
from cdclint.model.errors import InputError
from cdclint.model.files import Files
from cdclint.model.hop import Hop, Way
from cdclint.model.mapping import Read
from cdclint.model.record import replace
from cdclint.model.settings import Pipeline, Workspace
from cdclint.project.options import suggestion


def trace(workspace: Workspace, written: str) -> list[Way]:
    """A whole name wins over the end of one, and then a source column over a sink column."""
    tracers = [_Tracer(pipeline, workspace.files) for pipeline in workspace.settings.pipelines]
    wanted = written.strip().lower().translate(str.maketrans("", "", '"`'))
    sources = [name for each in tracers for name in each.sources]
    sinks = [name for each in tracers for name in each.sinks]
    for matches in (wanted.__eq__, lambda name: name.endswith(f".{wanted}")):
        for names, follow in ((sources, _Tracer.forward), (sinks, _Tracer.backward)):
            if found := [name for name in dict.fromkeys(names) if matches(name.lower())]:
                return [way for name in found for each in tracers for way in follow(each, name)]
    hint = _hint(wanted, [*sources, *sinks])
    raise InputError(f"no source or sink table has a column {written}{hint}")


def _hint(wanted: str, names: list[str]) -> str:
    """The table's name must not make every one of its columns look near."""
    *qualifiers, column = wanted.split(".")
    split = [name.lower().split(".") for name in names]
    near = get_close_matches(column, {parts[-1] for parts in split})
    endings = [".".join(parts[-len(qualifiers) - 1 :]) for parts in split if parts[-1] in near]
    return suggestion(wanted, dict.fromkeys(endings)) or "; `cdclint schema` lists the source's"


class _Tracer:
    def __init__(self, pipeline: Pipeline, files: Files) -> None:
        with reader_of(pipeline, files) as reader:
            state = reader.state()
        self._analysis = analyse(state)
        state = replace(state, catalog=self._analysis.catalog)  # It may have been presumed.
        self._stages = [Stages(state, connector) for connector in state.connectors.sources]
        self.sources: dict[str, tuple[Table, Column]] = {
            f"{name}.{column.name}": (table, column)
            for name, table in state.catalog.tables.items()
            for column in table.columns
        }
        self.sinks: dict[str, Hop | None] = {
            f"{read.table}.{read.column}": None
            for contract in self._analysis.contracts
            for read in contract.mapping.reads
        }
        for table in (each for house in self._analysis.warehouses for each in house.tables):
            for column in table.columns:
                name, sql = f"{table.name}.{column.name}", column.type.sql if column.type else ""
                note = "no field of any topic is known to reach it"
                self.sinks[name] = Hop("sink", name, column.location, type=sql, note=note)

    def forward(self, name: str) -> Iterator[Way]:
        if name not in self.sources:
            return
        table, column = self.sources[name]
        ways = []
        for stages in self._stages:
            stream, way = stages.way(table, column)
            lost = any(hop.lost for hop in way)
            ends = ways_into_sinks(self._analysis, stream, column, lost)
            if not (ends or lost):
                way = (*way[:-1], noted(way[-1], "no sink that was given reads it"))
            ways += [(stream.excluded is None or bool(ends), way + end) for end in ends or [()]]
        # Of several connectors, those that have nothing to do with the table are not drawn.
        concerned = [way for matters, way in ways if matters] or [way for _, way in ways]
        yield from ((source_hop(table, column), *way) for way in concerned)

    def backward(self, name: str) -> Iterator[Way]:
        origins = {
            f"{contract.source}.{resolved.origin.column.name}": None
            for contract in self._analysis.contracts
            for resolved in contract.resolved_fields
            if resolved.origin and name in _columns_reached(resolved.read)
        }
        ways = [way for origin in origins for way in self.forward(origin)]
        found = [
            way[index::-1]
            for way in (*ways, *ways_without_source(self._analysis))
            for index, hop in enumerate(way)
            if hop.stage == "sink" and hop.name == name
        ]
        if not found and (alone := self.sinks.get(name)):
            found = [(alone,)]
        yield from found


def _columns_reached(read: Read) -> list[str]:
    return [f"{read.table}.{read.column}", *(f"{to.table}.{to.column}" for to in read.destinations)]
