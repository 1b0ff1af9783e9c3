"""One kind of record on its way through a connector's transforms."""

from collections.abc import Callable
from dataclasses import replace

from cdclint.model.capture import ConfigFault
from cdclint.model.message import Event, Field, Step
from cdclint.model.record import record
from cdclint.model.unknown import Unknown


@record
class Message:
    topic: str
    event: Event
    key: Field | None
    value: Field | None
    subject: str
    """The source table, or what else the record is about."""
    schemaless: frozenset[str] = frozenset()
    """The sides, `key` and `value`, that a sink has decoded without a schema."""
    timed: bool = False
    """Whether the record has a timestamp, which Debezium leaves for Kafka to set."""
    null_has_schema: bool = False
    """Its null value is no true tombstone: the JSON converter writes the text `null`."""
    sent: bool = True
    lost: Step | None = None
    """The step that dropped the record, or left it with a null value."""
    certain: bool = True
    """Whether such a record is sure to get this far, so that failing on it is a fault."""
    blind: bool = False
    """An unmodelled step may have changed the key and value, so only the topic is followed."""
    unmodelled: Unknown | None = None
    topic_unknown: Unknown | None = None
    defaulted: Step | None = None
    """What put a column's default in place of its null."""
    history: tuple[Step, ...] = ()
    faults: tuple[ConfigFault, ...] = ()
    unknowns: tuple[Unknown, ...] = ()

    def side(self, side: str) -> Field | None:
        return self.key if side == "key" else self.value

    def with_side(self, side: str, root: Field | None) -> "Message":
        return replace(self, key=root) if side == "key" else replace(self, value=root)

    def dropped(self, cause: Step) -> "Message":
        """A delete that was already emptied keeps that as its cause."""
        return replace(self, sent=False, blind=True, lost=self.lost or cause)

    def emptied(self, cause: Step, keeps_schema: bool) -> "Message":
        return replace(self, value=None, lost=cause, null_has_schema=keeps_schema)

    def blinded(self, why: Unknown) -> "Message":
        return replace(self, blind=True, certain=False, unmodelled=self.unmodelled or why)

    def misrouted(self, why: Unknown) -> "Message":
        return replace(self, topic_unknown=self.topic_unknown or why)

    def faulted(self, *faults: ConfigFault) -> "Message":
        return replace(self, faults=self.faults + faults) if faults and self.certain else self


Transform = Callable[[Message], Message]
