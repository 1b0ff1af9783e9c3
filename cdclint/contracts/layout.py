"""A stream's value, indexed by path, with every kind of record laid over the others."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from cdclint.model.catalog import Column
from cdclint.model.contract import FormerColumn, Path
from cdclint.model.message import Availability, ConnectType, Dropped, Event, Field, Origin, Stream
from cdclint.model.record import replace
from cdclint.model.spelling import Spellings

# A node is described by the first record that has it, so streamed records come first.
_EVENTS = (Event.INSERT, Event.UPDATE, Event.DELETE, Event.SNAPSHOT)


@dataclass
class FieldNode:
    """A place in the message, which holds a field or has lost one."""

    path: Path
    members: "dict[str, FieldNode]" = field(default_factory=dict)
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

    def member(self, name: str, ignore_case: bool) -> "FieldNode | None":
        exact = self.members.get(name)
        if exact is not None or not ignore_case:
            return exact
        return self._by_lower_case.get(name.lower())

    def near_match(self, name: str) -> str | None:
        """The member that `name` most likely misspells."""
        return self._by_stem.get(name.strip("_")) or self._spellings.closest(name, 0.8)

    @cached_property
    def is_flattened_envelope(self) -> bool:
        return any(name.startswith("source.") for name in self.members)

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
        for key, node in self.members.items():
            if node.origin is not None:
                name = node.origin.column.name
                yield key, key.removesuffix(name) if key.endswith(name) else "", node.origin.column

    @cached_property
    def _by_lower_case(self) -> "dict[str, FieldNode]":
        return {key.lower(): node for key, node in reversed(self.members.items())}

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {key.strip("_"): key for key in reversed(self._sent)}

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._sent)

    @property
    def _sent(self) -> list[str]:
        return [key for key, node in self.members.items() if node.field or node.origin]

    def descendants(self) -> "Iterator[FieldNode]":
        for node in self.members.values():
            yield node
            if node.members:
                yield from node.descendants()


def lay_out(stream: Stream) -> FieldNode:
    root = FieldNode(())
    for event in _EVENTS:
        record = stream.records.get(event)
        if record is not None and record.value is not None:
            _overlay(root, record.value, event, present=True)
    return root


def _overlay(node: FieldNode, value: Field, event: Event, present: bool) -> None:
    if node.field is None and node.dropped is None:
        node.field = value
    present = present and value.availability is not Availability.NULL
    if present:
        node.variants[event] = value
    for member in value.schema.fields:
        # A part of a column, such as a decimal's `scale`, comes from that column.
        part = replace(member, origin=value.origin) if value.origin else member
        _overlay(_place(node, member.name), part, event, present)
    for dropped in value.schema.dropped:
        lost = _place(node, dropped.name)
        if lost.field is None and lost.dropped is None:
            lost.dropped = dropped


def _place(parent: FieldNode, name: str) -> FieldNode:
    node = parent.members.get(name)
    if node is None:
        node = parent.members[name] = FieldNode((*parent.path, name))
    return node
