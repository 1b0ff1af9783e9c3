"""What to make of a subscription to a topic that no given connector produces."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cdclint.model.mapping import Misroute
from cdclint.model.message import Stream
from cdclint.model.record import record
from cdclint.model.unknown import Unknown
from cdclint.sinks.protocol import Subscription
from cdclint.sinks.routing.topics import ProducedTopics, UnmatchedTopic


@record
class Diagnosis:
    """Why no connector produces a subscribed topic, and which topic was probably meant."""

    unmatched: UnmatchedTopic
    subscription: Subscription
    meant: Sequence[Stream] = ()
    """The streams that the subscriber would get if the topic's name were corrected."""
    proven: bool = False
    unknown: str = ""
    """A clause on why the topic may well exist, so that nothing can be said against it."""
    awaited: bool = False
    """The source connector lists the topic's table too, and only the migrations lack it."""
    note: Unknown | None = None
    """The one note on the connector that produces the topic, where that is not modelled."""

    def report(self, reader: str, table: str) -> Misroute | Unknown:
        """`reader` is the table or connector that subscribes, and `table` what goes empty."""
        name, where = self.unmatched.name, self.subscription.location
        asked = f"topics matching {name}" if self.unmatched.is_pattern else f"the topic {name}"
        if self.unknown:
            reason = f"{reader} reads {asked}, {self.unknown}, so what it gets is not checked."
            return replace(self.note or Unknown(where, reason), sink_table=table)
        if self.unmatched.refusal:
            message = f"{reader} cannot subscribe to {asked}: {self.unmatched.refusal}."
        else:
            message = f"{reader} reads {asked}, which no given connector produces."
        message += self._hint()
        outcome = f"Nothing from it reaches {table or 'the warehouse'}"
        if self.unmatched.refusal:
            message += f"\n{outcome}."
        elif self.proven:
            message += f"\n{outcome}, with no error."
        elif self.awaited:
            message += f"\n{outcome}, unless its table is made outside these migrations."
        else:
            message += f"\n{outcome}, unless another producer writes to it."
        return Misroute(where, message, self._fix(), self.proven, table, topic=name)

    def _hint(self) -> str:
        if not self.meant:
            return ""
        stream = self.meant[0]
        verb = "would go" if stream.excluded else "goes"
        return f" {stream.table.qualified_name} {verb} to {stream.topic}."

    def _fix(self) -> str:
        option, name = self.subscription.option, self.unmatched.name
        if self.awaited and not self.meant:
            return "add the table's CREATE TABLE to the migrations, or pass a schema dump"
        if self.meant and self.unmatched.is_pattern:
            return f"change the pattern in {option} to match {self.meant[0].topic}"
        if self.meant:
            return f"change {name} to {self.meant[0].topic} in {option}"
        if self.proven:
            return f"in {option}, use a topic that `cdclint topics` lists"
        return (
            f"correct {option}, pass the connector that produces it with --connector,"
            " or list it in the setting external-topics"
        )


def diagnose(
    unmatched: UnmatchedTopic, subscription: Subscription, topics: ProducedTopics
) -> Diagnosis:
    name = _literal_part(unmatched.name) if unmatched.is_pattern else unmatched.name
    if unmatched.refusal:
        return Diagnosis(unmatched, subscription, proven=True)
    if topics.is_external(name):
        return Diagnosis(unmatched, subscription, unknown="which external-topics declares")
    if producer := topics.other_producer(name):
        unknown = f"which may come from the connector {producer[0].name}"
        return Diagnosis(unmatched, subscription, unknown=unknown, note=producer[1])
    namesake = topics.namesake(name)
    if unknown := _doubt(name, bool(namesake), subscription, topics):
        return Diagnosis(unmatched, subscription, unknown=unknown)
    ours = bool(namesake) or topics.has_prefix(name)
    meant = topics.nearest(name) if ours else []
    # Connectors on several databases may share one prefix.
    ours = bool(meant) or (ours and not topics.names_another_schema(name))
    awaited = name in topics.awaited
    proven = ours and topics.all_tables_known and not awaited
    return Diagnosis(unmatched, subscription, meant, proven, awaited=awaited)


def _doubt(
    name: str, has_namesake: bool, subscription: Subscription, topics: ProducedTopics
) -> str:
    if topics.is_side_topic(name):
        return "which carries no table's rows"
    if subscription.unknown or "*" in name:
        return "where a placeholder hides part of the name"
    if topics.may_be(name):
        return "and the names of the source's topics are not all known"
    if not (topics.all_tables_known or has_namesake):
        return "which may belong to a table that the migrations do not create"
    return ""


def _literal_part(pattern: str) -> str:
    """A pattern as a topic name, without its anchors, escapes and open end."""
    plain = re.sub(r"\\\.|\[\.\]", ".", pattern.strip("^$"))
    return re.sub(r"\(?\.[*+]\)?|[\\()*]", "", plain).strip(".")
