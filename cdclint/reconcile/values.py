"""Judges and shows the texts that the two sides give for a column."""

import json
import math
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from cdclint.reconcile.comparison import ColumnPair, ValueKind

_EPOCH = datetime(1970, 1, 1)
_ELEMENT_DEFAULTS = ("", "0", "False", "00000000-0000-0000-0000-000000000000")
_UNREADABLE = (ValueError, ArithmeticError, TypeError, RecursionError)


def agree(pair: ColumnPair, source: str | None, sink: str | None) -> bool:
    """Whether the sink holds what a sound pipeline makes of the source's value."""
    if source is None and pair.null_is_filled:
        return True
    if source is None:
        source = pair.null_as
    elif pair.kind.is_temporal and "Infinity" in source:
        return True  # Each sink stands in its own way for what it cannot hold.
    if source is None or sink is None or (source == sink and pair.unit == 1):
        return source == sink
    with suppress(*_UNREADABLE):
        if pair.kind is ValueKind.FLOAT:
            return _floats_agree(pair, float(source), float(sink))
        if pair.kind is ValueKind.NUMBER or pair.kind.is_temporal:
            held, slips = Fraction(sink) * pair.unit, (0, -1, 1) if pair.tolerance else (0,)
            return any(_numbers_agree(pair, Fraction(source) + slip, held) for slip in slips)
        if pair.kind is ValueKind.JSON:
            return _document(source) == _document(sink)
        if pair.kind is ValueKind.ARRAY:
            return _arrays_agree(pair, json.loads(source), json.loads(sink))
    return pair.kind is ValueKind.NUMBER and source.lower() == sink.lower()  # NaN.


def _floats_agree(pair: ColumnPair, source: float, sink: float) -> bool:
    if math.isnan(source):
        return math.isnan(sink)
    smallest = 1e-37 if pair.tolerance > 1e-9 else 0.0
    margin = smallest if pair.places is None else 10.0**-pair.places
    return math.isclose(source, sink, rel_tol=pair.tolerance, abs_tol=margin)


def _numbers_agree(pair: ColumnPair, source: Fraction, sink: Fraction) -> bool:
    if pair.places is None:
        return source == sink
    step = Fraction(10) ** -pair.places
    steps, half = source / step, Fraction(1, 2)
    kept = {math.floor(steps), math.trunc(steps)}
    if pair.rounds:
        kept |= {math.floor(steps + half), math.ceil(steps - half)}
    return sink == source or sink / step in kept


def _document(text: str) -> object:
    """Each number is wrapped, since Python holds `true` equal to 1."""

    def number(written: str) -> tuple[Decimal]:
        return (Decimal(written),)

    return json.loads(text, parse_float=number, parse_int=number)


def _arrays_agree(pair: ColumnPair, source: object, sink: object) -> bool:
    if isinstance(source, list) and isinstance(sink, list):
        members = zip(source, sink, strict=False)
        return len(source) == len(sink) and all(_arrays_agree(pair, *each) for each in members)
    if source is None or sink is None:
        return source is None and (sink is None or str(sink) in _ELEMENT_DEFAULTS)
    return source == sink or str(source) == str(sink)


def shown(pair: ColumnPair, text: str | None, in_sink: bool = True) -> object:
    """The value as a user would write it: a whole number, a date or time in UTC, or text."""
    with suppress(*_UNREADABLE):
        if text is not None and pair.kind is ValueKind.NUMBER:
            return int(text)
        if text is not None and pair.kind.is_temporal:
            micros = int(Fraction(text) * (pair.unit if in_sink else 1))
            moment = _EPOCH + timedelta(microseconds=micros)
            parts = {ValueKind.DATE: moment.date(), ValueKind.TIME: moment.time()}
            return str(parts.get(pair.kind, moment))
    return text
