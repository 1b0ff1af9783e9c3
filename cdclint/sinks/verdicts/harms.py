"""Tables of what a kind of column does to a kind of value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cdclint.model.feed import Certainty
from cdclint.sinks.verdicts.kinds import CLOCKS, NUMBERS, Kind
from cdclint.sinks.wire import EPOCHS, ISO, TIMES, Wire

COUNTS = (Wire.DAYS, *EPOCHS, *TIMES)
SCALARS = (*NUMBERS, *CLOCKS, Kind.BOOLEAN)

DECIMALS_AS_STRINGS = "set decimal.handling.mode=string on the source connector"


@dataclass(frozen=True, slots=True)
class Harm:
    effect: str
    """To follow the type or function in a sentence: `refuses it`."""
    fix: str = ""
    """Empty where the remedy is only a column of the right type."""
    loud: bool = False
    certainty: Certainty = Certainty.PROVEN


Harms = Mapping[tuple[Wire, Kind], Harm]


def refusal(fix: str = "") -> Harm:
    return Harm("refuses it", fix, loud=True)


def harms(wires: Iterable[Wire], kinds: Iterable[Kind], harm: Harm) -> Harms:
    return {(wire, kind): harm for wire in wires for kind in kinds}


EVERYWHERE: Harms = {
    **harms([Wire.BASE64_DECIMAL, Wire.VARIABLE_DECIMAL], NUMBERS, refusal(DECIMALS_AS_STRINGS)),
    **harms([Wire.ARRAY, Wire.OBJECT, Wire.UUID], SCALARS, refusal()),
    **harms(ISO, NUMBERS, refusal()),
    (Wire.BASE64_DECIMAL, Kind.TEXT): Harm(
        "keeps the encoded text, which is no number until it is decoded",
        DECIMALS_AS_STRINGS,
        certainty=Certainty.DEPENDS_ON_DATA,
    ),
}
"""What holds in every sink."""
