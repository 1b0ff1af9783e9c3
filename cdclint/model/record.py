"""The decorator of cdclint's internal records."""

import dataclasses
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast, dataclass_transform

__all__ = ["record", "replace"]

_T = TypeVar("_T")

if TYPE_CHECKING:
    from dataclasses import replace
else:

    def replace(original, /, **changes):
        """`dataclasses.replace`, in under half the time for a `record`."""
        if not hasattr(original, "_init_arguments"):
            return dataclasses.replace(original, **changes)
        values = original._init_arguments(original)
        copy = values[0](*values[1:])
        for name, value in changes.items():
            setattr(copy, name, value)
        return copy


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(declared: type[_T]) -> type[_T]:
    """A dataclass with slots, equal by value, that mypy holds frozen.

    `dataclass(frozen=True)` compiles six methods for each class and sets each field through a
    call, which costs a quarter of a usual lint. This compiles one.
    """
    declared.__doc__ = declared.__doc__ or declared.__name__  # Or a signature is worked out for it.
    made: Any = dataclass(slots=True, eq=False, repr=False)(declared)
    compared = [each for each in fields(made) if each.compare]
    values = attrgetter("__class__", *(each.name for each in compared))
    hashed = attrgetter("__class__", *(each.name for each in compared if each.hash is not False))
    made.__eq__ = lambda self, other: type(other) is type(self) and values(self) == values(other)
    made.__hash__ = lambda self: hash(hashed(self))
    made.__repr__ = _repr
    if all(each.init for each in fields(made)):
        made._init_arguments = attrgetter("__class__", *(each.name for each in fields(made)))
    return cast(type[_T], made)


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(shown)})"
