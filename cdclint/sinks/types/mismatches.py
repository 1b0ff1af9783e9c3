"""Tables of what a kind of column does to a kind of value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cdclint.model.mapping import Certainty
from cdclint.sinks.types.families import CLOCKS, NUMBERS, TypeFamily
from cdclint.sinks.wire import EPOCHS, ISO, TIMES, Wire

COUNTS = (Wire.DAYS, *EPOCHS, *TIMES)
SCALARS = (*NUMBERS, *CLOCKS, TypeFamily.BOOLEAN)

DECIMALS_AS_STRINGS = "set decimal.handling.mode=string on the source connector"


@dataclass(frozen=True, slots=True)
class TypeMismatch:
    effect: str
    """To follow the type or function in a sentence: `refuses it`."""
    fix: str = ""
    """Empty where the remedy is only a column of the right type."""
    loud: bool = False
    certainty: Certainty = Certainty.PROVEN


MismatchTable = Mapping[tuple[Wire, TypeFamily], TypeMismatch]


def refusal(fix: str = "") -> TypeMismatch:
    return TypeMismatch("refuses it", fix, loud=True)


def mismatches(
    wires: Iterable[Wire], kinds: Iterable[TypeFamily], mismatch: TypeMismatch
) -> MismatchTable:
    return {(wire, kind): mismatch for wire in wires for kind in kinds}


EVERYWHERE: MismatchTable = {
    **mismatches(
        [Wire.BASE64_DECIMAL, Wire.VARIABLE_DECIMAL], NUMBERS, refusal(DECIMALS_AS_STRINGS)
    ),
    **mismatches([Wire.ARRAY, Wire.OBJECT, Wire.UUID], SCALARS, refusal()),
    **mismatches(ISO, NUMBERS, refusal()),
    (Wire.BASE64_DECIMAL, TypeFamily.TEXT): TypeMismatch(
        "keeps the encoded text, which is no number until it is decoded",
        DECIMALS_AS_STRINGS,
        certainty=Certainty.DEPENDS_ON_DATA,
    ),
}
"""What holds in every sink."""
