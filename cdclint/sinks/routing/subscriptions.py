"""The streams that a subscription gets, and what to make of a topic that nothing produces."""

import re
from collections.abc import Sequence
from functools import partial

from cdclint.connect.patterns import JavaPattern, PatternRefused, PatternUntranslatable
from cdclint.model.mapping import Misroute
from cdclint.model.message import Stream
from cdclint.model.record import record, replace
from cdclint.model.unknown import Unknown
from cdclint.sinks.protocol import Subscription
from cdclint.sinks.routing.topics import ProducedTopics


@record
class UnmatchedTopic:
    """A topic, or a pattern, that a subscription names and no given connector produces."""

    subscription: Subscription
    name: str
    is_pattern: bool
    refusal: str = ""
    """Why the pattern does not compile."""
    meant: Sequence[Stream] = ()
    """The streams that the subscriber would get if the topic's name were corrected."""
    proven: bool = False
    unknown: str = ""
    """A clause on why the topic may well exist, so that nothing can be said against it."""
    awaited: bool = False
    """The source connector lists the topic's table too, and only the migrations lack it."""
    note: Unknown | None = None
    """The one note on the connector that produces the topic, where that is not modelled."""

    @property
    def is_explained(self) -> bool:
        """Whether the subscription's own note says all that there is to say."""
        return bool(self.unknown and self.subscription.unknown)

    def report(self, reader: str, table: str) -> Misroute | Unknown:
        """`reader` is the table or connector that subscribes, and `table` what goes empty."""
        name, where = self.name, self.subscription.location
        asked = f"topics matching {name}" if self.is_pattern else f"the topic {name}"
        if self.unknown:
            reason = f"{reader} reads {asked}, {self.unknown}, so what it gets is not checked."
            return replace(self.note or Unknown(where, reason), sink_table=table)
        message = f"{reader} reads {asked}, which no given connector produces."
        for stream in self.meant[:1]:
            verb = "would go" if stream.excluded else "goes"
            message += f" {stream.table.qualified_name} {verb} to {stream.topic}."
        if self.refusal:
            message, ending = f"{reader} cannot subscribe to {asked}: {self.refusal}.", ""
        elif self.proven:
            ending = ", with no error"
        elif self.awaited:
            ending = ", unless its table is made outside these migrations"
        else:
            ending = ", unless another producer writes to it"
        message += f"\nNothing from it reaches {table or 'the warehouse'}{ending}."
        return Misroute(where, message, self._fix(), self.proven, table, topic=name)

    def _fix(self) -> str:
        option, name = self.subscription.option, self.name
        if self.awaited and not self.meant:
            return "add the table's CREATE TABLE to the migrations, or pass a schema dump"
        if self.meant and self.is_pattern:
            return f"change the pattern in {option} to match {self.meant[0].topic}"
        if self.meant:
            return f"change {name} to {self.meant[0].topic} in {option}"
        if self.proven:
            return f"in {option}, use a topic that `cdclint topics` lists"
        return (
            f"correct {option}, pass the connector that produces it with --connector,"
            " or list it in the setting external-topics"
        )


class Subscribed:
    def __init__(self, subscription: Subscription, topics: ProducedTopics) -> None:
        self._subscription, self._topics = subscription, topics
        self.named: list[Stream] = []
        self.matched: list[Stream] = []
        """The streams that only a pattern matches, and so are not asked for by name."""
        self.unmatched: list[UnmatchedTopic] = []
        self.unknowns = [subscription.unknown] if subscription.unknown else []
        for topic in dict.fromkeys(subscription.topics):
            if streams := topics.on(topic):
                self.named += streams
            else:
                self.unmatched.append(self._diagnose(topic, is_pattern=False))
        matching = [name for pattern in subscription.patterns for name in self._matching(pattern)]
        for topic in dict.fromkeys(matching):
            self.matched += () if topic in subscription.topics else topics.by_topic[topic]

    def _matching(self, pattern: str) -> list[str]:
        subscription = self._subscription
        try:
            compiled = JavaPattern(pattern, subscription.location)
        except PatternRefused as why:
            self.unmatched.append(
                UnmatchedTopic(subscription, pattern, True, str(why), proven=True)
            )
            return []
        except PatternUntranslatable as why:
            reason = (
                f"The pattern {pattern} in {subscription.option} cannot be evaluated: {why}."
                " What it subscribes to is not checked."
            )
            self.unknowns.append(Unknown(subscription.location, reason))
            return []
        found = list(filter(compiled.matches, self._topics.by_topic))
        if not found:
            self.unmatched.append(self._diagnose(pattern, is_pattern=True))
        return found

    def _diagnose(self, asked: str, is_pattern: bool) -> UnmatchedTopic:
        """Why no connector produces a topic, and which one was probably meant."""
        unmatched = partial(UnmatchedTopic, self._subscription, asked, is_pattern)
        topics, name = self._topics, _literal_part(asked) if is_pattern else asked
        if topics.is_external(name):
            return unmatched(unknown="which external-topics declares")
        if producer := topics.other_producer(name):
            unknown = f"which may come from the connector {producer.name}"
            return unmatched(unknown=unknown, note=topics.connectors.unmodelled.get(producer.id))
        if topics.is_side_topic(name):
            return unmatched(unknown="which carries no table's rows")
        if self._subscription.unknown or "*" in name:
            return unmatched(unknown="where a placeholder hides part of the name")
        if topics.may_be(name):
            return unmatched(unknown="and the names of the source's topics are not all known")
        has_namesake = bool(topics.namesake(name))
        if not (topics.all_tables_known or has_namesake):
            return unmatched(
                unknown="which may belong to a table that the migrations do not create"
            )
        ours = has_namesake or topics.has_prefix(name)
        meant = topics.nearest(name) if ours else []
        # Connectors on several databases may share one prefix.
        ours = bool(meant) or (ours and not topics.names_another_schema(name))
        awaited = name in topics.awaited
        proven = ours and topics.all_tables_known and not awaited
        return unmatched(meant=meant, proven=proven, awaited=awaited)


def _literal_part(pattern: str) -> str:
    """A pattern as a topic name, without its anchors, escapes and open end."""
    plain = re.sub(r"\\\.|\[\.\]", ".", pattern.strip("^$"))
    return re.sub(r"\(?\.[*+]\)?|[\\()*]", "", plain).strip(".")
