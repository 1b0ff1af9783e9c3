"""One kind of record on its way through a connector's transforms, which change it in place."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cdclint.model.capture import ConfigFault
from cdclint.model.message import Event, Field, Step
from cdclint.model.unknown import Unknown


@dataclass(slots=True, eq=False, repr=False)
class Message:
    topic: str
    event: Event
    key: Field | None
    value: Field | None
    subject: str
    """The source table, or what else the record is about."""
    schemaless: tuple[str, ...] = ()
    """The sides, `key` and `value`, that a sink has decoded without a schema."""
    timed: bool = False
    """Whether the record has a timestamp, which Debezium leaves for Kafka to set."""
    certain: bool = True
    """Whether such a record is sure to get this far, so that failing on it is a fault."""
    lost: Step | None = None
    """The step that dropped the record, or left it with a null value."""
    unmodelled: Unknown | None = None
    topic_unknown: Unknown | None = None
    blind: bool = False
    """An unmodelled step may have changed the key and value, so only the topic is followed."""
    sent: bool = True
    null_has_schema: bool = False
    """Its null value is no true tombstone: the JSON converter writes the text `null`."""
    defaulted: Step | None = None
    """What put a column's default in place of its null."""
    history: tuple[Step, ...] = ()
    faults: tuple[ConfigFault, ...] = ()
    unknowns: tuple[Unknown, ...] = ()

    def side(self, side: str) -> Field | None:
        return self.key if side == "key" else self.value

    def put(self, side: str, root: Field | None) -> None:
        setattr(self, side, root)

    def has_schema(self, side: str) -> bool:
        return side not in self.schemaless

    @property
    def is_envelope(self) -> bool:
        """Whether the value is an envelope. Debezium's transforms go by its schema's name alone."""
        return self.value is not None and self.has_schema("value") and self.value.schema.is_envelope

    def drop(self, cause: Step) -> None:
        """A delete that was already emptied keeps that as its cause."""
        self.sent, self.blind, self.lost = False, True, self.lost or cause

    def empty(self, cause: Step, keeps_schema: bool) -> None:
        self.value, self.lost, self.null_has_schema = None, cause, keeps_schema

    def lose_fields(self, why: Unknown) -> None:
        self.blind, self.certain, self.unmodelled = True, False, self.unmodelled or why

    def lose_topic(self, why: Unknown | None) -> None:
        self.topic_unknown = self.topic_unknown or why

    def report(self, faults: Iterable[ConfigFault]) -> None:
        if self.certain:
            self.faults += tuple(faults)


Transform = Callable[[Message], None]
"""One that raises `Rejected` has changed nothing but, perhaps, the topic."""
