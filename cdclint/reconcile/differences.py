"""Keeps each look at the suspect rows out of memory, and tells what stayed different."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice, takewhile
from operator import itemgetter
from threading import Lock
from typing import Any, NamedTuple

from cdclint.reconcile.comparison import Comparison
from cdclint.reconcile.sides import Key
from cdclint.reconcile.values import agree

_MOST_KEYS = 1000
_MOST_KEY_BYTES = 60_000  # ClickHouse takes 256 kB of SQL, in which a key may stand as hex.
SAMPLES = 10
_ROWS_AT_ONCE = 1000
_IN_RANGE, _STAMP, _VALUES = 0, 1, 2

_Rows = list[list[Any]]
_Look = tuple[_Rows, _Rows]
"""The source's rows of one key, and the sink's."""
_Columns = dict[int, tuple[str | None, str | None]]
"""The source's value and the sink's, by the place of each column that differs."""
_dump = json.JSONEncoder(separators=(",", ":"), default=repr).encode


@dataclass(slots=True)
class Tally:
    """A number of rows, and as many of their keys as one statement can name."""

    count: int = 0
    keys: list[Key] = field(default_factory=list)
    complete: bool = True
    """Whether `keys` has them all."""
    values: dict[Key, tuple[str | None, str | None]] = field(default_factory=dict)
    """The source's and the sink's, for the first keys of a column."""
    _bytes: int = 0

    def add(self, key: Key, rows: int = 1) -> None:
        self.count += rows
        if self.complete:
            self._bytes += len(_dump(key))
            fits = len(self.keys) < _MOST_KEYS and self._bytes <= _MOST_KEY_BYTES
            self.complete = fits or not self.keys
            self.keys += [key] * self.complete


@dataclass(slots=True)
class Differences:
    missing: Tally = field(default_factory=Tally)
    extra: Tally = field(default_factory=Tally)
    repeated: Tally = field(default_factory=Tally)
    """The extra rows whose key the source has."""
    changed: Tally = field(default_factory=Tally)
    """The rows in which any column differs."""
    columns: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """By place among the comparison's columns."""
    unsettled: int = 0


class _Verdict(NamedTuple):
    surplus: int
    """How many more rows the sink has than the source."""
    columns: _Columns


class Looks:
    """SQLite spills to a temporary file that has no name, so it goes with the process."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._count, self._lock = comparison, 0, Lock()
        self._store = sqlite3.connect("", check_same_thread=False)
        self._store.execute("CREATE TABLE seen (key TEXT, look INT, side INT, row TEXT)")

    def close(self) -> None:
        with self._lock:
            self._store.close()

    def begin(self) -> None:
        self._count += 1

    def add(self, side: int, rows: Iterator[Sequence[Any]]) -> Iterator[int]:
        """Gives the number of rows so far, after each batch."""
        width, look, total = len(self._comparison.key), self._count - 1, 0
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            stored = [(_dump(row[:width]), look, side, _dump(row[width:])) for row in batch]
            with self._lock:
                self._store.executemany("INSERT INTO seen VALUES (?, ?, ?, ?)", stored)
            total += len(batch)
            yield total

    def suspects(self) -> Tally:
        """The keys that differed at every look, counted only as far as they are kept."""
        found = Tally()
        for key, _, _ in takewhile(lambda _: found.complete, self._differing()):
            found.add(key)
        return found

    def differences(self, settled: bool) -> Differences:
        """With `settled`, the last two looks lie the settling time apart."""
        found = Differences()
        idle = settled and not any(_moved(e[-2], e[-1], 1) for _, e in self._keys())
        for key, looks, verdict in self._differing():
            if settled and not _stayed(looks[-2], looks[-1], idle):
                found.unsettled += 1
                continue
            if verdict.surplus:
                tally = found.extra if verdict.surplus > 0 else found.missing
                tally.add(key, abs(verdict.surplus))
            if verdict.surplus > 0 and looks[-1][0]:
                found.repeated.add(key)
            if verdict.columns:
                found.changed.add(key)
            for place, values in verdict.columns.items():
                tally = found.columns[place]
                tally.add(key)
                if tally.count <= SAMPLES:
                    tally.values[key] = values
        return found

    def _keys(self) -> Iterator[tuple[Key, list[_Look]]]:
        """The keys of the first look. By length first, so that numbers come in their order."""
        query = "SELECT key, look, side, row FROM seen ORDER BY length(key), key, look, row"
        for key, rows in groupby(self._store.execute(query), itemgetter(0)):
            looks: list[_Look] = [([], []) for _ in range(self._count)]
            for _, look, side, row in rows:
                looks[look][side].append(json.loads(row))
            if any(looks[0]):
                yield tuple(json.loads(key)), looks

    def _differing(self) -> Iterator[tuple[Key, list[_Look], _Verdict]]:
        for key, looks in self._keys():
            for look in looks:
                if (verdict := self._verdict(*look)) is None:
                    break
            if verdict is not None:
                yield key, looks, verdict

    def _verdict(self, source: _Rows, sink: _Rows) -> _Verdict | None:
        """The source says whether a key is in range. Of several copies, the nearest counts."""
        if not any(row[_IN_RANGE] for row in source or sink):
            return None
        pairings = (self._columns(one, other) for one in source[:SAMPLES] for other in sink)
        verdict = _Verdict(len(sink) - len(source), min(pairings, key=len, default={}))
        return verdict if any(verdict) else None

    def _columns(self, source: list[Any], sink: list[Any]) -> _Columns:
        values = zip(self._comparison.columns, source[_VALUES:], sink[_VALUES:], strict=True)
        return {
            place: (one, other)
            for place, (pair, one, other) in enumerate(values)
            if not agree(pair, one, other)
        }


def _moved(before: _Look, after: _Look, side: int) -> bool:
    return [row[_STAMP:] for row in before[side]] != [row[_STAMP:] for row in after[side]]


def _stayed(before: _Look, after: _Look, sink_is_idle: bool) -> bool:
    """Whether one side is known to have stood still, so that the other had time to match it.

    A row that is written all the time differs at every look. Equal values do not prove that it
    stood still, since it may have come back to them; an equal stamp does.
    """
    source_still, sink_still = (not _moved(before, after, side) for side in (0, 1))
    source_stamped, sink_stamped = (any(row[_STAMP] for row in rows) for rows in after)
    if source_still:
        return sink_still or source_stamped
    return sink_still and (sink_stamped or sink_is_idle)
