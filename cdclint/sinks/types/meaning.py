"""Columns that take a value with no error, and hold another kind of thing than the source does."""

import re
from collections.abc import Callable

from cdclint.model.mapping import Certainty, Destination, Read, TypeFault
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types import functions
from cdclint.sinks.types.families import TEMPORAL, TypeFamily, family_of
from cdclint.sinks.types.wire import DECIMALS, EPOCHS, TIMES, Wire, WireValue

TIME_KINDS = {
    **dict.fromkeys((Wire.SECONDS, *EPOCHS, Wire.ISO_TIMESTAMP), TypeFamily.TIMESTAMP),
    **dict.fromkeys((*TIMES, Wire.ISO_TIME), TypeFamily.TIME),
    **dict.fromkeys((Wire.DAYS, Wire.ISO_DATE), TypeFamily.DATE),
}
_QUANTITIES = (Wire.INTEGER, Wire.FLOAT, *DECIMALS, Wire.VARIABLE_DECIMAL, Wire.BOOLEAN)
_EFFECTS = {
    (TypeFamily.TIMESTAMP, TypeFamily.DATE): "keeps the day and loses the time",
    (TypeFamily.TIMESTAMP, TypeFamily.TIME): "keeps the time and loses the day",
    (TypeFamily.TIME, TypeFamily.DATE): "makes up a day and loses the time",
    (TypeFamily.TIME, TypeFamily.TIMESTAMP): "makes up a day for it",
    (TypeFamily.DATE, TypeFamily.TIME): "loses the day",
}
_ORDER = list(Certainty)
_DECODES_A_TIMESTAMP = re.compile("parsedatetime|fromunixtimestamp64")
# Many applications keep their own epochs in integer columns.
_NAMES_A_TIME = re.compile(
    r"(?i:time|date|day|epoch|stamp|creat|modif|expir|(^|_)(at|on|ts|dt|ms)$)|[a-z](At|On)$"
)


def changed_meaning(read: Read, value: WireValue, fix: Callable[[], str]) -> TypeFault | None:
    """A timestamp or a quantity in a date column, say, where no conversion asks for that."""
    origin = value.field.origin
    if origin is None:
        return None
    kind, name = TIME_KINDS.get(value.wire), origin.column.name
    columns = [] if read.extracted or read.type is None else [(read.type, read.location)]
    for to in read.destinations:
        # A day that is made of a timestamp is given another name.
        is_same = not kind or name.lower() == (to.column or "").lower()
        if is_same and to.type and _is_implicit(to, to.type, kind):
            columns.append((to.type, to.location))
    for column, location in columns:
        family, certainty = family_of(column), Certainty.MAY_BE_MEANT
        effect = _EFFECTS.get((kind, family)) if kind else None
        if value.wire in _QUANTITIES and family in TEMPORAL:
            effect = "takes that for a date or time"
            if _NAMES_A_TIME.search(name):
                effect += ", which is right only if both count in the same unit"
                certainty = Certainty.DEPENDS_ON_DATA
        if effect:
            outcome = f"{column.sql} {effect}"
            return TypeFault(location, value.wire, outcome, fix(), False, certainty)
    return _recounted(read, value)


def _recounted(read: Read, value: WireValue) -> TypeFault | None:
    """An integer column that keeps a count of time as it comes, from a column that was retyped."""
    retyped_at = value.field.origin and value.field.origin.column.retyped_at
    kept = [to for to in read.destinations if not to.tested]
    if not (retyped_at and kept) or value.wire not in (Wire.DAYS, *EPOCHS, *TIMES):
        return None
    for to in kept:
        is_converted = not all(each.extracts or each.transparent for each in to.conversions)
        if is_converted or to.type is None or family_of(to.type) is not TypeFamily.INTEGER:
            return None
    outcome = f"it is kept as a bare number, whose meaning may have changed at {retyped_at}"
    fix = "convert it to a date or time, or check what its readers take the number for"
    return TypeFault(kept[-1].location, value.wire, outcome, fix, False, Certainty.DEPENDS_ON_DATA)


def _is_implicit(to: Destination, column: SinkType, kind: TypeFamily | None) -> bool:
    """Whether only the insert, and no function of a view, makes the value one of that family."""
    for each in to.conversions:
        if kind is TypeFamily.TIMESTAMP and _DECODES_A_TIMESTAMP.match(each.function):
            continue
        gives = family_of(each.type) if each.type else functions.result_of(each)
        if gives is family_of(column) or not (gives or each.transparent):
            return False
    return not to.tested


def more_serious(*faults: TypeFault | None) -> TypeFault | None:
    return min(filter(None, faults), key=lambda each: _ORDER.index(each.certainty), default=None)
