"""What goes wrong when a family of column takes an encoding of value."""

from collections.abc import Iterable, Mapping

from cdclint.model.mapping import Certainty
from cdclint.model.record import record
from cdclint.sinks.types.families import NUMBERS, SCALARS, TypeFamily
from cdclint.sinks.types.wire import ENCODED_DECIMALS, ISO, Wire

DECIMALS_AS_STRINGS = "set decimal.handling.mode=string on the source connector"
CONNECT_TIMES = (
    "set time.precision.mode=connect on the source connector, which keeps milliseconds only"
)


@record
class TypeMismatch:
    """A column or a function refuses a value, or changes it."""

    effect: str
    """What it does, to follow the name of the type or function in a sentence: `refuses it`."""
    fix: str = ""
    """The remedy, unless that is the usual column type for such a value."""
    loud: bool = False
    """Whether the write fails."""
    certainty: Certainty = Certainty.PROVEN

    @property
    def on_every_row(self) -> bool:
        return self.certainty is not Certainty.DEPENDS_ON_DATA


MismatchTable = Mapping[tuple[Wire, TypeFamily], TypeMismatch]


def fails(effect: str, fix: str = "") -> TypeMismatch:
    return TypeMismatch(effect, fix, loud=True)


def refusal(fix: str = "") -> TypeMismatch:
    return fails("refuses it", fix)


def on_some_rows(effect: str, fix: str = "", loud: bool = False) -> TypeMismatch:
    return TypeMismatch(effect, fix, loud, Certainty.DEPENDS_ON_DATA)


def mismatches(
    wires: Iterable[Wire], families: Iterable[TypeFamily], mismatch: TypeMismatch
) -> MismatchTable:
    return {(wire, family): mismatch for wire in wires for family in families}


KEPT_ENCODED = on_some_rows("keeps the encoded text, which is no number until it is decoded")
EVERYWHERE: MismatchTable = {
    **mismatches(ENCODED_DECIMALS, NUMBERS, refusal(DECIMALS_AS_STRINGS)),
    **mismatches([Wire.ARRAY, Wire.OBJECT, Wire.UUID], SCALARS, refusal()),
    **mismatches(ISO, [*NUMBERS, TypeFamily.BOOLEAN, TypeFamily.UUID], refusal()),
    **mismatches([Wire.ISO_TIME], [TypeFamily.DATE, TypeFamily.TIMESTAMP], refusal()),
    (Wire.BASE64_DECIMAL, TypeFamily.TEXT): on_some_rows(KEPT_ENCODED.effect, DECIMALS_AS_STRINGS),
}
"""The mismatches that all sink connectors have in common."""
