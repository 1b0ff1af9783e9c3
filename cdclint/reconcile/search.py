"""Finds the rows that differ: sums by bucket first, and then only the buckets that disagree."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from time import monotonic, sleep
from typing import TypeVar

from cdclint.reconcile.comparison import Comparison
from cdclint.reconcile.differences import Differences, Looks, Tally
from cdclint.reconcile.sides import Buckets, Side
from cdclint.systems.session import Session

_FIRST_BUCKETS = 4093  # A prime, so that keys which count in steps still spread.
_MOST_BUCKETS = 12_000
_FEW_ROWS = 4000

_Result = TypeVar("_Result")
_Totals = dict[int, tuple[int, int]]


class Search:
    def __init__(
        self,
        comparison: Comparison,
        sides: tuple[Side, Side],
        sessions: tuple[Session, Session],
        progress: Callable[[str], None],
    ) -> None:
        self.comparison, self.sides, self._sessions = comparison, sides, sessions
        self._progress = progress
        self._looks = Looks(comparison)
        self._buckets: Buckets | None = None
        self._suspects = Tally()
        self._looked_at = 0.0
        self.row_counts = (0, 0)
        """The source's and the sink's, in range."""

    def close(self) -> None:
        self._looks.close()

    def begin(self) -> None:
        self._buckets = self._differing_buckets()
        if self._buckets is not None:
            self._look(limited=True)
        # A row may be in range on one side only, and is then neither missing nor extra.
        if self._suspects.count and self.sides[0].condition:
            self._look(limited=False)

    def finish(self, settle: float) -> Differences:
        """Only what differs is looked at again, so a sound table costs no wait."""
        if not self._suspects.count:
            return Differences()
        while (left := self._looked_at + settle - monotonic()) > 0:
            self._progress(f"some rows differ; looking again in {left:.0f} s")
            sleep(min(left, 1))
        if settle:
            self._look(limited=False)
        return self._looks.differences(settled=bool(settle))

    def _differing_buckets(self) -> Buckets | None:
        """Splits the buckets again while that is cheaper than fetching their rows."""
        modulus, buckets = _FIRST_BUCKETS, None
        while True:
            self._progress("summing all rows" if buckets is None else "narrowing down")
            source, sink = _on_both_sides(partial(self._totals, modulus, buckets))
            if buckets is None:
                self.row_counts = _count(source), _count(sink)
            differing = {
                each: max(source.get(each, (0, 0)), sink.get(each, (0, 0)))[0]
                for each in source.keys() | sink.keys()
                if source.get(each) != sink.get(each)
            }
            if not differing:
                return None
            buckets, rows = Buckets(modulus, differing.keys()), sum(differing.values())
            split = min(_MOST_BUCKETS, rows // 4) // len(differing) | 1
            if rows <= _FEW_ROWS or split < 5 or modulus * split > 2**31:
                return buckets
            modulus *= split

    def _totals(self, modulus: int, within: Buckets | None, place: int) -> _Totals:
        rows = self._sessions[place].rows(self.sides[place].totals(modulus, within))
        return {int(bucket): (int(count), int(total)) for bucket, count, total in rows}

    def _fetch(self, limited: bool, place: int) -> None:
        side = self.sides[place]
        if self._buckets and not (self._suspects.count and self._suspects.complete):
            selection = side.in_buckets(self._buckets)
        else:
            selection = side.with_keys(self._suspects.keys)
        rows = self._sessions[place].rows(side.rows(selection, limited))
        for count in self._looks.add(place, rows):
            self._progress(f"reading the rows that may differ: {count:,}")

    def _look(self, limited: bool) -> None:
        self._looks.begin()
        _on_both_sides(partial(self._fetch, limited))
        self._looked_at = monotonic()
        self._suspects = self._looks.suspects()


def _count(totals: _Totals) -> int:
    return sum(count for count, _ in totals.values())


def _on_both_sides(task: Callable[[int], _Result]) -> tuple[_Result, _Result]:
    """The sink's runs in a thread that does not hold up an interrupted process."""
    sink: Future[_Result] = Future()

    def run() -> None:
        try:
            sink.set_result(task(1))
        except BaseException as error:
            sink.set_exception(error)

    thread = Thread(target=run, daemon=True)
    thread.start()
    try:
        return task(0), sink.result()
    except Exception:
        thread.join()  # Its session is about to be closed.
        raise
