"""Which strings ClickHouse can parse as which types."""

from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.families import CONTAINERS, NESTED, SCALARS, TypeFamily, family_of
from cdclint.sinks.types.wire import DECIMALS, EPOCHS, ISO, Wire, WireValue
from cdclint.warehouses.clickhouse.releases import Release

_UUID_LENGTH = 36
_NEVER_PARSE = frozenset({Wire.BASE64_DECIMAL, Wire.UUID, Wire.VARIABLE_DECIMAL, *ISO})
_PARSED = SCALARS | NESTED | {TypeFamily.UUID}


def never_parses(value: WireValue, column: SinkType, best_effort: bool) -> bool:
    """Whether the text of every such value is refused by the type's parser."""
    family, wire = family_of(column), value.wire
    if family is TypeFamily.FIXED_STRING:
        return wire is Wire.UUID and (*column.arguments, _UUID_LENGTH)[0] < _UUID_LENGTH
    if family is TypeFamily.TIMESTAMP and wire in ISO:
        return not best_effort
    if family is TypeFamily.TIMESTAMP and wire is Wire.DAYS:
        return best_effort
    if family is TypeFamily.DATE and wire in (Wire.DAYS, *EPOCHS):
        return True
    if wire is Wire.BYTES:  # As base64; SQL Server calls one such type `timestamp`.
        return family in (TypeFamily.DATE, TypeFamily.TIMESTAMP)
    if family is TypeFamily.TIME or (family is TypeFamily.UUID and wire is Wire.UUID):
        return False
    if family is TypeFamily.INTEGER and wire in DECIMALS:
        return bool(value.scale)
    if wire in (Wire.INTEGER, Wire.DAYS, *EPOCHS, *DECIMALS):
        return family is TypeFamily.UUID or family in CONTAINERS
    return wire in _NEVER_PARSE and family in _PARSED


def parses_by_best_effort(value: WireValue, release: Release) -> bool:
    """Whether `parseDateTimeBestEffort` and its kin may read the text."""
    if value.wire in (Wire.MICROS, Wire.NANOS):
        return release >= Release.V26_5
    return value.wire not in (Wire.DAYS, Wire.BASE64_DECIMAL, Wire.UUID)
