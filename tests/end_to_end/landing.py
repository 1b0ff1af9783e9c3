"""Compares the rows that landed with the source's. Nothing here knows what cdclint thinks."""

import json
import math
import re
from collections import defaultdict
from datetime import UTC, date, datetime, time
from decimal import Decimal

MISSING_ROWS = "(rows are missing)"
STALE_ROWS = "(rows remain that the source no longer has)"

FLAGS = {
    **dict.fromkeys(("is_deleted", "gone", "deleted", "__deleted"), ("1", "true")),
    **dict.fromkeys(("_cdc.op", "op", "__op"), ("d",)),
}
"""The columns by which a reader of the warehouse tells a deleted row."""
_EMPTY = re.compile(r"[-0.]*|false|19[07]0-01-01.*")
_BOOKKEEPING = ("_", "version", "sign")


def harm_of(landing, deletes=1):
    """What differs, and the last cause of each stop."""
    stops = {
        f"{part}: {why.rpartition('Caused by: ')[2][:300]}" for part, why in landing.stops.items()
    }
    return differences(landing, deletes) | stops


def differences(landing, deletes=1):
    """The columns that differ, and `STALE_ROWS`. `MISSING_ROWS` leaves nothing else to say.

    The workload has removed `deletes` keys from each table.
    """
    found, pairs = set(), _pairs(landing)
    for source, target in pairs:
        rows = [{name.lower(): row[name] for name in row} for row in landing.source[source]]
        landed = [{name.lower(): row[name] for name in row} for row in landing.landed[target]]
        key = [name.lower() for name in landing.keys.get(source, ["id"])]
        found |= _of_table(rows, landed, key, deletes if target in landing.logs else None)
    return {MISSING_ROWS} if MISSING_ROWS in found or not pairs else found


def uncopied(landing):
    """For a pipeline that is meant to copy every table."""
    copied = {source for source, _ in _pairs(landing)}
    return {MISSING_ROWS} if landing.source.keys() - copied else set()


def _pairs(landing):
    """A table's copy has its name or, if a connector named it, ends with its name."""
    pairs = []
    for source in landing.source:
        named = [name for name in landing.landed if name.lower() == source.lower()]
        named = named or [name for name in landing.landed if name.endswith(f"_{source}")]
        pairs += [(source, name) for name in named]
    return pairs


def _of_table(rows, landed, key, deletes):
    """`deletes` is None unless the table keeps every change."""
    found, claimed = set(), []
    for row in rows:
        twins = [each for each in landed if all(same(row[k], each[k]) for k in key if k in each)]
        live = [each for each in twins if not _is_flagged(each)]
        if not live:
            return {MISSING_ROWS}
        found |= min((_differing(row, twin) for twin in live), key=len)
        claimed += twins
    if deletes is None:
        is_stale = sum(not _is_flagged(each) for each in landed) > len(rows)
    else:
        is_stale = _log_is_stale([each for each in landed if each not in claimed], key, deletes)
    return found | ({STALE_ROWS} if is_stale else set())


def _log_is_stale(others, key, deletes):
    """Each key that the source lacks must be a deleted one, and be flagged if flags are kept."""
    histories = defaultdict(list)
    for row in others:
        histories[tuple(row.get(name) for name in key)].append(row)
    unflagged = (
        FLAGS.keys() & rows[0].keys() and not any(map(_is_flagged, rows))
        for rows in histories.values()
    )
    return len(histories) > deletes or any(unflagged)


def _is_flagged(row):
    return any((row.get(name) or "").lower() in values for name, values in FLAGS.items())


def _differing(row, twin):
    """A column that the source lacks counts if nothing fills it."""
    return {
        name
        for name, text in twin.items()
        if (not same(row[name], text) if name in row else _is_unfilled(name, text))
    }


def _is_unfilled(name, text):
    is_empty = text is None or _EMPTY.fullmatch(text)
    return is_empty and name not in FLAGS and not name.startswith(_BOOKKEEPING)


def same(value, text):
    """Whether `text`, as a warehouse prints it, means the source's `value`."""
    if value is None or text is None:
        return value is text
    try:
        return _same(value, text)
    except (ValueError, ArithmeticError):
        return False


def _same(value, text):
    match value:
        case bool():
            return text.lower() in (("1", "true") if value else ("0", "false"))
        case float():
            return math.isclose(value, float(text), rel_tol=1e-6)
        case int() | Decimal():
            return Decimal({"true": "1", "false": "0"}.get(text.lower(), text)) == value
        case datetime() | date():
            return _instant(text) in _precisions(_instant(value.isoformat()))
        case time():
            return time.fromisoformat(text).replace(tzinfo=None) in _precisions(value)
        case dict() | list():
            return json.loads(text) == value
        case bytes():
            return text == "\\x" + value.hex()
    return str(value) == text


def _instant(text):
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _precisions(moment):
    """A config that sets `time.precision.mode=connect` asks for milliseconds."""
    return moment, moment.replace(microsecond=moment.microsecond // 1000 * 1000)
