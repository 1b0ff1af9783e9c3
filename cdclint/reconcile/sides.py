"""The queries that one side of a comparison runs."""

import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

from cdclint.model.catalog import Table
from cdclint.model.record import record
from cdclint.model.warehouse import TableKind
from cdclint.reconcile.comparison import ColumnPair, Comparison, Operand, RowTest, ValueKind
from cdclint.reconcile.dialects import WRITERS

Key = tuple[str | None, ...]
"""The text of each key column."""

_NULL = "\x1e"
_AS_HELD: dict[tuple[str, ...], re.Pattern[str]] = {
    ("integer",): re.compile(r"-?[0-9]+"),
    ("uuid",): re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    ("text",): re.compile(r".*", re.DOTALL),
}
"""The texts that can be written as a literal of such a column."""


@record
class Buckets:
    """The rows whose key leaves one of these remainders."""

    modulus: int
    remainders: Collection[int]


class Side:
    """The source tables, or the sink's current state, as a relation of texts."""

    def __init__(self, comparison: Comparison, dialect: str, other: str, is_sink: bool) -> None:
        self.sql, self._comparison, self.is_sink = WRITERS[dialect], comparison, is_sink
        # Postgres's own hash costs a fraction of MD5.
        own = dialect == other and "own_hash" in self.sql.templates
        self._hash = "own_hash" if own else "hash"
        self.condition = ""
        """Limits the rows to the range, in this side's own names."""

    def totals(self, modulus: int, within: Buckets | None) -> str:
        """Each bucket's remainder, its number of rows and the sum of their hashes."""
        pairs = (*self._comparison.key, *self._comparison.columns)
        total = self.sql.apply("sum", self._hashed(pairs))
        bucket = self._bucket(modulus)
        rows = self._from(self.condition, self.in_buckets(within) if within else "")
        return f"SELECT {bucket}, COUNT(*), {total} {rows} GROUP BY 1"

    def rows(self, selection: str, limited: bool) -> str:
        """Each row's key, whether it is in range, the stamp of its last write, and its values."""
        in_range = f"CASE WHEN {self.condition} THEN 1 ELSE 0 END" if self.condition else "1"
        key = map(self.text, self._comparison.key)
        values = (self.text(pair, exact=True) for pair in self._comparison.columns)
        outputs = (*key, in_range, self._stamp(), *values)
        # Some servers refuse two outputs of one name, and others would take an alias for a column.
        listed = ", ".join(f"{each} AS cdclint_{place}" for place, each in enumerate(outputs))
        return f"SELECT {listed} {self._from(selection, self.condition * limited)}"

    def in_buckets(self, buckets: Buckets) -> str:
        return _among(self._bucket(buckets.modulus), map(str, sorted(buckets.remainders)))

    def with_keys(self, keys: Collection[Key]) -> str:
        """A test for those keys, which an index can serve where a column is held as it is."""
        pairs, whole = self._comparison.key, [key for key in keys if None not in key]
        tests = [self._with_whole_keys(list(zip(*whole, strict=True)))] if whole else []
        for key in (key for key in keys if None in key):
            parts = zip(map(self.text, pairs), key, strict=True)
            equals = (
                s + (" IS NULL" if t is None else f" = {self.sql.string(t)}") for s, t in parts
            )
            tests.append(" AND ".join(equals))
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def _with_whole_keys(self, columns: Sequence[Sequence[str]]) -> str:
        subjects, literals = [], []
        for pair, texts in zip(self._comparison.key, columns, strict=True):
            steps, strings = self.operand(pair).steps, list(map(self.sql.string, texts))
            is_same = pair.kind in (ValueKind.NUMBER, ValueKind.TEXT) and pair.places is None
            form = _AS_HELD.get(steps) if is_same else None
            plain = form and pair.null_as not in texts and all(map(form.fullmatch, texts))
            if plain:
                subjects.append(self.column(pair))
                literals.append(texts if steps == ("integer",) else strings)
            # A collation may take other keys for the same, and a DELETE must leave those alone.
            collates = self.is_sink and "exactly" in self.sql.templates and steps == ("text",)
            if collates or not plain:
                subjects.append(self.sql.apply("exactly", self.text(pair)))
                literals.append(strings)
        return _among(_row(subjects), map(_row, zip(*literals, strict=True)))

    def column(self, pair: ColumnPair) -> str:
        return self.sql.name(self.operand(pair).name)

    def text(self, pair: ColumnPair, exact: bool = False) -> str:
        """The source's is what the sink should hold, or with `exact` what the source holds."""
        sql, steps = self.column(pair), self.operand(pair).steps
        as_it_is = self.is_sink or exact
        if pair.kind is ValueKind.NUMBER and pair.places is not None and not as_it_is:
            sql = self.sql.apply("round" if pair.rounds else "cut", sql, pair.places)
        sql = self.sql.through(steps, sql)
        if pair.kind.is_temporal and steps[-1] not in ("text", "integer"):
            sql = self.sql.apply("text", sql if as_it_is else self._counted(pair, sql))
        if pair.null_as is None or (exact and not self.is_sink):
            return sql
        if pair.null_as and steps[0] == "text":
            sql = f"NULLIF({sql}, '')"
        return f"COALESCE({sql}, {self.sql.string(pair.null_as)})"

    def _counted(self, pair: ColumnPair, micros: str) -> str:
        step = max(pair.unit, Fraction(10) ** -(pair.places or 0))
        if step == pair.unit == 1:
            return micros
        nearest = f"{micros} + {step // 2}" if pair.rounds else micros
        return self.sql.apply("floor", nearest, step, step / pair.unit)

    def operand(self, pair: ColumnPair) -> Operand:
        return pair.sink if self.is_sink else pair.source

    def _hashed(self, pairs: Sequence[ColumnPair]) -> str:
        texts = [f"COALESCE({self.text(pair)}, {self.sql.string(_NULL)})" for pair in pairs]
        return self.sql.apply(self._hash, self.sql.joined(texts))

    def _bucket(self, modulus: int) -> str:
        """A whole number spreads as well as its hash, and costs nothing."""
        first, *others = key = self._comparison.key
        whole = not others and first.source.steps == first.sink.steps == ("integer",)
        position = self.column(first) if whole else self._hashed(key)
        return f"COALESCE({self.sql.apply('modulo', position, modulus)}, 0)"

    def _stamp(self) -> str:
        """What tells a row that was written again, even if its values came back."""
        comparison = self._comparison
        is_stored = not self.is_sink or comparison.sink.kind is TableKind.TABLE
        if self.sql.row_stamp and is_stored:
            return self.sql.apply("text", self.sql.row_stamp)
        if self.is_sink and comparison.version:
            return self.sql.apply("text", self.sql.name(comparison.version))
        return "''"

    def _from(self, *conditions: str) -> str:
        comparison = self._comparison
        if self.is_sink:
            merges = comparison.sink.deduplication is not None
            table = self.sql.table(comparison.read_through)
            table += " FINAL" * (comparison.sink.engine.endswith("MergeTree") and merges)
            conditions += (*self.tests((*comparison.shown, *comparison.selector)),)
        else:
            table = self._sources(comparison.sources)
        given = [f"({each})" for each in conditions if each]
        return f"FROM {table}" + (f" WHERE {' AND '.join(given)}" if given else "")

    def tests(self, tests: Iterable[RowTest]) -> Iterable[str]:
        for test in tests:
            text = self.sql.through(("text", "lower"), self.sql.name(test.column))
            among = _among(f"COALESCE({text}, '')", map(self.sql.string, test.values))
            yield f"NOT ({among})" if test.negated else among

    def _sources(self, tables: Sequence[Table]) -> str:
        """A table that others inherit from streams only its own rows."""
        names = [
            self.sql.own_rows * (not each.partitioned) + self.sql.name(each.schema, each.name)
            for each in tables
        ]
        if len(names) == 1:
            return names[0]
        shared = set.intersection(*({column.name for column in each.columns} for each in tables))
        columns = ", ".join(filter(None, [*map(self.sql.name, sorted(shared)), self.sql.row_stamp]))
        return f"({' UNION ALL '.join(f'SELECT {columns} FROM {name}' for name in names)}) AS t"


def _among(sql: str, literals: Iterable[str]) -> str:
    return f"{sql} IN ({', '.join(literals)})"


def _row(values: Sequence[str]) -> str:
    return f"({', '.join(values)})" if values[1:] else values[0]
