"""Reads from the lineage what a sink table's columns copy, its key, and which rows count."""

from collections.abc import Container, Sequence

from cdclint.contracts.flags import meaning
from cdclint.model.contract import ColumnLineage, Contract, UpsertTable
from cdclint.model.finding import Finding
from cdclint.model.message import Event, Image
from cdclint.model.warehouse import RANKED, UNUSED, Deduplication, SinkTable
from cdclint.reconcile.columns import Pairing, ValueRoute
from cdclint.reconcile.comparison import ColumnPair, NotComparableError, RowTest, ValueKind
from cdclint.reconcile.findings import column_omitted

_WRITES = frozenset({Event.SNAPSHOT, Event.INSERT, Event.UPDATE})
_UNFIT_FOR_KEYS = (ValueKind.FLOAT, ValueKind.JSON, ValueKind.ARRAY)


class TableCopy:
    """A sink table, as a copy of one contract's source table."""

    def __init__(
        self, contract: Contract, table: SinkTable, route: ValueRoute, unfilled: Container[str]
    ) -> None:
        """An `unfilled` column gets no value, and is held against the one that it is meant for."""
        self._contract, self._route, self._source = contract, route, contract.mapping.stream.table
        self._inputs = contract.inputs_of(table)
        self._metadata = [
            column.name
            for column in table.columns
            if not any(e.carries_value and e.resolved.origin for e in self._inputs[column.name])
        ]
        """The columns that hold no value of the source."""
        self.pairs: list[ColumnPair] = []
        self.omissions: list[Finding] = []
        self._pair_columns(table, unfilled)

    def _pair_columns(self, table: SinkTable, unfilled: Container[str]) -> None:
        by_name = {each.name.lower(): each for each in self._source.columns}
        for column in table.columns:
            inputs = self._inputs[column.name]
            copies = list(filter(_is_copy, inputs))
            origins = {o.column.name: o.column for each in copies if (o := each.resolved.origin)}
            formers = (each.resolved.former for each in inputs)
            meant = next((former.renamed_to for former in formers if former), column.name)
            source = by_name.get(meant.lower()) if column.name in unfilled else None
            if (source := next(iter(origins.values()), source)) is None:
                continue
            try:
                if len(origins) > 1 or _is_chosen(inputs):
                    raise NotComparableError("a query computes it")
                self.pairs.append(Pairing(source, column, copies, self._route).pair())
            except NotComparableError as why:
                omitted = column_omitted(table, column, self._contract.source, source.name, why)
                self.omissions.append(omitted)

    def key(self, merged_by: Deduplication) -> tuple[ColumnPair, ...]:
        """The source's own, even where the sink merges by another, which is a fault to size."""
        keyed = {name.lower() for name in merged_by.columns}
        exact = [
            pair
            for pair in sorted(self.pairs, key=lambda pair: pair.sink.name.lower() in keyed)
            if pair.kind not in _UNFIT_FOR_KEYS and not (pair.places is not None and pair.rounds)
        ]
        by_source = {pair.source.name: pair for pair in exact}
        required = {column.name for column in self._source.columns if not column.nullable}
        candidates = [each for each in self._source.candidate_keys if required.issuperset(each)]
        own = tuple(name for name, pair in by_source.items() if pair.sink.name.lower() in keyed)
        for names in candidates or [own] * (len(own) == len(keyed) > 0):
            if by_source.keys() >= set(names):
                return tuple(by_source[name] for name in names)
        raise NotComparableError(f"it holds no exact copy of a key of {self._contract.source}")

    def selector(self, key: Deduplication) -> tuple[RowTest, ...]:
        """A key column that holds no source value either names the source or makes a changelog."""
        tests, keyed = [], {name.lower() for name in key.columns if name not in key.partition}
        for name in (each for each in self._metadata if each.lower() in keyed):
            fields = (each.resolved.variants.items() for each in self._inputs[name])
            constants = {f.constant for each in fields for event, f in each if event in _WRITES}
            if len(constants) > 1 or None in constants:
                raise NotComparableError(f"it keeps every change, as {name} is in its key")
            tests += [RowTest(name, (text.lower(),)) for text in constants if text]
        return tuple(tests)

    def delete_flags(self, state: UpsertTable) -> tuple[RowTest, ...]:
        """A flag that no delete reaches still hides the rows that were flagged in another way."""
        if state.flag:
            deleted = sorted(text.lower() for text in state.flag.deleted)
            return (RowTest(state.flag.column, tuple(deleted), negated=True),)
        return tuple(
            RowTest(name, tuple(sorted(meant[1])), negated=True)
            for name in self._metadata
            if (meant := meaning(name, None)) and "0" not in meant[1]  # An unfilled one holds 0.
        )

    def unread_flag(self, state: UpsertTable) -> str:
        """The lint sees that deletes are marked somehow, and no constant says how."""
        applied = state.by_query or self._contract.mapping.applies_deletes or not state.lineages
        known = applied or state.lost_delete or self.delete_flags(state)
        return "" if known else "it marks deleted rows in an unknown way"

    def filtered_by(self, state: UpsertTable, upstream: Container[str]) -> frozenset[str] | None:
        deciding = [
            each
            for each in self._contract.lineages
            if each.destination.column is None and each.destination.table in upstream
        ]
        deciding += (e for flag in self.delete_flags(state) for e in self._inputs[flag.column])
        copies = (each.resolved.origin for each in deciding if _is_copy(each))
        names = _tested_columns(deciding) | {origin.column.name for origin in copies if origin}
        if state.by_query:  # It joins or groups by the key.
            names -= set(self._source.primary_key)
        scripted = any(map(self._route.has_transform, ("Filter", "ContentBasedRouter")))
        return frozenset(map(str.lower, names)) if names or scripted else None


def _is_copy(lineage: ColumnLineage) -> bool:
    origin = lineage.resolved.origin
    is_new = origin is not None and origin.image is not Image.BEFORE
    return is_new and lineage.carries_value and bool(lineage.events & _WRITES)


def _tested_columns(lineages: Sequence[ColumnLineage]) -> set[str]:
    return {
        origin.column.name
        for each in lineages
        if (origin := each.resolved.origin) and origin.image is not Image.BEFORE
        if not each.carries_value and each.events & _WRITES
        if not each.destination.key_part
        if RANKED not in each.destination.conversions and UNUSED not in each.destination.conversions
    }


def _is_chosen(lineages: Sequence[ColumnLineage]) -> bool:
    """Whether source values decide what it holds, besides a choice between `after` and `before`."""
    origins = (each.resolved.origin for each in lineages if each.carries_value)
    falls_back = any(origin and origin.image is Image.BEFORE for origin in origins)
    # Decoding a decimal takes a test of the sign in its bytes.
    tests = [each for each in lineages if not _is_bytes_of_a_number(each)]
    return not falls_back and bool(_tested_columns(tests))


def _is_bytes_of_a_number(lineage: ColumnLineage) -> bool:
    decoded = any(each.function == "base64decode" for each in lineage.destination.conversions)
    return decoded and lineage.destination.tested
