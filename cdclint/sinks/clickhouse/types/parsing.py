"""Which strings ClickHouse can parse as which types."""

from cdclint.model.warehouse import SinkType
from cdclint.sinks.clickhouse.types.families import (
    CONTAINERS,
    NUMBERS,
    TEMPORAL,
    Family,
    family_of,
)
from cdclint.sinks.clickhouse.types.risks import DECIMALS
from cdclint.sinks.clickhouse.types.values import WireValue
from cdclint.sinks.wire import EPOCHS, ISO, Wire
from cdclint.warehouses.clickhouse.releases import Release

_UUID_LENGTH = 36
_NEVER_PARSE = frozenset({Wire.BASE64_DECIMAL, Wire.UUID, Wire.VARIABLE_DECIMAL, *ISO})
_SCALARS = frozenset({*NUMBERS, *TEMPORAL, Family.BOOL, Family.UUID})


def never_parses(value: WireValue, column: SinkType, best_effort: bool) -> bool:
    """Whether the text of every such value is refused by the type's parser."""
    family, wire = family_of(column), value.wire
    if family is Family.FIXED_STRING:
        return wire is Wire.UUID and (*column.arguments, _UUID_LENGTH)[0] < _UUID_LENGTH
    if family is Family.DATETIME and wire in ISO:
        return not best_effort
    if family is Family.DATETIME and wire is Wire.DAYS:
        return best_effort
    if family is Family.DATE and wire in (Wire.DAYS, *EPOCHS):
        return True
    if family is Family.TIME or (family is Family.UUID and wire is Wire.UUID):
        return False
    if family is Family.INTEGER and wire in DECIMALS:
        return bool(value.scale)
    if wire in (Wire.INTEGER, Wire.DAYS, *EPOCHS, *DECIMALS):
        return family is Family.UUID or family in CONTAINERS
    return wire in _NEVER_PARSE and family in _SCALARS | CONTAINERS - {Family.JSON}


def parses_by_best_effort(value: WireValue, release: Release) -> bool:
    """Whether `parseDateTimeBestEffort` and its kin may read the text."""
    if value.wire in (Wire.MICROS, Wire.NANOS):
        return release >= Release.V26_5
    return value.wire not in (Wire.DAYS, Wire.BASE64_DECIMAL, Wire.UUID)
