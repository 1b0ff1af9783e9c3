"""Columns that take a field's type but not all of its values."""

from cdclint.model.mapping import Certainty
from cdclint.model.message import Field
from cdclint.model.warehouse import SinkType
from cdclint.sinks.types.families import TypeFamily, family_of
from cdclint.sinks.types.mismatches import SCALARS, TypeMismatch
from cdclint.sinks.wire import Wire

_FRACTIONS = (Wire.DECIMAL, Wire.DECIMAL_TEXT, Wire.FLOAT)


def risk(field: Field, wire: Wire, column: SinkType) -> TypeMismatch | None:
    kind = family_of(column)
    if wire is Wire.TEXT and field.origin and kind in SCALARS:
        return _risk("needs every value to spell one", "use a text column")
    kept = _scale(column)
    if wire in _FRACTIONS and kept is not None and kept < _source_scale(field):
        effect = f"keeps {kept} digits after the point" if kept else "does not keep a fraction"
        return _risk(effect, "give the column the source's precision and scale")
    return None


def _risk(effect: str, fix: str) -> TypeMismatch:
    return TypeMismatch(effect, fix, certainty=Certainty.DEPENDS_ON_DATA)


def _scale(column: SinkType) -> int | None:
    if family_of(column) is TypeFamily.INTEGER:
        return 0
    if family_of(column) is TypeFamily.DECIMAL and column.arguments:
        return (*column.arguments, 0)[1]
    return None


def _source_scale(field: Field) -> int:
    """Where the source fixes none, only that there may be a fraction."""
    source = field.origin.column.type if field.origin else None
    if source is None or source.name not in ("numeric", "decimal"):
        return 1
    return (*source.arguments, 0)[1] if source.arguments else 1
