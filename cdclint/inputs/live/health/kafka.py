"""How far each sink's consumer group is behind, and how long schema histories are kept."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from cdclint.connect.config import read_properties
from cdclint.connect.patterns import JavaPattern, PatternError
from cdclint.inputs.live.health.inquiry import Inquiry
from cdclint.model.config import ConnectorId
from cdclint.model.files import Files
from cdclint.model.health import GroupLag, HistoryTopic
from cdclint.model.record import record
from cdclint.model.settings import Pipeline
from cdclint.model.state import PipelineState
from cdclint.model.wording import listing
from cdclint.sinks.clickhouse.kafka.topics import consumer_group, subscription
from cdclint.sinks.protocol import Subscription
from cdclint.sinks.routing.connector_routes import subscription_of

if TYPE_CHECKING:
    from cdclint.systems.kafka import Kafka

_HISTORY_OPTIONS = ("schema.history.internal.kafka.topic", "database.history.kafka.topic")


@record
class _Member:
    """A sink, as a member of its consumer group."""

    sink: ConnectorId | str
    name: str
    group: str
    subscription: Subscription


def client_properties(pipeline: Pipeline, files: Files) -> dict[str, str]:
    path, variables = pipeline.kafka_properties, {**os.environ, **pipeline.variables}
    options = read_properties(files.read(path), variables) if path else {}
    return {name: option.value for name, option in options.items()}


def read_lags(inquiry: Inquiry, kafka: "Kafka") -> Iterator[GroupLag]:
    unchecked: dict[tuple[str, str], list[str]] = defaultdict(list)
    members, groups = {}, defaultdict[str, set[str]](set)
    for member in _members(inquiry.state):
        if not member.group or "{" in member.group:
            fix = "state it, or pass --var"
            unchecked["the group's name is not known", fix].append(member.name)
        elif topics := _subscribed(member.subscription, kafka.topics):
            members[member] = topics
            groups[member.group] |= topics
        else:
            fix = "once they exist, allow this user Describe on them"
            unchecked["this user sees none of the topics", fix].append(member.name)
    committed = kafka.committed(groups)  # Before the ends, which then lie at or past them.
    wanted = set().union(*groups.values())
    firsts, ends = kafka.offsets(wanted, first=True), kafka.offsets(wanted)
    for member, topics in members.items():
        partitions = [(topic, each) for topic in sorted(topics) for each in kafka.topics[topic]]
        done = committed.get(member.group)
        if done is None or not all(at in firsts and at in ends for at in partitions):
            fix = "allow this user Describe on each group and its topics"
            unchecked["Kafka did not give the offsets", fix].append(member.name)
            continue
        records, expired = Counter[str](), 0
        read = {at: done[at] for at in partitions if done.get(at, -1) >= 0}
        for at in partitions:
            start = read.get(at, firsts[at])
            records[at[0]] += max(ends[at] - start, 0)
            expired += max(firsts[at] - start, 0)
        place = kafka.address.at(member.group)
        yield GroupLag(member.group, place, member.sink, records, bool(read), expired)
    for (why, fix), names in unchecked.items():
        inquiry.note(kafka.address.at(), f"The lag of {listing(names)} is not checked: {why}.", fix)


def _members(state: PipelineState) -> Iterator[_Member]:
    for each in state.connectors.sinks:
        group = each.text("consumer.override.group.id") or f"connect-{each.name}"
        named = each.location.running or not each.location.file.endswith(each.name)
        known = not each.managed and (named or "consumer.override.group.id" in each.options)
        yield _Member(each.id, each.name, group if known else "", subscription_of(each))
    for warehouse in state.warehouses:
        producers = {query.target for query in warehouse.queries}
        for table in warehouse.tables:
            if table.kafka and table.name not in producers:
                group = consumer_group(table, table.kafka)
                yield _Member(table.name, table.name, group, subscription(table, table.kafka))


def _subscribed(wanted: Subscription, topics: Collection[str]) -> set[str]:
    found = {name for name in wanted.topics if name in topics}
    for source in wanted.patterns:
        with suppress(PatternError):  # Another rule reports it.
            found.update(filter(JavaPattern(source, wanted.location).matches, topics))
    return found


def read_histories(inquiry: Inquiry, kafka: "Kafka") -> Iterator[HistoryTopic]:
    sources = inquiry.state.connectors.sources
    named = {each.text(key): each for each in sources for key in _HISTORY_OPTIONS}
    named.pop("", None)
    present = [name for name in named if name in kafka.topics]
    settings, firsts = kafka.settings(present), kafka.offsets(present, first=True)
    for name, connector in named.items():
        place = kafka.address.at(name)
        if name not in settings:
            hidden = f"the settings of {name}" if name in present else name
            reason = f"Kafka does not show {hidden}, so it is not known whether it can expire."
            fix = "once it exists, allow this user Describe and DescribeConfigs on that topic"
            inquiry.note(place, reason, fix)
        truncated = firsts.get((name, 0), 0) > 0
        yield HistoryTopic(connector, name, place, settings.get(name, {}), truncated)
