"""Finds the outputs of materialized views that do not reach their column."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from cdclint.model.location import Location
from cdclint.model.spelling import Spellings
from cdclint.model.version import Version
from cdclint.model.warehouse import DefaultKind, Output, Query, SinkTable, ViewFault, Warehouse
from cdclint.warehouses.clickhouse.builders import MaterializedView
from cdclint.warehouses.clickhouse.releases import Release, candidates

_CHECKS_AT_CREATE = Version(25, 4)
_STATE_VERSION = "; or pass --clickhouse-version if yours is another"
# A virtual column, a name with a variable, or a unit, as in dateDiff(day, a, b).
_NOT_A_COLUMN = re.compile(
    r"_(?!_).*|.*[${].*|((nano|micro|milli)?second|minute|hour|day|week|month|quarter|year)s?",
    re.IGNORECASE | re.DOTALL,
)


def view_faults(
    warehouse: Warehouse, views: Iterable[tuple[MaterializedView, Query]], version: Version | None
) -> Iterator[ViewFault]:
    tables = {table.name: table for table in warehouse.tables}
    writers: dict[str, list[Query]] = defaultdict(list)
    for query in warehouse.queries:
        writers[query.target].append(query)
    for view, query in views:
        if query.unread is not None:
            continue
        check = _Check(view, query, tables[query.target], version)
        sources = [tables[name] for name in query.sources]
        faults = list(check.missing_inputs(sources[0])) if len(sources) == 1 else []
        if check.target.incomplete is None and view.checked_against != frozenset():
            faults += check.outputs()
            if not faults and sources and writers[query.target][0] is query:
                faults += check.forgotten(sources[0], writers[query.target])
        yield from faults


@dataclass
class _Check:
    view: MaterializedView
    query: Query
    target: SinkTable
    version: Version | None

    def __post_init__(self) -> None:
        self._default_kinds: dict[str, DefaultKind] = {}
        for column in self.target.columns:
            nested = column.type.element if column.type and column.type.name == "nested" else None
            if nested and nested.members:
                names = (f"{column.name}.{each.name}" for each in nested.members)
                self._default_kinds.update(dict.fromkeys(names, column.default_kind))
            else:
                self._default_kinds[column.name] = column.default_kind

    @cached_property
    def _stored(self) -> list[str]:
        written = (DefaultKind.WRITTEN, DefaultKind.DEFAULTED)
        return [name for name, kind in self._default_kinds.items() if kind in written]

    @cached_property
    def _unfilled(self) -> dict[str, str]:
        """By their names in lower case."""
        given = {output.name for output in self.query.outputs}
        return {name.lower(): name for name in self._stored if name not in given}

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._unfilled)

    def missing_inputs(self, source: SinkTable) -> Iterator[ViewFault]:
        """Columns that the view's one source lacks, as after a Kafka table is created again."""
        if source.incomplete or any(each.inferred for each in source.columns):
            return
        seen = {column.name for column in source.columns}
        uses = [use for output in self.query.outputs for use in output.uses]
        for use in (*uses, *self.query.filters):
            name = use.column
            if name in seen or _NOT_A_COLUMN.fullmatch(name):
                continue
            seen.add(name)
            message = (
                f"{self.query.name} reads {name}, which {source.name} lacks.\nThe view is refused,"
                f" or fails whenever it runs, so {self.target.name} gets no rows."
            )
            fix = f"add {name} to {source.name}, or take it out of the view"
            yield self._fault(name, use.location, message, fix, proven=name in self._default_kinds)

    def forgotten(self, source: SinkTable, writers: list[Query]) -> Iterator[ViewFault]:
        """Columns that both tables have, and that no view carries from one to the other."""
        if self.query.refreshable or any(writer.unread for writer in writers):
            return
        written = {output.name for writer in writers for output in writer.outputs}
        for name in [column.name for column in source.columns if column.name not in written]:
            if self._default_kinds.get(name) is DefaultKind.WRITTEN:
                message = (
                    f"{self.query.name} leaves out {name}, which both {source.name} and"
                    f" {self.target.name} have.\n{self.target.name}.{name} gets its type's default"
                    " on every row, with no error."
                )
                fix = f"select {name} in the view, or give the column a DEFAULT if that is meant"
                yield self._fault(name, self.query.location, message, fix, proven=False)

    def outputs(self) -> list[ViewFault]:
        releases = candidates(self.version)
        may_be_old = self.query.refreshable and not self.view.appends and Release.V24_8 in releases
        if not may_be_old:
            return self._by_name(sure=True)
        only_old = len(releases) == 1
        by_position = self._by_position(sure=only_old)
        if only_old:
            return by_position
        # A view that fails on every refresh there is plainly not meant for 24.8.
        swaps = by_position if len(self.query.outputs) == len(self._stored) else []
        return self._by_name(sure=bool(by_position)) or swaps

    def _by_name(self, sure: bool) -> list[ViewFault]:
        computed = DefaultKind.COMPUTED
        faults = (
            self._unmatched_output(position, output, sure)
            for position, output in enumerate(self.query.outputs)
            if self._default_kinds.get(output.name, computed) is computed
        )
        return [fault for fault in faults if fault]

    def _unmatched_output(self, position: int, output: Output, sure: bool) -> ViewFault | None:
        name, target = output.name, self.target.name
        meant = None if name in self._default_kinds else self._meant(position, output)
        checked = self.view.checked_against
        at_create = checked is not None and (name not in checked or name in self._default_kinds)
        checks = None if self.version is None else self.version >= _CHECKS_AT_CREATE
        # Nothing that was asked for is lost with a constant, or with what a `*` brings along.
        spare = all(use.starred for use in output.uses) and (output.aliased or bool(output.uses))
        if meant is None and name not in self._default_kinds and not self.query.refreshable:
            if spare and at_create and checks is False:
                return None
            sure = (at_create and checks is True) or not spare
        if name in self._default_kinds:
            problem, fix = f"which {target} computes itself", f"take {name} out of the view"
        elif meant is None:
            problem = f"which {target} lacks"
            fix = f"add {name} to {target}, or take it out of the view"
        else:
            problem = f"which {target} lacks" if output.aliased else "an expression with no alias"
            fix = f"write it AS {meant}"
        outcome = self._outcome(meant, checks if at_create else False)
        message = f"{self.query.name} writes {name}, {problem}.\n{outcome}"
        fix += _STATE_VERSION if not sure and at_create and self.version is None else ""
        return self._fault(meant or name, output.location, message, fix, sure)

    def _outcome(self, meant: str | None, refused: bool | None) -> str:
        if refused:
            return "ClickHouse refuses to create the view."
        if self.query.refreshable:
            return "Refreshable views write by name from ClickHouse 25.5, and this one fails."
        lost = "the value is dropped"
        if meant:
            lost = f"{self.target.name}.{meant} gets its default on every row"
        if refused is None:
            return f"ClickHouse 25.4 or later refuses the view; before that, {lost}, with no error."
        return f"A view writes by name, so {lost}, with no error."

    def _meant(self, position: int, output: Output) -> str | None:
        """The column that nothing fills, and that this output was likely written for."""
        unfilled = self._unfilled
        carried = [(use.path or (use.column,))[-1] for use in output.uses if not use.tested]
        for name in (output.name, *carried):
            if name.lower() in unfilled:
                return unfilled[name.lower()]
        if near := self._spellings.closest(output.name.lower(), 0.8):
            return unfilled[near]
        in_place = self._stored[position] if position < len(self._stored) else ""
        takes_it = (
            in_place.lower() in unfilled and self._default_kinds[in_place] is DefaultKind.WRITTEN
        )
        return in_place if takes_it else None

    def _by_position(self, sure: bool) -> list[ViewFault]:
        outputs, columns, target = self.query.outputs, self._stored, self.target.name
        fix = f"select exactly {', '.join(columns)}, in that order"
        fix += "" if sure else _STATE_VERSION
        cause = "On ClickHouse 24.8 a refreshable view writes by position"
        if len(outputs) != len(columns):
            message = (
                f"{self.query.name} gives {len(outputs)} columns, and {target} has {len(columns)}."
                f"\n{cause}, so every refresh fails."
            )
            return [self._fault("", self.query.location, message, fix, sure)]
        moved = [
            (output, column)
            for output, column in zip(outputs, columns, strict=True)
            if output.name != column and output.name in columns
        ]
        if not moved:
            return []
        swaps = ", ".join(f"{output.name} in {column}" for output, column in moved)
        message = (
            f"{self.query.name} lists its columns in another order than {target}.\n{cause}, so it"
            f" puts {swaps}, with no error where the types allow."
        )
        return [self._fault(moved[0][0].name, moved[0][0].location, message, fix, sure)]

    def _fault(self, column: str, at: Location, message: str, fix: str, proven: bool) -> ViewFault:
        return ViewFault(self.query.name, self.target.name, column, at, message, fix, proven)
