"""A stream's value, indexed by path, with every kind of record laid over the others."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from cdclint.model.catalog import Column
from cdclint.model.contract import FormerColumn, Path
from cdclint.model.message import Availability, ConnectType, Dropped, Event, Field, Origin, Stream
from cdclint.model.spelling import Spellings

# A slot is described by the first record that has it, so streamed records come first.
_EVENTS = (Event.INSERT, Event.UPDATE, Event.DELETE, Event.SNAPSHOT)


@dataclass
class Slot:
    """A place in the message, which holds a field or has lost one."""

    path: Path
    members: "dict[str, Slot]" = field(default_factory=dict)
    variants: dict[Event, Field] = field(default_factory=dict)
    dropped: Dropped | None = None
    field: Field | None = None

    @property
    def origin(self) -> Origin | None:
        found = self.field or self.dropped
        return found.origin if found else None

    @property
    def opaque(self) -> bool:
        """Whether the files say nothing about what lies inside it."""
        if self.field is None:
            return True
        schema = self.field.schema
        return schema.kind is not ConnectType.STRUCT or (
            self.field.origin is not None and not self.members
        )

    @property
    def open(self) -> bool:
        return self.field is not None and self.field.schema.open is not None

    def member(self, name: str, ignore_case: bool) -> "Slot | None":
        exact = self.members.get(name)
        if exact is not None or not ignore_case:
            return exact
        return self._by_lower_case.get(name.lower())

    def near_match(self, name: str) -> str | None:
        """The member that `name` most likely misspells."""
        return self._by_stem.get(name.strip("_")) or self._spellings.closest(name, 0.8)

    @cached_property
    def prefixes(self) -> set[str]:
        """What stands before the names of its columns, as `after.` does after `Flatten`."""
        return {prefix for _, prefix, _ in self._columns()}

    @cached_property
    def renamed(self) -> dict[str, tuple[FormerColumn, str]]:
        """By each field's earlier name in lower case, that column and the field today."""
        return {
            (prefix + former).lower(): (FormerColumn(former, column.location, column.name), key)
            for key, prefix, column in reversed(list(self._columns()))
            for former in reversed(column.former_names)
        }

    def _columns(self) -> Iterator[tuple[str, str, Column]]:
        for key, slot in self.members.items():
            if slot.origin is not None:
                name = slot.origin.column.name
                yield key, key.removesuffix(name) if key.endswith(name) else "", slot.origin.column

    @cached_property
    def _by_lower_case(self) -> "dict[str, Slot]":
        return {key.lower(): slot for key, slot in reversed(self.members.items())}

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {key.strip("_"): key for key in reversed(self._sent)}

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._sent)

    @property
    def _sent(self) -> list[str]:
        return [key for key, slot in self.members.items() if slot.field or slot.origin]

    def descendants(self) -> "Iterator[Slot]":
        for slot in self.members.values():
            yield slot
            if slot.members:
                yield from slot.descendants()


def lay_out(stream: Stream) -> Slot:
    root = Slot(())
    for event in _EVENTS:
        record = stream.records.get(event)
        if record is not None and record.value is not None:
            _overlay(root, record.value, event, present=True)
    return root


def _overlay(slot: Slot, value: Field, event: Event, present: bool) -> None:
    if slot.field is None and slot.dropped is None:
        slot.field = value
    present = present and value.availability is not Availability.NULL
    if present:
        slot.variants[event] = value
    for member in value.schema.fields:
        # A part of a column, such as a decimal's `scale`, comes from that column.
        part = replace(member, origin=value.origin) if value.origin else member
        _overlay(_place(slot, member.name), part, event, present)
    for dropped in value.schema.dropped:
        lost = _place(slot, dropped.name)
        if lost.field is None and lost.dropped is None:
            lost.dropped = dropped


def _place(parent: Slot, name: str) -> Slot:
    slot = parent.members.get(name)
    if slot is None:
        slot = parent.members[name] = Slot((*parent.path, name))
    return slot
